//! A full disk, played by a limit on the size of files: a write past it is cut short, and fails.

use std::fs;
use std::process::Command;

use base64::prelude::*;
use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};
use serde_json::{Value, json};
use waybill_shared::digest::Sha256;

use super::NO_BROWSER;
use super::work::*;
use crate::support::*;

#[test]
fn each_step_is_refused_wherever_the_room_ends_and_works_once_there_is_more() {
    let (user, mut work) = (User::new(), Work::new(0, None));
    let mut agent = agent(&user, &work);
    for step in STEPS {
        // The write-ahead log is the largest file, and only grows.
        let used = || fs::metadata(user.path("waybill/ledger.sqlite-wal")).unwrap().len();
        limit(&agent, Some(used()));
        is_explained(&work.try_step(&mut agent, step).unwrap_err());
        let mut rooms = (1..200).map(|more| more * 7001);
        loop {
            let start = used();
            limit(&agent, Some(start + rooms.next().expect("no room is enough")));
            match work.try_step(&mut agent, step) {
                Ok(()) => break,
                Err(refusal) => is_explained(&refusal),
            }
        }
    }
    drop(agent);
    work.audit(&user, None);
    audit_home(&user);
}

#[test]
fn a_capture_that_fails_before_its_commit_is_refused_for_that_cause() {
    let (user, mut work) = (User::new(), Work::new(0, None));
    let mut agent = agent(&user, &work);
    work.take(&mut agent, &STEPS[..2]);
    limit(&agent, Some(1 << 20));
    // More than SQLite's cache holds, so that it writes while the transaction is open.
    let large = json!({ "base64": BASE64_STANDARD.encode(vec![0; 4 << 20]) });
    is_explained(&agent.try_call("register", large).unwrap_err());
    limit(&agent, None);
    work.take(&mut agent, &STEPS[2..]);
    work.audit(&user, None);
    audit_home(&user);
}

#[test]
fn a_bundle_without_room_leaves_the_old_file_and_no_other() {
    let user = User::new();
    let noise: Vec<u8> = (0..32_000).flat_map(|n| Sha256::of(n.to_string()).0).collect();
    let input = json!({ "base64": BASE64_STANDARD.encode(noise) });
    let run = user.isolated_agent(&[]).call("register", input)["run"].take();
    fs::create_dir(user.path("out")).unwrap();
    let export = ["export", string(&run), "-o", "out/a.zip"];
    user.run(&export).exits(0);
    let old = fs::read(user.path("out/a.zip")).unwrap();

    for room in [0, old.len() / 2, old.len() - 10] {
        let mut command = surviving(&user, "prlimit");
        command.arg(format!("--fsize={room}")).arg(env!("CARGO_BIN_EXE_waybill"));
        let cause = if room == 0 { "the ledger failed" } else { "File too large" };
        let ran = Ran::from(command.args(export)).exits(1).says(cause).says("disk has room");
        assert!(ran.err.starts_with("waybill: ") && ran.err.lines().count() == 2, "{ran:?}");
        assert_eq!(files_in(&user, "out"), [user.path("out/a.zip")]);
        assert!(fs::read(user.path("out/a.zip")).unwrap() == old);
    }
    audit_home(&user);
}

#[test]
fn a_home_that_was_begun_without_room_works_later() {
    for room in [0, 200, 700, 5000, 40_000] {
        let user = User::new();
        let mut command = surviving(&user, "prlimit");
        command.arg(format!("--fsize={room}")).arg(env!("CARGO_BIN_EXE_waybill"));
        Ran::from(command.args(["allow", "https://a.example"])).exits(1).says("disk has room");
        user.run(&["allow", "https://a.example"]).exits(0);
        audit_home(&user);
    }
}

/// A program that gets an error from a write past the limit, where it would get a fatal signal.
fn surviving(user: &User, program: &str) -> Command {
    let mut command = user.program("sh");
    command.args(["-c", r#"trap '' XFSZ; exec "$0" "$@""#, program]);
    command
}

fn agent(user: &User, work: &Work) -> Agent {
    let mut command = surviving(user, env!("CARGO_BIN_EXE_waybill"));
    Agent::start(command.args(["mcp", "--workspace", &work.word]).args(NO_BROWSER))
}

fn limit(agent: &Agent, bytes: Option<u64>) {
    let limit = Rlimit { current: bytes, ..getrlimit(Resource::Fsize) };
    prlimit(Some(Pid::from_child(&agent.server)), Resource::Fsize, limit).unwrap();
}

#[track_caller]
fn is_explained(refusal: &Value) {
    assert_eq!(refusal["code"], "storage_failed", "{refusal}");
    assert!(string(&refusal["message"]).contains("disk I/O error"), "{refusal}");
    assert!(string(&refusal["hint"]).contains("disk has room"), "{refusal}");
}
