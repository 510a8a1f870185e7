//! The popup is right about who can do what, in a real window.

use super::*;
use crate::browser::Launch;

fn windowed(user: &User) -> Browser {
    Launch { headed: true, ..Launch::default() }.start(user).connected()
}

#[test]
fn a_site_that_one_session_may_read_is_shown_so_and_can_be_taken_back() {
    let (user, bank) = (User::new(), bank());
    let browser = windowed(&user);
    sign_in(&browser, &bank);
    let mut agent = user.personal_agent(&[]);
    agent.refused("capture", statement(&bank), "origin_not_allowed");
    let popup = browser.own("popup.html");
    popup.click("Approve").shows("may read this site now").shows("Other agents must ask first");
    popup.shows("Sharing lets it read all of").is_accessible();
    agent.call("capture", statement(&bank));
    popup.click_in("#sessions", "End").shows("Agents must ask first");
    agent.refused("capture", statement(&bank), "origin_not_allowed");
}

#[test]
fn the_narrower_entry_wins_and_a_flag_that_narrows_is_named() {
    let (user, site) = (User::new(), Site::start());
    let port = site.origin.rsplit(':').next().unwrap();
    let [wide, narrow] = ["a", "b"].map(|name| format!("http://{name}.shop.localhost:{port}"));
    user.run(&["allow", "*.shop.localhost", "--access", "act"]).exits(0);
    user.run(&["allow", &narrow]).exits(0);
    assert!(user.run(&["allow", "*.com"]).exits(0).err.contains("countless owners"));
    let browser = windowed(&user);
    site.page("/", "<input aria-label=Note>");
    let mut agent = user.personal_agent(&["--access", "submit"]);
    for (origin, refusal) in [(&wide, Value::Null), (&narrow, json!("access_denied"))] {
        agent.call("open", json!({ "url": origin }));
        let input = json!({ "ref": agent.control("Note")["ref"], "value": "x" });
        assert_eq!(agent.try_call("fill", input).err().unwrap_or_default()["code"], refusal);
    }
    browser.open(&narrow);
    let popup = browser.own("popup.html");
    popup
        .shows("This counts here, and not the wider entry")
        .click("Allowed sites")
        .shows("Very wide");
    assert!(!popup.text().contains("whatever a site's level"));
    let mut reader = user.personal_agent(&[]);
    reader.call("status", json!({}));
    popup.shows("It may only read, whatever a site's level");
}

#[test]
fn a_double_click_only_allows_and_raising_a_level_takes_a_confirmation() {
    let (user, bank) = (User::new(), bank());
    let browser = windowed(&user);
    sign_in(&browser, &bank);
    let popup = browser.popup();
    popup.click("Allow this site").shows("Remove");
    assert_eq!(
        popup.eval(
            "[...document.querySelectorAll('#standing button')].every((one) => one.dataset.guard)"
        ),
        true
    );
    popup
        .tab_to("Submit")
        .press("Enter")
        .shows("Raise to Submit")
        .press("Enter")
        .no_longer_shows("Raise to");
    user.run(&["allow"]).says(": read");
    popup.click("Submit").is_accessible();
    popup.click("Raise to Submit").no_longer_shows("Raise to");
    user.run(&["allow"]).says(": submit");
}

#[test]
fn the_answers_of_a_tall_request_stay_in_reach_of_the_tab_key() {
    let (user, site) = (User::new(), Site::start());
    user.run(&["allow", &site.origin, "--access", "act"]).exits(0);
    let browser = windowed(&user);
    let mut agent = user.personal_agent(&["--access", "act"]);
    let fields: String = (0..30).map(|n| format!("<input name=f{n} value=v>")).collect();
    agent.call("open", json!({ "url": site.page("/", &format!("<form method=post>{fields}<button>Send</button></form>")) }));
    let send = agent.control("Send");
    agent.refused("click", send, "approval_required");
    let popup = browser.popup();
    popup.tab_to("Always allow it");
    // The guard looks every 100 ms, and scrolling moves the answers through their card.
    let disarms = "new Promise((done) => { scrollBy(0, scrollY > 0 ? -scrollY : 60);
        setTimeout(() => done(document.querySelector('.answers :disabled') !== null), 250) })";
    assert_eq!(popup.eval(disarms), false);
    assert_eq!(popup.press("Tab").eval("document.activeElement.innerText"), "Deny");
}

#[test]
fn the_toolbars_popup_attaches_files_in_a_window_that_stays() {
    let (user, bank) = (User::new(), bank());
    let browser = windowed(&user);
    sign_in(&browser, &bank);
    let mut agent = user.personal_agent(&[]);
    let session = agent.call("status", json!({}))["session"].take();
    browser.popup().click("Files it may upload").click("Attach a file");
    let window =
        browser.tab_at(&browser.url_of(&format!("popup.html?attach={}", string(&session))));
    window.shows("Files that an agent may upload");
    std::fs::write(user.path("cv.txt"), "Vitae").unwrap();
    window.choose_file(&user.path("cv.txt"));
    window.shows("cv.txt");
    assert_eq!(agent.call("status", json!({}))["attachments"], json!(["cv.txt"]));
}

#[test]
fn a_choice_outlasts_the_popup_and_the_grant_says_what_it_covers() {
    let (user, bank, browser) = allowed_bank();
    let mut agent = user.personal_agent(&[]);
    let run = cite_balance(&mut agent, statement(&bank));
    let bundle = json!({ "run": run, "recipient": "A landlord", "disclose": "full" });
    agent.call("request_export", json!({ "purpose": "To show the balance", "bundle": bundle }));
    let popup = browser.own("popup.html");
    popup
        .click("Give only the cited")
        .until("(await chrome.storage.session.get('choices')).choices");
    popup.close();
    browser.own("popup.html").click("Approve").shows("It covers only the cited sentences");
}
