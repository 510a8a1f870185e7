//! Whatever breaks, a held write never arrives.

use super::super::personal::acting_at;
use super::*;
use crate::browser::{Browser, Tab};

/// It shows each failure, and tries again, as an autosave does.
const STUBBORN: &str = "<button onclick='save()'>Move down</button><script>let failures = 0;
    const save = () => fetch('/api/order', { method: 'POST' }).catch(() => (++failures, setTimeout(save, 500)))</script>";

struct Held {
    agent: Agent,
    tab: Tab,
    request: Value,
    browser: Browser,
    site: Site,
    user: User,
}

impl Held {
    fn new(config: &str) -> Self {
        let site = Site::start();
        let user = acting_at(&site);
        user.configure(config);
        let browser = Browser::start(&user);
        let (mut agent, url) =
            (user.personal_agent(&["--access", "act"]), site.page("/", STUBBORN));
        agent.call("open", json!({ "url": url }));
        let request = refusal(agent.click("Move down"), "approval_required")["request"].take();
        Self { agent, tab: browser.tab_at(&url), request, browser, site, user }
    }

    /// Neither the write nor the page's later tries have arrived.
    fn has_failed(&self) {
        self.tab.until("failures >= 3");
        assert_eq!(writes(&self.site), [""; 0]);
    }
}

#[test]
fn if_the_debugger_detaches() {
    let mut held = Held::new("");
    // Chromium takes it away once another extension has a frame in the page.
    let guest = held.browser.call(
        "Extensions.loadUnpacked",
        json!({ "path": repository("tests/cases/acting/password-manager") }),
    );
    held.tab.eval(&format!(
        "document.body.append(Object.assign(document.createElement('iframe'), {{ src: 'chrome-extension://{}/menu.html' }}))",
        string(&guest["id"])
    ));
    held.has_failed();
    reaches(&mut held.agent, &held.request, "expired");
    refusal(held.agent.click("Move down"), "not_granted");
}

#[test]
fn if_the_worker_dies() {
    let held = Held::new("");
    held.browser.kill_worker();
    held.tab.eval("save(); null");
    held.has_failed();
}

#[test]
fn if_the_host_dies() {
    let mut held = Held::new("");
    crate::personal::kill_host(&held.user);
    held.has_failed();
    eventually("a host answers", || held.agent.try_call("status", json!({})).ok());
    reaches(&mut held.agent, &held.request, "expired");
}

#[test]
fn if_the_request_expires() {
    let mut held = Held::new("[requests]\nanswer_seconds = 1");
    reaches(&mut held.agent, &held.request, "expired");
    held.has_failed();
    logged(&held.user, "denied");
}

#[test]
fn if_the_tab_closes() {
    let mut held = Held::new("");
    held.tab.close();
    reaches(&mut held.agent, &held.request, "expired");
    logged(&held.user, "lost");
    assert_eq!(writes(&held.site), [""; 0]);
}
