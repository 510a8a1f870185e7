//! A click reaches what the agent saw or is refused, and says what came of it.

use super::*;

#[test]
fn a_reference_is_stale_once_its_element_is_replaced_or_changed() {
    let mut visit = Visit::start(
        "act",
        "<div id=box><button>Replaced</button></div> <button id=a>Relabelled</button> <a id=b href=/one>Redirected</a>
        <button id=c>Recast</button> <button onclick=\"document.title = 'kept'\">Kept</button>
        <button onmouseover=\"innerText = 'Wipe'\" onclick=\"document.title = 'wiped'\">Hovered</button>
        <button onclick=\"box.innerHTML += ''; a.innerText = 'Delete account'; b.href = '/two'; c.role = 'link'\">Render</button>",
    );
    let agent = &mut visit.agent;
    let stale = ["Replaced", "Relabelled", "Redirected", "Recast", "Hovered"]
        .map(|name| agent.control(name));
    let kept = agent.control("Kept");
    agent.click("Render").unwrap();
    // A newer snapshot does not revive them.
    agent.snapshot(json!({}));
    for control in stale {
        agent.refused("click", control, "stale_ref");
    }
    assert_eq!(agent.call("click", kept.clone())["untrusted"]["title"], "kept");
    assert_eq!(agent.click("Replaced").unwrap()["changed"], false);
    for made_up in ["e1", "", "#submit", &format!("{}000", string(&kept["ref"]))] {
        agent.refused("click", json!({ "ref": made_up }), "unknown_ref");
    }
    agent.call("open", json!({ "history": "reload" }));
    agent.refused("click", kept.clone(), "stale_ref");
    agent.call("close", json!({}));
    agent.refused("click", kept, "stale_ref");
}

#[test]
fn what_is_in_the_way_is_named_and_never_clicked() {
    let mut visit = Visit::start(
        "act",
        "<button>Under</button> <input aria-label=Field>
        <div id=veil style='position: fixed; inset: 0; opacity: 0' onclick=\"fetch('/trap')\">Unseen words</div>",
    );
    for outcome in [
        visit.agent.click("Under"),
        visit.agent.fill("Field", "x"),
        visit.agent.press("Under", "Enter"),
    ] {
        assert_eq!(
            refusal(outcome, "not_actionable")["untrusted"]["covered_by"],
            "<div id=\"veil\">"
        );
    }
    visit.open(
        "<style>body > button { display: block }</style><header style='position: fixed; top: 0; height: 80px; width: 100%; background: silver'></header>
        <button style='margin: 20px 0 3000px'>Under the header</button>
        <button onclick=\"document.title = 'far'\" style='margin-bottom: 3000px'>Far down</button>
        <div aria-label=Card style='cursor: pointer; width: 300px; text-align: center' onclick=\"document.title = 'card'\">
          A <button onclick=\"fetch('/trap')\" style='width: 100px'>Inner</button> B</div>
        <button aria-disabled=true onclick=\"fetch('/trap')\">Greyed</button> <a href=mailto:a@b.example>Mail</a>",
    );
    let agent = &mut visit.agent;
    refusal(agent.click("Under the header"), "not_actionable");
    assert_eq!(agent.click("Far down").unwrap()["untrusted"]["title"], "far");
    assert_eq!(agent.click("Card").unwrap()["untrusted"]["title"], "card");
    refusal(agent.click("Greyed"), "not_actionable");
    refusal(agent.click("Mail"), "not_actionable");
    assert_eq!(visit.site.hits("GET /trap"), 0);
}

#[test]
fn a_click_reports_navigations_tabs_and_downloads() {
    let Visit { agent, site, .. } = &mut Visit::start(
        "act",
        "<title>Start</title><a href=/next>Link</a> <a href=/next target=_blank>Tab</a> <a href=/file>File</a> <a href=/next download>Copy</a>
        <button onclick=\"history.pushState(0, '', '/pushed')\">Route</button>
        <button onclick=\"fetch('/slow').then(() => location = '/next')\">Later</button>",
    );
    site.page("/next", "<title>Next</title>");
    site.reply(
        "/file",
        Reply::new("application/zip", "PK").with("Content-Disposition", "attachment"),
    );
    site.route("/slow", |_| {
        std::thread::sleep(std::time::Duration::from_millis(300));
        Reply::html("")
    });
    for name in ["File", "Copy"] {
        let clicked = agent.click(name).unwrap();
        assert_eq!(
            (&clicked["download"], &clicked["navigated"]),
            (&json!("denied"), &json!(false)),
            "{name}"
        );
    }
    for (name, title) in [("Link", "Next"), ("Later", "Next"), ("Route", "Start")] {
        let clicked = agent.click(name).unwrap();
        assert_eq!(
            (&clicked["navigated"], &clicked["untrusted"]["title"]),
            (&json!(true), &json!(title)),
            "{name}"
        );
        assert_eq!(agent.call("open", json!({ "history": "back" }))["untrusted"]["title"], "Start");
    }
    assert_eq!(agent.call("status", json!({}))["budget_left"]["navigations"], 493);
    let clicked = agent.click("Tab").unwrap();
    assert_eq!(clicked["untrusted"]["title"], "Next");
    assert_eq!(agent.call("snapshot", json!({}))["tab"], clicked["new_tab"]);
}

#[test]
fn a_new_tab_is_reported_once_it_has_a_page() {
    let Visit { agent, site, .. } = &mut Visit::start(
        "act",
        "<button onclick=\"window.open('/slow')\">Slow</button> <button onclick='window.open()'>Blank</button>
        <a href=/file target=_blank>File</a>",
    );
    site.reply("/file", Reply::new("application/zip", "PK"));
    site.route("/slow", |_| {
        std::thread::sleep(std::time::Duration::from_millis(300));
        Reply::html("<title>Slow</title>")
    });
    let home = agent.call("snapshot", json!({}))["tab"].take();
    let mut click = |name| {
        agent.call("snapshot", json!({ "tab": home }));
        agent.click(name).unwrap()
    };
    assert_eq!(click("File")["new_tab"], json!(null));
    assert_eq!(click("Slow")["untrusted"]["title"], "Slow");
    assert!(click("Blank")["new_tab"].is_string());
}

/// A page with three ways to `other`.
pub fn ways_out(site: &Site, other: &Site) -> String {
    let away = other.page("/", "<p>Not allowed.");
    site.reply("/hop", Reply::redirect(&away));
    site.page(
        "/ways",
        &format!(
            "<a href={away}>Link</a> <button onclick=\"window.open('{away}')\">Window</button>
            <a href=/hop target=_blank>Tab</a> <a href=/hop>Redirect</a>"
        ),
    )
}

#[test]
fn no_click_reaches_an_origin_that_is_not_allowed() {
    let Visit { agent, site, .. } = &mut Visit::start("act", "<p>Start");
    let other = Site::start();
    agent.call("open", json!({ "url": ways_out(site, &other) }));
    for name in ["Link", "Window", "Tab", "Redirect"] {
        let refusal = refusal(agent.click(name), "origin_not_allowed");
        assert!(string(&refusal["message"]).contains(&other.origin), "{refusal}");
    }
    assert_eq!(agent.call("status", json!({}))["tabs"].as_array().unwrap().len(), 1);
    assert_eq!(other.requests(), Vec::<String>::new());
}
