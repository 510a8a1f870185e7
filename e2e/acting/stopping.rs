//! A list of steps ends where its caller or the person gives it up.

use serde_json::json;

use crate::browser::Browser;
use crate::support::*;

/// The second step waits for a page that comes only once the gate is opened.
fn start(agent: &mut Agent, site: &Site) -> (u64, std::sync::mpsc::Sender<()>) {
    let (gate, opened) = std::sync::mpsc::channel();
    let opened = std::sync::Mutex::new(opened);
    site.route("/second", move |_| {
        let _ = opened.lock().unwrap().recv();
        Reply::html("<a href=/third>Third</a>")
    });
    site.page("/first", "<a href=/second>Second</a>");
    let steps =
        ["First", "Second", "Third"].map(|name| json!({ "instruction": name, "action": "click" }));
    let input = json!({ "url": site.page("/", "<a href=/first>First</a>"), "steps": steps });
    let id = agent.begin("tools/call", &json!({ "name": "waybill_steps", "arguments": input }));
    eventually("the second step is under way", || {
        site.requests().into_iter().find(|head| head.contains("GET /second"))
    });
    (id, gate)
}

/// The log's line for the steps, which have ended while the second still waits.
fn ended(user: &User, count: usize) -> String {
    let line = eventually("the steps have ended", || {
        let is_end = |line: &serde_json::Value| {
            line["tool"] == "waybill_steps" && line["outcome"] != "unfinished"
        };
        user.log(&[]).into_iter().filter(is_end).nth(count)
    });
    format!("{} {}", line["outcome"], line["message"])
}

#[test]
fn in_an_isolated_browser_a_cancellation_or_a_closed_input_ends_them() {
    let (user, site) = (User::new(), Site::start());
    let mut agent = user.agent_that_may("act", &[&site.origin]);
    let (id, _gate) = start(&mut agent, &site);
    agent.cancel(id);
    assert!(ended(&user, 0).contains("cancelled"));
    agent.call("capture", json!({ "url": site.page("/after", "The tab still works.") }));

    let site = Site::start();
    let mut agent = user.agent_that_may("act", &[&site.origin]);
    let _gate = start(&mut agent, &site);
    drop(agent);
    assert!(ended(&user, 1).contains("cancelled"));
}

#[test]
fn in_the_persons_browser_a_cancellation_a_killed_client_or_stop_ends_them() {
    let user = User::new();
    let _browser = Browser::start(&user);
    for (count, reason) in ["cancelled", "cancelled", "session_expired"].into_iter().enumerate() {
        let site = Site::start();
        user.run(&["allow", &site.origin, "--access", "act"]).exits(0);
        let mut agent = user.personal_agent(&["--access", "act"]);
        let session = agent.call("status", json!({}))["session"].take();
        let (id, _gate) = start(&mut agent, &site);
        match count {
            0 => agent.cancel(id),
            1 => agent.server.kill().unwrap(),
            _ => drop(user.run(&["sessions", "stop", string(&session)]).exits(0)),
        }
        // A killed client's session may be swept up before its call ends.
        let end = ended(&user, count);
        assert!(end.contains(reason) || (count == 1 && end.contains("session_expired")), "{end}");
    }
}
