//! The audit log: what it holds, and that a change to it is found.

use std::fs;

use serde_json::json;

use crate::support::*;

/// Three calls, of which the second is refused.
fn busy_user() -> User {
    let user = User::new();
    let mut agent = user.isolated_agent(&["https://a.example"]);
    let capture = agent.call("register", json!({ "text": "My PIN is 7781." }));
    agent.refused(
        "open",
        json!({ "url": "https://b.example/\u{1b}[2J?token=s3cret" }),
        "origin_not_allowed",
    );
    agent.cite(&capture, "My PIN").unwrap();
    user
}

fn tamper(user: &User, sql: &str) {
    user.ledger().execute_batch(sql).unwrap();
}

#[test]
fn every_call_and_refusal_is_there_once_without_what_was_typed() {
    let user = busy_user();
    let mut agent = user.isolated_agent(&[]);
    agent.refused("register", json!({ "text": 7781 }), "invalid_input");
    agent.refused("nothing\nsuch", json!({}), "not_found");
    let calls: Vec<_> = user
        .log(&[])
        .iter()
        .map(|line| json!([line["tool"], line["surface"], line["origin"], line["outcome"]]))
        .collect();
    assert_eq!(
        json!(calls),
        json!([
            ["waybill_register", "mcp", null, "ok"],
            ["waybill_open", "mcp", "https://b.example", "origin_not_allowed"],
            ["waybill_claim", "mcp", null, "ok"],
            ["waybill_register", "mcp", null, "invalid_input"],
            ["waybill_nothing such", "mcp", null, "not_found"],
        ])
    );
    assert_eq!(user.log(&["--refused"]).len(), 3);
    let printed = user.run(&["log"]).exits(0).says("token=REDACTED").out;
    assert_eq!(printed.lines().count(), 5);
    assert!(
        ["7781", "s3cret", "\u{1b}"].iter().all(|secret| !printed.contains(secret)),
        "{printed}"
    );
}

#[test]
fn a_call_is_on_record_before_it_is_carried_out() {
    let user = User::new();
    let mut agent = user.isolated_agent(&[]);
    // Nobody writes to this pipe, so reading it never ends.
    Ran::from(user.program("mkfifo").arg("waybill/signing_key")).exits(0);
    agent.begin("tools/call", &json!({ "name": "waybill_seal", "arguments": {} }));
    eventually("the call is logged", || {
        user.log(&[]).pop().filter(|line| line["outcome"] == "unfinished")
    });
    agent.server.kill().unwrap();
    user.run(&["log", "--check"]).exits(0);
}

#[test]
fn an_edited_or_removed_row_is_found_and_later_calls_do_not_cover_it_up() {
    for (sql, cause) in [
        ("UPDATE log SET outcome = 'ok' WHERE seq = 3", "row 3 has been changed"),
        ("UPDATE log SET arguments = 'not JSON' WHERE seq = 1", "row 1 has been changed"),
        ("UPDATE log SET finishes = 1 WHERE seq = 4", "row 4 has been changed"),
        ("DELETE FROM log WHERE seq = 1", "row 1 has been removed"),
        ("DELETE FROM log WHERE seq = 2", "row 2 has been removed"),
        ("DELETE FROM log WHERE seq = 4", "row 4 has been removed"),
        ("DELETE FROM log", "row 4 has been removed"),
    ] {
        let user = busy_user();
        user.run(&["log", "--check"]).exits(0).says("4 rows");
        tamper(&user, sql);
        let mut agent = user.isolated_agent(&[]);
        (0..5).for_each(|_| drop(agent.call("status", json!({}))));
        user.run(&["log", "--check"]).exits(1).says(cause);
    }
}

#[test]
fn the_head_cannot_be_removed_edited_or_taken_from_another_log() {
    let other = busy_user();
    let changes: [&dyn Fn(String) -> String; 3] =
        [&|_| String::new(), &|head| head.replacen("\"seq\":0", "\"seq\":1", 1), &|_| {
            fs::read_to_string(other.path("waybill/log.head")).unwrap()
        }];
    for change in changes {
        let user = busy_user();
        let head = user.path("waybill/log.head");
        fs::write(&head, change(fs::read_to_string(&head).unwrap())).unwrap();
        user.run(&["log", "--check"]).exits(1).says("signed head");
        user.run(&["prune"]).exits(1).says("--accept-damage");
        user.run(&["prune", "--accept-damage"]).exits(0);
        user.run(&["log", "--check"]).exits(0);
        assert!(user.log(&[]).pop().unwrap()["arguments"]["accepted_damage"].is_string());
    }
}

#[test]
fn processes_at_once_keep_one_chain() {
    let user = User::new();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                let mut agent = user.isolated_agent(&[]);
                (0..25).for_each(|_| drop(agent.call("status", json!({}))));
            });
        }
    });
    user.run(&["log", "--check"]).exits(0).says("100 rows");
}

#[test]
fn pruning_keeps_to_the_retention_periods_and_leaves_the_chain_checkable() {
    let user = busy_user();
    user.run(&["prune"]).exits(0).says("Deleted 0 runs and 0 rows");
    user.configure("[retention]\ncapture_days = 0");
    user.run(&["prune", "--dry-run"]).exits(0).says("run_");
    user.run(&["prune"]).exits(0).says("Deleted 1 run and 0 rows");
    user.configure("[retention]\nlog_days = 0");
    user.run(&["prune"]).exits(0);
    assert!(user.log(&[]).iter().all(|line| line["tool"] == "prune"));

    user.isolated_agent(&[]).call("status", json!({}));
    user.run(&["log", "--check"]).exits(0);
    tamper(&user, "DELETE FROM log WHERE seq = (SELECT min(seq) FROM log)");
    user.run(&["log", "--check"]).exits(1).says("removed");
}
