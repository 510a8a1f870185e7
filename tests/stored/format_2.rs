use serde_json::json;

use super::*;
use crate::sample::verdict;

fn run_with(user: &User, field: &str, value: &Value) -> String {
    let runs = printed(user)["runs"].take();
    string(&runs.as_array().unwrap().iter().find(|run| run[field] == *value).unwrap()["run"])
        .to_owned()
}

#[test]
fn the_home_has_all_that_it_had() {
    let user = owner_of("format-2");
    prints_all_as_before(&user);
    user.run(&["secret", "list"]).exits(0).says("ferry");
}

#[test]
fn the_backup_restores_it() {
    let user = owner_of("format-2");
    fs::remove_dir_all(user.path("waybill")).unwrap();
    user.run(&["restore", "waybill.backup"]).exits(0);
    for command in ["runs", "queue list", "wallet list", "search ferry"] {
        prints_as_before(&user, command);
    }
    user.run(&["log", "--check"]).exits(0);
    user.run(&["seals", "--check"]).exits(0);
}

#[test]
fn each_sealed_run_gives_a_bundle_with_the_same_verdict() {
    let user = owner_of("format-2");
    for (bundle, flags) in
        [("full", "full"), ("cited", "cited --omit-withdrawn"), ("answer", "full")]
    {
        let verify = format!("verify {bundle}.zip --signer signer.pub");
        let run = run_with(&user, "root", &printed(&user)[&verify][0]["root"]);
        fs::remove_file(user.path(&format!("{bundle}.zip"))).unwrap();
        scene::run(&user, &format!("export {run} -o {bundle}.zip --disclose {flags}")).exits(0);
        prints_as_before(&user, &verify);
    }
}

#[test]
fn an_open_run_takes_a_claim_and_a_seal() {
    let user = owner_of("format-2");
    let (mut agent, capture) = (user.agent_in("cli"), &printed(&user)["queue list"][0]);
    agent.cite(capture, "The harbour office opens at nine.").unwrap();
    let sealed = agent.call("seal", json!({ "run": capture["run"] }));
    assert_eq!(verdict(&user, string(&sealed["bundle"]["path"]), 0)["claims"]["grounded"], 1);
    user.run(&["seals", "--check"]).exits(0);
}

#[test]
fn the_batch_is_imported_again() {
    let user = owner_of("format-2");
    fs::remove_dir_all(user.path("waybill/wallet/credentials")).unwrap();
    scene::run(&user, "wallet import batch.cred --issuer issuer.pub").exits(0);
    assert_eq!(scene::run(&user, "wallet list --json").exits(0).json()["batch"]["copies"], 3);
}
