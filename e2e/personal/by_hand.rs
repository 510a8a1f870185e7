//! The person captures and cites from a page.

use super::*;

fn runs(user: &User) -> Vec<(u64, u64)> {
    let counts = |run: Value| (run["captures"].as_u64().unwrap(), run["claims"].as_u64().unwrap());
    user.run(&["runs", "--json"]).exits(0).lines().into_iter().map(counts).collect()
}

#[test]
fn a_selection_is_cited_from_a_frame_and_widens_to_whole_words() {
    let (user, site, other) = (User::new(), Site::start(), Site::start());
    let browser = Browser::start(&user);
    let inner = other.page("/", "<p id=p>The ferry leaves at nine.</p><script>focus(); getSelection().setBaseAndExtent(p.firstChild, 5, p.firstChild, 22)</script>");
    browser.open(&site.page("/", &format!("<title>Times</title><iframe src={inner}></iframe>")));
    let popup = browser.popup();
    popup
        .shows("erry leaves at ni")
        .shows("which is captured too")
        .no_longer_shows("Capture this page")
        .is_accessible();
    popup.tab_to("What it shows").press("Enter").shows("Captured and cited.");
    let link = popup.eval("document.querySelector('#notice a').href");
    let library = browser.open(string(&link));
    library.until("document.querySelector('.claim h3')?.innerText === 'ferry leaves at nine'");
}

#[test]
fn a_refused_citation_leaves_nothing_and_keeps_the_note() {
    let (user, site) = (User::new(), Site::start());
    let browser = Browser::start(&user);
    let tab = browser.open(
        &site.page("/", "<p id=p>Seen <span style='color: white'>and unseen</span> words.</p>"),
    );
    let refused = || {
        tab.eval("getSelection().selectAllChildren(p)");
        let popup = browser.popup();
        popup.fill("What it shows", "My note").click("Cite selection").shows("Nothing was cited");
        assert_eq!(popup.eval("statement.value"), "My note");
        popup
    };
    let popup = refused();
    assert_eq!(runs(&user), []);
    popup.click("Drop the selection").click("Capture this page").shows("Captured.").close();
    refused();
    assert_eq!(runs(&user), [(1, 0)]);
}

#[test]
fn the_menu_entry_and_the_shortcut_cite_into_the_run_that_was_chosen() {
    let (user, bank) = (User::new(), bank());
    let browser = Browser::start(&user);
    sign_in(&browser, &bank).eval("getSelection().selectAllChildren(balance)");
    // Neither can be worked through DevTools, so their events are raised as the browser raises them.
    let raise = |event: &str, expected: &[(u64, u64)]| {
        let script = format!(
            "chrome.tabs.query({{ url: 'http://*/*' }}).then(([tab]) => (chrome.{event}.dispatch('cite', tab), true))"
        );
        browser.in_worker(&script).unwrap();
        eventually("it is cited", || (runs(&user) == expected).then_some(()));
    };
    assert_eq!(browser.in_worker("chrome.contextMenus.update('cite', {}).then(() => chrome.commands.getAll()).then((all) => all.at(-1).shortcut)").unwrap(), "Alt+Shift+Q");
    raise("contextMenus.onClicked", &[(1, 1)]);
    eventually("the person is told", || {
        browser.in_worker("chrome.notifications.getAll()").filter(|shown| shown["outcome"] == true)
    });
    raise("commands.onCommand", &[(2, 2)]);

    let popup = browser.popup();
    popup.shows("Statement (2 captures)").is_accessible();
    popup.eval(
        "destination.value = ''; destination.dispatchEvent(new Event('input', { bubbles: true }))",
    );
    popup.until("!destination.querySelector('[selected]')");
    popup.close();
    raise("commands.onCommand", &[(1, 1), (2, 2)]);

    let library = browser.own("library.html");
    library
        .click_in(".runs li:nth-child(2)", "Statement")
        .click("Capture into this run")
        .shows("Your next capture goes here");
    raise("commands.onCommand", &[(1, 1), (3, 3)]);
}

#[test]
fn the_menu_entry_cites_what_the_browser_says_is_selected_in_a_pdf() {
    let (user, site) = (User::new(), Site::start());
    let browser = Browser::start(&user);
    site.reply("/paper.pdf", Reply::file(&repository("tests/cases/text/split-words.pdf")));
    browser.open(&format!("{}/paper.pdf", site.origin));
    let raise = "chrome.tabs.query({ url: 'http://*/*' }).then(([tab]) => (chrome.contextMenus.onClicked.dispatch({ selectionText: 'The left column goes on here.' }, tab), true))";
    browser.in_worker(raise).unwrap();
    eventually("it is cited", || (runs(&user) == [(1, 1)]).then_some(()));
}
