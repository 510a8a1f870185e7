//! The library as a place to work in without an agent: by keyboard, and as narrow as a phone.

use super::*;

const FARES: &str = "<title>Fares</title><p>The ferry costs 4 euros.</p><p>It was <s>9 euros</s> before.</p>FILLER\
    <table><tr><th>Route<th>Fare<tr><td>Southby<td>2 euros</table><p>Über den Fluss: the ferry costs 4 euros.</p>";

/// A browser with the library open, and an agent that has captured the fares.
fn scene() -> (Agent, Tab, Value, Browser, User) {
    let (user, site) = (User::new(), Site::start());
    let url = site.page("/", &FARES.replace("FILLER", &"<p>Nothing happens here.</p>".repeat(200)));
    user.run(&["allow", &site.origin]).exits(0);
    let browser = Browser::start(&user);
    let mut agent = user.personal_agent(&[]);
    let capture = agent.call("capture", json!({ "url": url }));
    let library = browser.own("library.html");
    library.resize(390, 800);
    (agent, library, capture, browser, user)
}

impl Tab {
    /// Works a control by keyboard alone.
    #[track_caller]
    fn work(&self, control: &str) -> &Self {
        self.shows(control).tab_to(control).press("Enter")
    }

    #[track_caller]
    fn type_into(&self, label: &str, text: &str) -> &Self {
        self.tab_to(label).call("Input.insertText", json!({ "text": text }));
        self
    }

    fn has_in_view(&self, selector: &str) {
        self.until(&format!("((box) => box.top >= 0 && box.bottom <= innerHeight)(document.querySelector('{selector}').getBoundingClientRect())"));
    }
}

#[test]
fn a_captures_text_is_read_and_cited_and_a_hit_opens_at_its_passage() {
    let (mut agent, library, capture, _browser, _user) = scene();
    library.work("Fares").shows("Nothing is cited, so the bundle would be empty");
    assert_eq!(library.eval("document.querySelector('#saving .primary').ariaDisabled"), "true");
    library.work("Read and cite its text").shows("Southby").is_accessible();
    assert_eq!(library.eval("document.querySelector('#text s').textContent"), "9 euros");
    library.eval("{ const words = document.querySelector('#text > p:last-child').firstChild; getSelection().setBaseAndExtent(words, 21, words, 38) }");
    library.until("quote.value === 'erry costs 4 euro'");
    let scrolled = library.eval("scrollY");
    library.fill("What it shows", "The fare is 4 euros.").press("Enter").shows("Cited.");
    assert_eq!(library.eval("scrollY"), scrolled);
    library.type_into("Quote", "It was 12 euros").press("Enter").shows("are not in the text");
    library.work("← Run").shows("2 of 2, as selected").shows("ferry costs 4 euros").is_accessible();
    library.work("See it in the text").has_in_view("#text > p:last-child mark");

    agent.call("seal", json!({ "run": capture["run"] }));
    library
        .work("Search")
        .type_into("Search captures", "southby")
        .work("Fares")
        .has_in_view("td mark");
    library
        .shows("goes into your own next run")
        .type_into("Quote", "2 euros")
        .press("Enter")
        .work("See its run");
    library.shows("1 claim from 1 capture · by you").shows("Row: Southby");
    library.eval("history.go(-2)");
    library.shows("its run").until("query.value === 'southby'");
}

#[test]
fn a_run_is_named_and_corrected_and_its_withdrawn_claims_only_counted() {
    let (mut agent, library, fares, _browser, user) = scene();
    let wrong = agent.call("register", json!({ "text": "A diagnosis of narcolepsy." }));
    agent.cite(&wrong, "narcolepsy").unwrap();
    let note = agent.call("register", json!({ "text": "The quetzal is late." }));
    agent.cite(&note, "The quetzal is late.").unwrap();
    agent.cite(&fares, "Southby").unwrap();
    library.work("Fares").work("Rename").type_into("Its name", "Harbour <b>tender").press("Enter");
    library.until("document.querySelector('h2').innerText === 'Harbour <b>tender'");
    user.run(&["runs"]).says("Harbour <b>tender");

    let remove = || {
        library
            .click_in(&format!("#{}", string(&wrong["capture"])), "Remove")
            .work("Remove for good")
    };
    library.shows("To remove it, first withdraw");
    for withdrawn in 1..=2 {
        library.work("Withdraw").shows("cannot be made to stand again").is_accessible();
        library
            .work("Withdraw for good")
            .until(&format!("document.querySelectorAll('.withdrawn').length === {withdrawn}"));
    }
    remove()
        .shows("The capture is removed")
        .shows("2 claims from 2 captures")
        .no_longer_shows("narcolepsy");
    assert!(!user.run(&["search", "narcolepsy"]).out.contains("diagnosis"));
    agent.call("register", json!({ "text": "One more." }));

    library.bring_to_front();
    library.eval("dispatchEvent(new Event('focus'))");
    library
        .shows("3 captures")
        .tab_to("Leave out what the withdrawn")
        .press("Space")
        .shows("1 withdrawn claim, which the bundle only counts");
    let path = library.work("Save").shows("Saved").eval("saved.textContent");
    let verdict = user.run(&["verify", string(&path), "--json"]).exits(0).json();
    assert_eq!(
        [&verdict["format"], &verdict["claims"]["withheld"], &verdict["captures"]["total"]],
        [2, 1, 3]
    );
    let content = user.unzipped_text(string(&path), "*");
    assert!(!content.contains("quetzal") && !content.contains("Harbour"));
}

#[test]
fn back_keeps_the_place_and_the_ticks_and_joining_and_deleting_know_of_copies() {
    let (mut agent, library, fares, _browser, user) = scene();
    agent.cite(&fares, "Southby").unwrap();
    let other = agent.call("register", json!({ "text": "Other.", "run": "new" }));
    user.run(&["runs", "join", string(&fares["run"]), string(&other["run"])]).exits(0);
    user.run(&["export", string(&fares["run"]), "-o", "kept.zip"]).exits(0);
    for number in 0..30 {
        agent.call("register", json!({ "text": format!("Note {number}."), "run": "new" }));
    }
    library.until("document.querySelectorAll('.runs li').length === 25");
    library
        .click("Show older runs")
        .click_in(".runs li:nth-child(31)", "Choose")
        .click_in(".runs li:nth-child(33)", "Choose");
    library.has_in_view("#joining");
    library.is_accessible();
    library.aim(".runs li:nth-child(33)", "Fares");
    let scrolled = library.eval("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(scrollY))))");
    library
        .click_in(".runs li:nth-child(33)", "Fares")
        .work("Delete")
        .shows("stay in these runs")
        .shows("kept.zip")
        .is_accessible();
    library.eval("history.back()");
    library.shows("2 ticked").until(&format!("scrollY === {scrolled}"));

    library
        .click("Join")
        .shows("1 claim from 2 captures")
        .work("Delete")
        .work("Delete for good")
        .shows("The run is deleted");
    library.click("Log").no_longer_shows("The run is deleted");
}

#[test]
fn the_public_key_and_the_verifier_are_at_hand_and_a_failed_timestamp_is_told() {
    let (mut agent, library, fares, _browser, user) = scene();
    library.work("Sharing").shows(user.run(&["key"]).out.trim()).is_accessible();
    let path = library
        .work("Save the verifier")
        .shows("Saved as")
        .eval("document.querySelector('#notice code').textContent");
    assert!(std::fs::read_to_string(string(&path)).unwrap().contains("Check a Waybill bundle"));

    agent.cite(&fares, "Southby").unwrap();
    user.configure(&format!("[time]\ntsa = '{}/absent'", Site::start().origin));
    library.work("Runs").work("Fares").work("Save").shows("has no timestamp");
    library
        .tab_to("Include whole pages")
        .press("Space")
        .work("Save as a web archive")
        .shows("ReplayWeb.page")
        .is_accessible();
}
