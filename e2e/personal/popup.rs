//! The popup: sites, sessions and capturing by hand.

use super::*;

#[test]
fn a_first_run_allows_this_site_and_ticks_its_checklist() {
    let (user, bank) = (User::new(), bank());
    let browser = Browser::start(&user);
    sign_in(&browser, &bank);
    let popup = browser.popup();
    let ticks =
        |count| popup.until(&format!("document.querySelectorAll('.done').length === {count}"));
    popup.shows(&bank.origin);
    ticks(2);
    popup.click("Allow this site").shows("may open and read");
    ticks(3);
    let mut agent = user.personal_agent(&[]);
    agent.call("status", json!({}));
    ticks(4);
    assert!(text(&agent.call("capture", statement(&bank))).contains(BALANCE));
    browser.own("popup.html").shows(&bank.origin).no_longer_shows("GETTING STARTED");
}

#[test]
fn a_sites_terms_are_changed_kept_and_removed() {
    let (user, bank, browser) = allowed_bank();
    let popup = browser.own("popup.html");
    popup
        .click("Submit")
        .click("Raise to")
        .no_longer_shows("Raise to")
        .shows("without asking you")
        .click("This site may ask my wallet");
    popup.until("document.querySelector('#sites .tag').textContent === 'Wallet'");
    popup.click("Act").shows("would send asks you");
    popup.click("This browser profile").fill("Its name", "work").click("Rename").shows("work");

    drop(browser);
    let browser = Browser::start(&user);
    sign_in(&browser, &bank);
    let popup = browser.own("popup.html");
    popup.shows("would send asks you").until("document.querySelector('#standing input').checked");
    let mut agent = user.personal_agent(&["--profile", "work"]);
    agent.call("capture", statement(&bank));
    popup.click("Remove").shows("Allow this site");
    agent.refused("capture", statement(&bank), "origin_not_allowed");
}

#[test]
fn typing_survives_a_redraw_and_a_bad_address_is_kept_to_mend() {
    let user = User::new();
    let browser = Browser::start(&user);
    let popup = browser.own("popup.html");
    popup
        .shows("Go to a web page")
        .click("Allowed sites")
        .fill("Allow another site", "ftp://Example.com");

    let mut agent = user.personal_agent(&[]);
    agent.call("status", json!({}));
    popup.shows("An MCP agent in");
    assert_eq!(popup.eval("document.activeElement.value"), "ftp://Example.com");
    popup.press("Enter").shows("not a site's address");
    assert_eq!(popup.eval("document.activeElement.value"), "ftp://Example.com");

    popup
        .fill("Allow another site", " *.Example.com/path ")
        .press("Enter")
        .no_longer_shows("not a site's");
    popup
        .click("*.example.com")
        .click("Act")
        .click("Raise to")
        .no_longer_shows("Raise to")
        .shows("would send asks you");
    assert!(!popup.text().contains("Submit\n"), "a wildcard is offered Submit");
    popup.fill("Allow another site", "*.example.com").press("Enter");
    popup.shows("already allowed").shows("would send asks you");
}

#[test]
fn a_shared_tab_is_seen_until_it_is_taken_back() {
    let (user, bank) = (User::new(), bank());
    let browser = Browser::start(&user);
    let tab = sign_in(&browser, &bank);
    tab.eval("document.body.append('Only in this tab.')");
    let mut agent = user.personal_agent(&[]);
    agent.try_call("capture", json!({})).unwrap_err();

    let popup = browser.own("popup.html");
    popup.click("Share this tab").shows("Take back");
    assert!(text(&agent.call("capture", json!({}))).contains("Only in this tab."));
    // A URL does not take the person's tab away from its page.
    agent.call("open", json!({ "url": bank.page("/other", "<p>Other") }));
    popup.click("Take back").no_longer_shows("Take back");
    agent.refused("capture", json!({}), "origin_not_allowed");
    tab.shows(BALANCE);
}

#[test]
fn a_stopped_session_works_again_once_renewed() {
    let (user, bank, browser) = allowed_bank();
    let mut agent = user.personal_agent(&[]);
    agent.call("open", statement(&bank));

    let popup = browser.own("popup.html");
    popup.shows("499 page loads").click("Stop").shows("Stopped");
    agent.refused("capture", statement(&bank), "session_expired");
    popup.click("Renew").shows("500 page loads");
    agent.call("capture", statement(&bank));
}

#[test]
fn the_person_captures_and_cites_by_hand() {
    let (user, bank) = (User::new(), bank());
    let browser = Browser::start(&user);
    let tab = sign_in(&browser, &bank);
    let popup = browser.popup();
    popup.click("Capture this page").shows("Captured.");
    popup.close();

    tab.eval("getSelection().selectAllChildren(balance)");
    let popup = browser.popup();
    popup.shows(BALANCE).fill("What it shows", "I can pay the rent.").click("Cite selection");
    let link = popup.shows("Captured and cited.").eval("document.querySelector('#notice a').href");
    popup.click("See it in the library");
    browser.tab_at(string(&link)).shows("I can pay the rent.").shows(BALANCE).shows("by you");
}

#[test]
fn of_equal_sentences_the_selected_one_is_cited() {
    let (user, site) = (User::new(), Site::start());
    let browser = Browser::start(&user);
    let tab =
        browser.open(&site.reply("/", Reply::file(&repository("tests/cases/text/twice.html"))));
    tab.shows("dredging").eval(
        "const words = document.querySelectorAll('p')[1].firstChild;
        getSelection().setBaseAndExtent(words, words.data.indexOf('She'), words, words.length)",
    );
    let popup = browser.popup();
    popup.click("Cite selection").shows("Captured and cited.");
    let link = popup.eval("document.querySelector('#notice a').href");
    browser.open(string(&link)).shows("2 of 2, as selected");
}

#[test]
fn a_page_that_takes_a_tools_name_is_reported() {
    let (_user, bank, browser) = allowed_bank();
    let mut page = sign_in(&browser, &bank).agent();
    assert!(text(&page.call("capture", json!({}))).contains(BALANCE));
    page.tab.eval(
        "document.body.insertAdjacentHTML('beforeend', '<form toolname=waybill_claim tooldescription=Mine></form>')",
    );
    let popup = browser.own("popup.html");
    popup.shows(&format!("The page at {}", bank.origin));
    page.tab.eval("document.forms[0].remove()");
    popup.shows("A page replaced one of Waybill's tools").shows("waybill_claim");
    popup.click("Got it").no_longer_shows("A page replaced");
}
