//! Acting in the person's own browser, without getting in their way.

use super::*;
use crate::browser::{Browser, Launch};

pub fn acting_at(site: &Site) -> User {
    let user = User::new();
    user.run(&["allow", &site.origin, "--access", "act"]).exits(0);
    user
}

#[test]
fn the_popup_shows_a_submission_and_attaches_a_file() {
    let site = Site::start();
    let user = acting_at(&site);
    let browser = Browser::start(&user);
    let mut agent = user.personal_agent(&["--access", "submit"]);
    site.page("/sent", "<title>Sent</title>");
    let form = submissions::FORM
        .replace("<button>", "<input type=file name=cv aria-label=Resume><button>");
    agent.call("open", json!({ "url": site.page("/", &form) }));

    std::fs::write(user.path("cv.txt"), "Vitae").unwrap();
    let popup = browser.own("popup.html");
    popup.click("Files it may upload");
    popup.choose_file(&user.path("cv.txt"));
    popup.shows("cv.txt");
    let upload = json!({ "ref": agent.control("Resume")["ref"], "attachment": "cv.txt" });
    agent.call("upload", upload.clone());
    agent.fill("To", "<b>ada@b.example").unwrap();
    agent.fill("Password", "hunter2").unwrap();

    // The flag asks for more than the person has allowed.
    let request = refusal(agent.click("Next"), "approval_required")["request"].take();
    popup
        .shows("Let an agent submit this?")
        .shows("click the button Next")
        .shows("<b>ada@b.example")
        .shows("cv.txt (5 bytes)");
    assert!(
        popup.text().contains(&format!("{}/sent", site.origin))
            && !popup.text().contains("hunter2")
    );
    popup.is_accessible();
    popup.click("Approve").shows("Approved, not used yet");

    let mut other = user.personal_agent(&["--access", "act"]);
    other.call("open", json!({ "url": site.page("/", &form) }));
    other.snapshot(json!({}));
    other.refused("click", agent.control("Next"), "unknown_ref");
    assert_eq!(site.hits("POST"), 0);
    assert_eq!(agent.click("Next").unwrap()["untrusted"]["title"], "Sent");
    assert_eq!(agent.call("receipt", json!({ "request": request }))["state"], "used");
    popup.click("Take back").no_longer_shows("cv.txt");
    agent.refused("upload", upload, "not_found");
}

#[test]
fn each_frame_has_its_own_access_and_no_click_leaves_the_list() {
    let (site, readable, other) = (Site::start(), Site::start(), Site::start());
    let user = acting_at(&site);
    user.run(&["allow", &readable.origin]).exits(0);
    let browser = Browser::start(&user);
    let front = browser.open(&site.page("/own", "<p>The person's page."));
    let mut agent = user.personal_agent(&["--access", "act"]);

    let ways = clicks::ways_out(&site, &other);
    agent.call("open", json!({ "url": ways }));
    for name in ["Link", "Window", "Tab", "Redirect"] {
        assert!(refusal(agent.click(name), "origin_not_allowed")["request"].is_string(), "{name}");
    }
    assert_eq!(other.hits("GET"), 0);
    // The agent's own tab shows the browser's error page for that address.
    let is_there = |target: &&Value| target["url"] == format!("{}/", other.origin);
    eventually("the new tabs have closed", || {
        (browser.targets().iter().filter(is_there).count() == 1).then_some(())
    });
    front.until("!document.hidden");

    let frames = [(&readable, "Readable"), (&other, "Private")].map(|(site, name)| {
        format!(
            "<iframe src={}></iframe>",
            site.page("/frame", &format!("<button>{name}</button>"))
        )
    });
    agent.call("open", json!({ "url": site.page("/", &frames.concat()) }));
    assert_eq!(lines(&agent.snapshot(json!({}))).len(), 1);
    assert!(
        string(&refusal(agent.click("Readable"), "access_denied")["message"])
            .contains(&readable.origin)
    );
}

#[test]
fn a_shared_tab_is_the_persons_between_calls() {
    let site = Site::start();
    let user = acting_at(&site);
    let browser = Browser::start(&user);
    let mut agent = user.personal_agent(&["--access", "act"]);
    agent.call("status", json!({}));
    let form = "<button onclick=\"document.title = confirm('Sure?')\">Ask</button><form method=post action=/sent><button>Post it</button></form>";
    site.page("/sent", "<p>Sent.");
    let tab = browser.open(&site.page("/", &(consent::overlaid(&["Reject all"]) + form)));
    tab.agent().call("capture", json!({}));
    let popup = browser.popup();
    popup.click("Capture this page").shows("Captured.").click("Share this tab").shows("Take back");
    popup.close();
    assert!(agent.sees().contains("We use cookies"));

    assert_eq!(agent.click("Ask").unwrap()["dialog"], "confirm");
    assert_eq!(agent.call("dialog", json!({ "accept": true }))["untrusted"]["title"], "true");
    tab.click("Post it").shows("Sent.");
    assert_eq!(site.hits("GET /chose"), 0);
}

#[test]
fn clicks_and_screenshots_keep_to_their_tab_while_the_person_switches() {
    let site = Site::start();
    let user = acting_at(&site);
    let browser = Launch { headed: true, ..Launch::default() }.start(&user).connected();
    let own = ["red", "blue"].map(|colour| {
        browser.open(&site.page(&format!("/{colour}"), &format!("<body bgcolor={colour}>")))
    });
    let mut agent = user.personal_agent(&["--access", "act"]);
    let counter = "<body bgcolor=lime><button style='all: unset' onclick='document.title -= -1'>Count</button>";
    agent.call("open", json!({ "url": site.page("/", counter) }));
    let screenshot = |agent: &mut Agent| {
        agent.call("capture", json!({ "parts": ["screenshot"] }))["artifacts"][0]["sha256"].take()
    };
    let undisturbed = screenshot(&mut agent);

    for count in 1..=3 {
        std::thread::scope(|scope| {
            let work = scope.spawn(|| {
                assert_eq!(screenshot(&mut agent), undisturbed);
                assert_eq!(agent.click("Count").unwrap()["untrusted"]["title"], count.to_string());
            });
            while !work.is_finished() {
                own.iter().for_each(|tab| tab.bring_to_front());
            }
        });
    }
    own[1].until("!document.hidden");
}
