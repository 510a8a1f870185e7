//! The library: runs, bundles and the log.

use super::*;

/// Presses Save, and returns the verdict on the file and the text of everything in it.
fn save(user: &User, library: &Tab) -> (Value, String) {
    let path = library.click("Save").shows("Saved").eval("saved.textContent");
    let verdict = user.run(&["verify", string(&path), "--json"]).exits(0).json();
    (verdict, user.unzipped_text(string(&path), "*"))
}

#[test]
fn a_run_is_shown_and_saved_cited_unless_the_person_says_otherwise() {
    let (user, bank, browser) = allowed_bank();
    let library = browser.own("library.html");
    library.shows("No runs yet");
    assert_eq!(library.tools(), Vec::<String>::new());

    let mut agent = user.personal_agent(&[]);
    let capture = agent.call("capture", statement(&bank));
    let evidence = json!([{ "capture": capture["capture"], "quote": BALANCE }]);
    agent.call("claim", json!({ "statement": "It is 9,999 euros.", "evidence": evidence }));
    let mistake = agent.cite(&capture, BALANCE).unwrap();
    agent.call("withdraw", json!({ "claim": mistake["claim"] }));

    library.click("Statement").shows("It is 9,999 euros.").shows(BALANCE).shows("Withdrawn");
    library.until("document.querySelector('.claim .warning')");
    library.until("document.querySelector('.picture img').naturalWidth > 500");

    let leaving =
        |words| format!("document.querySelector('.contents')?.innerText.includes('{words}')");
    library.until(&leaving(BALANCE));
    assert_eq!(library.eval(&leaving("Rent was paid")), false);
    let (verdict, content) = save(&user, &library);
    assert_eq!(verdict["disclosure"], "cited");
    assert!(content.contains(BALANCE) && !content.contains("Rent was paid"));
    library.shows("Sealed").click("Include whole pages").shows("with your logins");
    library.until(&leaving("Rent was paid"));
    let (whole, content) = save(&user, &library);
    assert_eq!((&whole["disclosure"], &whole["root"]), (&json!("full"), &verdict["root"]));
    assert!(content.contains("Rent was paid"));
}

#[test]
fn runs_are_joined_and_deleted_only_after_confirming() {
    let (user, bank, browser) = allowed_bank();
    let mut agent = user.personal_agent(&[]);
    let first = agent.call("capture", statement(&bank));
    agent.cite(&first, BALANCE).unwrap();
    let lease = bank.page("/lease", "<title>Lease</title><p>The rent is due monthly.</p>");
    let second = agent.call("capture", json!({ "url": lease, "run": "new" }));
    agent.cite(&second, "The rent is due monthly.").unwrap();

    let library = browser.own("library.html");
    library.click("Choose Statement").click("Choose Lease").click("Join");
    library.shows("2 claims from 2 captures").shows(BALANCE).shows("The rent is due monthly.");
    assert_eq!(save(&user, &library).0["claims"]["grounded"], 2);

    library.click("← All runs").click("Lease").click("Delete").click("Keep it");
    agent.call("read", json!({ "run": second["run"] }));
    library.click("Delete").click("Delete for good").shows("The run is deleted");
    library.until("document.querySelectorAll('.runs li').length === 2");
    agent.refused("read", json!({ "run": second["run"] }), "not_found");
}

#[test]
fn long_lists_are_paged_and_the_log_marks_and_filters_refusals() {
    let user = User::new();
    let browser = Browser::start(&user);
    let mut agent = user.personal_agent(&[]);
    agent.refused("read", json!({ "capture": "cap_absent" }), "not_found");
    for number in 0..30 {
        agent.call("register", json!({ "text": format!("Note {number}."), "run": "new" }));
    }
    for _ in 0..80 {
        agent.call("status", json!({}));
    }

    let library = browser.own("library.html");
    let has = |selector, count| {
        library.until(&format!("document.querySelectorAll('{selector}').length === {count}"))
    };
    has(".runs li", 25);
    library.click("Show older runs").no_longer_shows("Show older runs");
    has(".runs li", 30);

    library.click("Log");
    has(".log details", 100);
    has(".refused", 0);
    library
        .fill("Filter the log", "cap_absent")
        .shows("Refused: not found")
        .fill("Filter the log", " ");
    library
        .click("Show older lines")
        .shows("Refused: not found")
        .fill("Filter the log", "REGISTER mcp");
    has(".log details", 30);
    library.fill("Filter the log", "nowhere").shows("No match").fill("Filter the log", " ");
    library.click("Refusals only");
    has(".log details", 1);
    library.tab_to("Filter the log").press("Tab").press("Enter").shows("cap_absent");
}
