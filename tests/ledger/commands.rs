//! `waybill runs` and `waybill export`.

use std::fs;

use serde_json::{Value, json};

use crate::sample::*;
use crate::support::*;

#[test]
fn runs_lists_the_newest_first_and_export_seals_an_open_one() {
    let Sample { user, run, root } = &Sample::new();
    let open = user.isolated_agent(&[]).call("register", json!({ "text": "Later" }))["run"].take();
    let listed = || -> Vec<Value> {
        let row = |run: Value| json!([run["run"], run["captures"], run["claims"], run["root"]]);
        user.run(&["runs", "--json"]).exits(0).lines().into_iter().map(row).collect()
    };
    assert_eq!(listed(), [json!([open, 1, 0, null]), json!([run, 3, 2, root])]);
    user.run(&["runs"]).exits(0).says(run).says("sealed").says("https://news.example/a");

    user.run(&["export", string(&open), "-o", "later.zip"]).exits(0);
    assert_eq!(listed()[0][3], verdict(user, "later.zip", 0)["root"]);
}

#[test]
fn an_export_is_repeatable_and_a_failed_one_leaves_nothing() {
    let Sample { user, run, .. } = &Sample::new();
    user.run(&["export", run, "-o", "again.zip", "--disclose", "full"]).exits(0);
    let bundle = fs::read(user.path("full.zip")).unwrap();
    assert!(fs::read(user.path("again.zip")).unwrap() == bundle);

    let before = files(&user.path(""));
    user.run(&["export", "run_absent", "-o", "full.zip"]).exits(2).says("no run run_absent");
    user.run(&["export", run, "-o", "absent/out.zip"]).exits(2).says("absent/out.zip");
    user.run(&["export", run, "-o", "tmp"]).exits(2).says("cannot write tmp");
    user.run(&["export", run, "-o", "out.zip", "--disclose", "some"]).exits(2).says("cited, full");
    assert_eq!(files(&user.path("")), before);
    assert!(fs::read(user.path("full.zip")).unwrap() == bundle);
}

#[test]
fn a_deleted_run_leaves_none_of_its_content_and_spares_the_others() {
    let Sample { user, run, .. } = &Sample::new();
    let mut agent = user.isolated_agent(&[]);
    let kept = agent.call("register", json!({ "text": "Another run" }));
    let traces = ["xylophone", "Revenue reached", "marmoset", "narcolepsy"];
    assert!(traces.into_iter().all(|words| is_on_disk(user, words)));
    user.run(&["runs", "rm", run]).exits(0);
    assert!(!traces.into_iter().any(|words| is_on_disk(user, words)));

    user.run(&["runs", "rm", run]).exits(2).says("no run");
    agent.refused("read", json!({ "run": run }), "not_found");
    agent.cite(&kept, "Another run").unwrap();
    verdict(user, "full.zip", 0);

    user.run(&["runs", "rm", string(&kept["run"])]).exits(0);
    assert_eq!(agent.cite(&kept, "Another run").unwrap_err()["code"], "not_found");
    assert_ne!(agent.call("register", json!({ "text": "Afresh" }))["run"], kept["run"]);
}
