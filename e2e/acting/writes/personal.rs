//! In the person's own browser, their own doing is never held.

use super::super::personal::acting_at;
use super::*;
use crate::browser::Browser;

#[test]
fn the_popup_approves_a_write_allows_its_kind_and_takes_that_back() {
    let site = Site::start();
    let user = acting_at(&site);
    let browser = Browser::start(&user);
    let agent = &mut user.personal_agent(&["--access", "submit"]);
    let page = "<input type=checkbox aria-label=Public onchange=\"fetch('/pages/17', { method: 'PATCH',
        body: JSON.stringify({ page: { public: checked, title: '<b>Tides' }, csrf_token: 't0ken' }) })\">";
    agent.call("open", json!({ "url": site.page("/", page) }));
    refusal(agent.fill("Public", "true"), "approval_required");
    let popup = browser.own("popup.html");
    popup
        .shows("Let this page send a change?")
        .shows("Was not ticked")
        .shows("page.title")
        .shows("<b>Tides");
    assert!(!popup.text().contains("t0ken"));
    popup.click("Allow this kind for the session").shows("/pages/*").is_accessible();
    popup.click("Approve").shows("Ask again");
    agent.fill("Public", "true").unwrap();
    assert_eq!(agent.fill("Public", "false").unwrap()["untrusted"]["writes"][0]["fate"], "allowed");
    popup.click("Ask again").no_longer_shows("Ask again");
    refusal(agent.fill("Public", "true"), "approval_required");
    assert_eq!(writes(&site).len(), 2);
}

#[test]
fn holding_ends_when_the_person_uses_the_tab() {
    let site = Site::start();
    let user = acting_at(&site);
    let browser = Browser::start(&user);
    let agent = &mut user.personal_agent(&["--access", "act"]);
    agent.call("status", json!({}));
    site.reply("/api/order", Reply::new("text/plain", "Moved"));
    let tab = browser.open(&site.page("/", &format!("<button>Bold</button>{MOVER}")));
    let popup = browser.popup();
    popup.click("Share this tab").shows("Take back");
    popup.close();
    assert!(agent.click("Bold").unwrap()["warnings"].is_null());

    tab.eval("fetch('/draft', { method: 'PUT' }); null");
    let request = asked(agent);
    tab.click("Move down").until("document.title === 'Moved'");
    assert_eq!((site.hits("PUT"), pending(agent).len()), (0, 1));
    browser.own("popup.html").click("Deny");
    reaches(agent, &request, "denied");
    refusal(agent.click("Move down"), "approval_required");
    assert_eq!(writes(&site).len(), 1);
}

#[test]
fn a_shared_tab_sends_nothing_after_its_session_until_the_person_uses_it() {
    let site = Site::start();
    let user = acting_at(&site);
    let browser = Browser::start(&user);
    let mut agent = user.personal_agent(&["--access", "act"]);
    agent.call("status", json!({}));
    site.reply("/api/order", Reply::new("text/plain", "Moved"));
    let tab = browser.open(&site.page("/", &format!("<button>Bold</button>{MOVER}")));
    let popup = browser.popup();
    popup.click("Share this tab").shows("Take back");
    popup.close();
    refusal(agent.click("Move down"), "approval_required");
    drop(agent);
    tab.until("document.title === 'Failed'");
    let sends = "fetch('/draft', { method: 'PUT' }).then(() => true, () => false)";
    assert_eq!((tab.eval(sends), writes(&site).len()), (json!(false), 0));
    tab.click("Bold").until(&format!("await {sends}"));
}

#[test]
fn a_service_worker_goes_on_serving_the_persons_own_tab() {
    let site = Site::start();
    let user = acting_at(&site);
    let browser = Browser::start(&user);
    let service =
        "oninstall = () => skipWaiting(); onactivate = (event) => event.waitUntil(clients.claim());
        onfetch = (event) => event.respondWith(fetch(event.request))";
    site.reply("/service.js", Reply::new("text/javascript", service));
    site.reply("/api/order", Reply::new("text/plain", "Moved"));
    let page = format!("{MOVER}<script>navigator.serviceWorker.register('/service.js')</script>");
    let own = browser.open(&site.page("/own", &page));
    own.until("navigator.serviceWorker.controller");
    let agent = &mut user.personal_agent(&["--access", "act"]);
    agent.call("open", json!({ "url": site.page("/", &page) }));
    drop(agent.click("Move down"));
    asked(agent);
    own.click("Move down").until("document.title === 'Moved'");
    assert!(matches!(&writes(&site)[..], [arrived] if arrived.contains("/own")));
}
