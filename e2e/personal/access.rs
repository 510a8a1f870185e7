//! The three pages by keyboard, on a narrow screen, and with hostile text in them.

use super::*;

const MARKUP: &str = "<img src=x id=planted><button id=planted>Approve</button>";

fn narrow(browser: &Browser, page: &str) -> Tab {
    let tab = browser.own(page);
    tab.resize(390, 700);
    tab
}

#[test]
fn the_pages_work_by_keyboard_at_390_pixels() {
    let (user, bank) = (User::new(), bank());
    let browser = Browser::start(&user);
    sign_in(&browser, &bank);
    let mut desk = browser.desk();
    desk.tab.resize(390, 700);
    desk.refused("capture", statement(&bank), "origin_not_allowed");
    browser.request_window().shows("Approve");
    desk.tab.shows("Waiting for an answer").is_accessible();

    let popup = narrow(&browser, "popup.html");
    popup.tab_to("Approve").is_accessible();
    popup.tab_to("Always allow").press("Space").tab_to("Approve").press("Enter");
    popup.shows("may open and read");
    let capture = desk.call("capture", statement(&bank));
    desk.cite(&capture, BALANCE).unwrap();
    popup
        .no_longer_shows("GETTING STARTED")
        .tab_to("Act")
        .press("Enter")
        .tab_to("Raise to Act")
        .press("Enter")
        .no_longer_shows("Raise to Act");
    popup.tab_to("Latest calls").press("Enter").tab_to("Allowed sites").press("Enter");
    popup.shows("Allow another site").is_accessible();
    desk.tab.bring_to_front();
    desk.tab.shows("waybill_claim").is_accessible();

    let library = narrow(&browser, "library.html");
    library.tab_to("Statement").is_accessible();
    library
        .press("Enter")
        .shows(BALANCE)
        .tab_to("Save")
        .press("Enter")
        .shows("Saved")
        .is_accessible();
    library
        .tab_to("Delete")
        .press("Enter")
        .shows("for good")
        .press("Enter")
        .no_longer_shows("for good");
    library.tab_to("Log").press("Enter").shows("Refused: origin not allowed").is_accessible();
}

#[test]
fn hostile_text_stays_text() {
    let (_user, bank, browser) = allowed_bank();
    let words = format!("{MARKUP}\"'\u{202e}evorppA {}", "W".repeat(400));
    let escaped = words.replace('<', "&lt;");
    let url = bank.page("/odd", &format!("<title>{escaped}</title><p>{escaped}</p>"));
    let mut desk = browser.desk();
    let capture = desk.call("capture", json!({ "url": url }));
    let evidence = json!([{ "capture": capture["capture"], "quote": MARKUP }]);
    desk.call("claim", json!({ "statement": words, "evidence": evidence }));
    desk.refused("read", json!({ MARKUP: words }), "invalid_input");
    browser.open(&url).eval("getSelection().selectAllChildren(document.body)");

    let run = format!("library.html#{}", string(&capture["run"]));
    for page in ["popup.html", "desk.html", "library.html", &run, "library.html#log"] {
        let tab = narrow(&browser, page);
        tab.until(&format!("document.body.textContent.includes({})", json!(MARKUP)));
        tab.eval("document.querySelectorAll('details').forEach((one) => { one.open = true; })");
        assert_eq!(tab.eval("document.querySelector('#planted')"), Value::Null, "{page}");
        assert!(!tab.text().contains('\u{202e}'), "{page}");
        tab.is_accessible();
    }
}

#[test]
fn nothing_is_injected_into_a_site_that_is_not_allowed() {
    let (user, allowed, other) = (User::new(), Site::start(), Site::start());
    user.run(&["allow", &allowed.origin]).exits(0);
    let browser = Browser::start(&user);
    // A content script runs in a world of its own, and the browser lists them in the order made.
    let worlds = |page: &Tab| {
        page.call("Runtime.enable", json!({}));
        let frame = page.call("Page.getFrameTree", json!({}))["frameTree"]["frame"]["id"].take();
        page.call("Page.createIsolatedWorld", json!({ "frameId": frame, "worldName": "end" }));
        let next = || page.event("Runtime.executionContextCreated", |_| true).unwrap().to_string();
        let all = std::iter::repeat_with(next).take_while(|world| !world.contains("\"end\""));
        all.filter(|world| world.contains("chrome-extension://")).count()
    };
    let pages = [&other, &allowed].map(|site| browser.open(&site.page("/", "<p>Words")));
    pages[1].agent().call("capture", json!({}));
    assert_eq!(pages.each_ref().map(worlds), [0, 1]);
}
