//! The ledger's file: durable, shared between processes, and never misread.

use std::fs;

use serde_json::json;

use crate::sample::*;
use crate::support::*;

#[test]
fn an_acknowledged_claim_survives_a_kill() {
    let user = User::new();
    let page = user.isolated_agent(&[]).call("register", json!({ "text": PAGE }));
    let mut acknowledged = Vec::new();
    for _ in 0..5 {
        let mut agent = user.isolated_agent(&[]);
        acknowledged.push(agent.cite(&page, "Costs fell").unwrap()["claim"].take());
        // Another write is under way when the process dies.
        let arguments = json!({ "text": PAGE, "run": page["run"] });
        agent.begin("tools/call", &json!({ "name": "waybill_register", "arguments": arguments }));
        agent.server.kill().unwrap();
    }
    let mut agent = user.isolated_agent(&[]);
    let listing = agent.call("read", json!({ "run": page["run"] }));
    assert!(acknowledged.iter().all(|id| text(&listing).contains(string(id))), "{listing}");
    let sealed = agent.call("seal", json!({ "run": page["run"] }));
    assert_eq!(verdict(&user, string(&sealed["bundle"]["path"]), 0)["claims"]["grounded"], 5);
}

#[test]
fn processes_share_a_run_and_agree_on_its_seal() {
    let user = User::new();
    let page = user.isolated_agent(&[]).call("register", json!({ "text": PAGE }));
    let at_once = |work: &(dyn Fn(&mut Agent) -> serde_json::Value + Sync)| {
        std::thread::scope(|scope| {
            let threads = [(); 4].map(|()| scope.spawn(|| work(&mut user.isolated_agent(&[]))));
            threads.map(|thread| thread.join().unwrap())
        })
    };
    at_once(&|agent| (0..5).map(|_| agent.cite(&page, "Costs fell").unwrap()).collect());
    let seals = at_once(&|agent| agent.call("seal", json!({ "run": page["run"] })));
    assert!(seals.iter().all(|seal| *seal == seals[0]), "{seals:?}");
    assert_eq!(verdict(&user, string(&seals[0]["bundle"]["path"]), 0)["claims"]["grounded"], 20);
}

#[test]
fn a_newer_schema_is_refused_untouched() {
    let Sample { user, run, .. } = &Sample::new();
    let mode: String =
        user.ledger().query_row("PRAGMA journal_mode", [], |row| row.get(0)).unwrap();
    assert_eq!(mode, "wal");
    let mut running = user.isolated_agent(&[]);
    user.ledger().pragma_update(None, "user_version", 999).unwrap();
    running.refused("register", json!({ "text": "a" }), "storage_failed");
    drop(running);

    let before = fs::read(user.path("waybill/ledger.sqlite")).unwrap();
    for arguments in [
        &["runs"][..],
        &["runs", "rm", run],
        &["export", run, "-o", "new.zip"],
        &["mcp", "--isolated", "--strict-network"],
    ] {
        user.run(arguments).exits(1).says("newer").says("Upgrade Waybill");
    }
    assert!(fs::read(user.path("waybill/ledger.sqlite")).unwrap() == before);
    verdict(user, "full.zip", 0);
}

#[test]
fn a_file_that_is_not_a_ledger_is_refused_untouched() {
    let user = User::new();
    let path = user.path("waybill/ledger.sqlite");
    fs::create_dir(user.path("waybill")).unwrap();
    user.ledger().execute_batch("CREATE TABLE recipes (name)").unwrap();
    for content in [fs::read(&path).unwrap(), PAGE.repeat(50).into()] {
        fs::write(&path, &content).unwrap();
        user.run(&["runs"]).exits(1).says("ledger");
        assert!(fs::read(&path).unwrap() == content);
    }
}

#[test]
fn evidence_that_was_altered_in_the_ledger_is_never_signed() {
    for seal_first in [false, true] {
        for alteration in [
            &format!(
                "UPDATE blobs SET is_deflated = 0, content = CAST('{}' AS BLOB)",
                PAGE.replace("Staff", "Stuff")
            ),
            "UPDATE claims SET record = replace(record, 'Costs fell', 'Costs rose')",
        ] {
            let user = User::new();
            let mut agent = user.isolated_agent(&[]);
            let page = agent.call("register", json!({ "text": PAGE }));
            agent.cite(&page, "Costs fell").unwrap();
            if seal_first {
                agent.call("seal", json!({}));
            }
            user.ledger().execute_batch(alteration).unwrap();
            agent.refused("seal", json!({}), "storage_failed");
            user.run(&["export", string(&page["run"]), "-o", "out.zip"]).exits(1).says("damaged");
            assert!(!user.path("out.zip").exists());
        }
    }
}
