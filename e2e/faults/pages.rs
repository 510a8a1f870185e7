//! Tabs that go, and pages that never answer. Each call ends, stores nothing, and the next works.

use std::sync::mpsc;

use serde_json::{Value, json};

use crate::browser::{Browser, Tab};
use crate::support::*;

#[test]
fn a_tab_that_is_closed_or_crashes_in_a_call_is_reported() {
    let (user, site) = (User::new(), Site::start());
    user.run(&["allow", &site.origin]).exits(0);
    let browser = Browser::start(&user);
    let (waits, waiting) = mpsc::channel();
    site.route("/never", move |_| {
        waits.send(()).unwrap();
        Reply::never()
    });
    let crash = |tab: &Tab| {
        tab.call("Inspector.enable", json!({}));
        let _ = tab.try_call("Page.navigate", json!({ "url": "chrome://kill" }));
        tab.event("Inspector.targetCrashed", |_| true).unwrap();
    };
    for (end, code) in [(Tab::close as fn(&Tab), "not_found"), (crash, "navigation_failed")] {
        for (name, html) in
            [("parsing", "<script src=/never?1></script>"), ("settling", "<img src=/never?2>")]
        {
            let url = site.page(&format!("/{name}-{code}"), &format!("<p>Doomed.{html}"));
            let mut agent = user.personal_agent(&["--workspace", &format!("{name}-{code}")]);
            let call = json!({ "name": "waybill_capture", "arguments": { "url": url } });
            agent.begin("tools/call", &call);
            waiting.recv_timeout(PATIENCE).unwrap();
            end(&browser.tab_at(&url));
            let reply = outcome(string(&agent.receive()["result"]["content"][0]["text"]));
            assert_eq!(reply.as_ref().unwrap_err()["code"], code, "{name}: {reply:?}");
            goes_on(&mut agent, &site);
        }
    }
    user.run(&["log", "--check"]).exits(0);
}

#[test]
fn a_page_that_never_loads_or_spins_for_ever_times_out() {
    let (user, site) = (User::new(), Site::start());
    let spin = "<script>onload = () => setTimeout(() => { for (;;); })</script>";
    let cases = [
        (site.route("/never", |_| Reply::never()), "did not load"),
        (site.page("/early", "<p>Busy.<script>for (;;);</script>"), "did not load"),
        (site.page("/late", &format!("<p>Busy.{spin}")), "does not respond"),
    ];
    // Each waits out a limit of the product's, so they wait together.
    std::thread::scope(|scope| {
        for (url, cause) in &cases {
            scope.spawn(|| {
                let mut agent = user.isolated_agent(&[&site.origin]);
                let refusal = agent.refused("capture", json!({ "url": *url }), "timeout");
                assert!(string(&refusal["message"]).contains(*cause), "{refusal}");
                goes_on(&mut agent, &site);
            });
        }
    });
    user.run(&["log", "--check"]).exits(0);
}

/// The agent's next capture works, and is the only one in its run.
#[track_caller]
fn goes_on(agent: &mut Agent, site: &Site) {
    let capture = agent.call("capture", json!({ "url": site.page("/well", "<p>All is well.") }));
    assert_eq!((text(&capture), &capture["warnings"]), ("All is well.", &Value::Array(Vec::new())));
    assert_eq!(text(&agent.call("read", json!({ "run": capture["run"] }))).lines().count(), 1);
}
