//! `find` and `steps`, with the real models, with none, and with remote rankers.

mod find;
mod remote;
mod steps;
mod verbs;
mod workflows;

use serde_json::{Value, json};

use crate::support::*;

/// An agent that may act, with `html` open.
fn at_page(user: &User, html: &str) -> (Agent, Site) {
    at_page_with("act", user, html)
}

fn at_page_with(access: &str, user: &User, html: &str) -> (Agent, Site) {
    let site = Site::start();
    let mut agent = user.agent_that_may(access, &[&site.origin]);
    agent.call("open", json!({ "url": site.page("/", html) }));
    (agent, site)
}

fn asking(action: &str, instruction: &str) -> Value {
    json!({ "instruction": instruction, "action": action })
}

/// The candidate that `find` is sure of.
#[track_caller]
fn matched(agent: &mut Agent, action: &str, instruction: &str) -> Value {
    let mut found = agent.call("find", asking(action, instruction));
    assert_eq!(found["status"], "match", "{instruction}: {found}");
    found["untrusted"]["candidates"][0].take()
}

/// The candidates that `find` is unsure of.
#[track_caller]
fn doubted(agent: &mut Agent, action: &str, instruction: &str) -> Vec<Value> {
    let found = agent.call("find", asking(action, instruction));
    assert_eq!(found["status"], "clarification_needed", "{instruction}: {found}");
    found["untrusted"]["candidates"].as_array().unwrap().clone()
}
