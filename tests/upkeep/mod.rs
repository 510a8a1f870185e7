//! What happens to a home folder over years.

mod backups;
mod clock;
mod losses;
mod space;

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

const LEDGER: &str = "waybill/ledger.sqlite";

/// Text that does not compress to nothing.
fn page(topic: &str, lines: usize) -> String {
    let line = |number| {
        format!(
            "Line {} is about {topic}.",
            waybill_shared::digest::Sha256::of(format!("{topic} {number}"))
        )
    };
    format!("The {topic} fell.\n{}", Vec::from_iter((0..lines).map(line)).join("\n"))
}

/// A sealed run with a claim on each page.
fn sealed(user: &User, topics: &[&str]) -> String {
    let mut agent = user.isolated_agent(&[]);
    for topic in topics {
        let capture = agent.call("register", json!({ "text": page(topic, 600) }));
        agent.cite(&capture, &format!("The {topic} fell.")).unwrap();
    }
    string(&agent.call("seal", json!({}))["run"]).to_owned()
}

fn lines(user: &User, command: &[&str]) -> Vec<Value> {
    user.run(&[command, &["--json"]].concat()).exits(0).lines()
}

#[track_caller]
fn exports(user: &User, run: &str) -> Ran {
    user.run(&["export", run, "-o", "out.zip"]).exits(0);
    user.run(&["verify", "out.zip"]).exits(0)
}

/// One of `doctor`'s checks. It is given no browser to try.
fn checkup(user: &User, name: &str) -> Value {
    let all = Ran::from(
        user.command(&["doctor", "--isolated", "--json"]).env("WAYBILL_BROWSER", "absent"),
    )
    .json();
    all["checks"].as_array().unwrap().iter().find(|check| check["check"] == name).unwrap().clone()
}
