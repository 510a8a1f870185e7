use serde_json::json;
use waybill_shared::credential::Credential;

use super::*;
use crate::sample::verdict;

fn run_of(user: &User, workspace: &str) -> Value {
    let runs = printed(user)["runs"].take();
    runs.as_array().unwrap().iter().find(|run| run["workspace"] == workspace).unwrap().clone()
}

#[test]
fn the_ledger_has_all_that_it_had() {
    let user = owner_of("format-1");
    prints_all_as_before(&user);
    user.run(&["search", "zebras"]).exits(0).says("No capture or claim");
}

#[test]
fn both_bundles_verify_for_a_stranger() {
    let user = owner_of("format-1");
    fs::remove_dir_all(user.path("waybill")).unwrap();
    for (bundle, withheld) in [("full.zip", 0), ("cited.zip", 2)] {
        prints_as_before(&user, &format!("verify {bundle} --signer signer.pub"));
        let untrusted = verdict(&user, bundle, 3);
        assert_eq!(untrusted["root"], run_of(&user, "research")["root"]);
        assert_eq!(untrusted["captures"], json!({ "total": 3, "withheld": withheld }));
    }
}

#[test]
fn the_sealed_run_is_exported_with_the_same_root_and_stays_closed() {
    let user = owner_of("format-1");
    let run = run_of(&user, "research");
    for disclosure in ["full", "cited"] {
        let bundle = format!("{disclosure}.zip");
        fs::remove_file(user.path(&bundle)).unwrap();
        user.run(&["export", string(&run["run"]), "-o", &bundle, "--disclose", disclosure])
            .exits(0);
        prints_as_before(&user, &format!("verify {bundle} --signer signer.pub"));
    }
    let input = json!({ "text": "More.", "run": run["run"] });
    user.agent_in("research").refused("register", input, "run_sealed");
}

#[test]
fn an_open_run_takes_a_claim_and_a_seal() {
    let user = owner_of("format-1");
    let run = run_of(&user, "default");
    let (mut agent, capture) = (user.agent_in("default"), &printed(&user)["search 夕方"][0]);
    let read = agent.call("read", json!({ "capture": capture["capture"] }));
    assert_eq!(
        text(&read),
        "The café in Zürich opens at nine. It shuts at five. 港は夕方に閉まります。"
    );
    agent.cite(capture, "It shuts at five.").unwrap();
    let sealed = agent.call("seal", json!({ "run": run["run"] }));
    let verdict = verdict(&user, string(&sealed["bundle"]["path"]), 0);
    assert_eq!((&verdict["claims"]["grounded"], &verdict["log"]["index"]), (&json!(2), &json!(1)));
    assert_eq!(user.run(&["search", "shuts", "--json"]).exits(0).out.lines().count(), 2);
    user.run(&["log", "--check"]).exits(0);
    user.run(&["seals", "--check"]).exits(0);
}

#[test]
fn a_dead_job_can_be_put_back_and_a_run_deleted() {
    let user = owner_of("format-1");
    user.run(&["queue", "retry"]).exits(0);
    let states: Vec<_> = user.jobs().iter().map(|job| job["state"].clone()).collect();
    assert_eq!(states, ["done", "pending", "pending"]);
    user.run(&["runs", "rm", string(&run_of(&user, "research")["run"])]).exits(0);
    user.run(&["search", "ferry"]).exits(0).says("No capture or claim");
    user.run(&["log", "--check"]).exits(0);
}

#[test]
fn each_credential_is_imported_again_and_gives_a_proof() {
    let user = owner_of("format-1");
    let listed = printed(&user)["wallet list"].take();
    fs::remove_dir_all(user.path("waybill/wallet/credentials")).unwrap();
    for listed in listed.as_array().unwrap() {
        let file = format!("{}.cred", string(&listed["format"]));
        let import = format!("wallet import {file} --issuer issuer.pub --private has_scholarship");
        scene::run(&user, &import).exits(0);

        let credential: Credential = scene::read(&user, &file).parse().unwrap();
        let issuer = serde_json::from_str(&scene::read(&user, "issuer.pub")).unwrap();
        let at = listed["issued_at"].as_i64().unwrap();
        let proof = scene::present(&credential, scene::CLAIMS, at);
        let verdict = scene::verdict(&proof, &scene::request(scene::CLAIMS), &issuer, at);
        assert_eq!(
            verdict["claims"],
            json!({ "age_over_18": true, "enrolled": true }),
            "{verdict}"
        );
    }
    prints_as_before(&user, "wallet list");
}

#[test]
fn the_configuration_is_read() {
    let user = owner_of("format-1");
    user.configure(&scene::read(&user, "config.toml"));
    user.run(&["allow"]).exits(0).says("https://docs.example");
    let left = user.isolated_agent(&[]).call("status", json!({}))["budget_left"].take();
    assert_eq!((&left["calls"], &left["navigations"]), (&json!(700), &json!(70)));
}
