//! The desk, through Chromium's own WebMCP.

use waybill_shared::catalogue::Tool;
use waybill_shared::session::Surface;

use super::*;
use crate::browser::Launch;

#[test]
fn an_agent_on_the_desk_cites_a_page_behind_a_login() {
    let (_user, bank, browser) = allowed_bank();
    let mut desk = browser.desk();
    desk.tab.shows("No agent has called yet");
    let mut catalogue: Vec<_> =
        Tool::all(Surface::Desk).filter(|tool| !tool.once).map(|tool| tool.name).collect();
    catalogue.sort_unstable();
    assert_eq!(desk.tab.tools(), catalogue);

    let capture = desk.call("capture", statement(&bank));
    assert!(text(&capture).contains(BALANCE), "{capture}");
    assert_eq!(
        desk.cite(&capture, "Your balance is 9 euros.").unwrap_err()["code"],
        "quote_not_found"
    );
    desk.cite(&capture, BALANCE).unwrap();
    desk.refused("claim", json!({ "statement": 7 }), "invalid_input");
    let sealed = desk.call("seal", json!({}));
    assert_eq!(string(&sealed["root"]).len(), 64);
    assert!(sealed["bundle"].is_null(), "{sealed}");

    desk.tab.shows("Statement").shows("Refused: quote not found").shows("499 page loads");
}

#[test]
fn the_desk_shows_its_own_session_only_and_cannot_answer() {
    let (user, bank, browser) = allowed_bank();
    let (theirs, ours) = (Site::start(), Site::start());
    let mut other = user.personal_agent(&["--workspace", "taxes"]);
    other.call("capture", statement(&bank));
    other.refused("open", json!({ "url": theirs.origin }), "origin_not_allowed");

    let mut desk = browser.desk();
    desk.refused("open", json!({ "url": ours.origin }), "origin_not_allowed");
    desk.tab.shows("Waiting for an answer").shows(&ours.origin);
    let markup = desk.tab.eval("document.body.outerHTML");
    for secret in [&theirs.origin, &bank.origin, "taxes", "Statement", "<button"] {
        assert!(!string(&markup).contains(secret), "{secret} in {markup}");
    }
}

#[test]
fn without_the_host_each_page_names_the_fix_and_recovers_after_it() {
    let (user, launch) = (User::new(), Launch::default());
    launch.install(&user);
    std::fs::remove_dir_all(user.path("profile/NativeMessagingHosts")).unwrap();
    let browser = launch.start(&user);

    let mut desk = browser.desk();
    let refusal = desk.refused("status", json!({}), "browser_unavailable");
    assert!(string(&refusal["hint"]).contains("waybill install"), "{refusal}");
    let pages = [desk.tab.clone(), browser.own("library.html"), browser.own("popup.html")];
    for page in &pages {
        page.shows("Not connected").shows("waybill install");
    }

    user.run(&["install", "--user-data-dir", user.path("profile").to_str().unwrap()]).exits(0);
    desk.call("status", json!({}));
    for page in &pages {
        page.shows("Connected").no_longer_shows("is not set up");
    }
}

#[test]
fn with_webmcp_off_the_desk_leads_to_the_setting() {
    let user = User::new();
    let browser = Launch { webmcp: false, ..Launch::default() }.start(&user).connected();
    browser.own("desk.html").shows("WebMCP is off").click("Open the setting");
    browser.tab_at("chrome://flags/#enable-webmcp-testing");
}
