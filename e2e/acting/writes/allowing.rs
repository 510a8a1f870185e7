//! One change is one question, and a kind of change can be none.

use super::*;

#[test]
fn a_button_that_only_edits_the_page_asks_nothing_and_the_rest_can_be_allowed_for_good() {
    let mut visit = Visit::writing("act", "needless-approvals.html");
    visit.agent.click("Remove").unwrap();
    assert!(!visit.agent.sees().contains("Cot"));
    for path in ["/api/pages/5/delete/", "/api/edit"] {
        visit.site.page(path, "<title>Next</title>");
    }
    for name in ["Delete", "Show preview"] {
        refusal(visit.agent.click(name), "approval_required");
        terminal::answer(&visit.user, "a");
        visit.agent.click(name).unwrap();
        visit.open_case("needless-approvals.html");
    }
    let Visit { site, user, .. } = &visit;
    user.run(&["allowances"])
        .says("always: GET")
        .says("/api/pages/*/delete/ \"Delete\"")
        .says("\"Show preview\"");

    let agent = &mut user.agent_that_may("act", &[&site.origin]);
    let form = "<form method=post action=/api/edit><button>Show preview</button><button>Publish</button></form>";
    let open = json!({ "url": site.page("/other", form) });
    agent.call("open", open.clone());
    refusal(agent.click("Publish"), "approval_required");
    assert_eq!(agent.click("Show preview").unwrap()["untrusted"]["writes"][0]["fate"], "allowed");
    user.run(&["allowances", "--remove", "2"]).exits(0);
    user.run(&["allowances", "--remove", "2"]).exits(2);
    agent.call("open", open);
    refusal(agent.click("Show preview"), "approval_required");
}

#[test]
fn an_autosave_is_allowed_for_one_session() {
    let Visit { agent, site, user } = &mut Visit::writing("act", "fetch-writes.html");
    refusal(agent.fill("Site title", "A"), "approval_required");
    terminal::answer(user, "s");
    agent.fill("Site title", "A").unwrap();
    assert_eq!(agent.fill("Site title", "Bc").unwrap()["writes"], json!({ "sent": 2, "held": 0 }));
    refusal(agent.click("Move down"), "approval_required");

    let other = &mut user.agent_that_may("act", &[&site.origin]);
    other.call("open", json!({ "url": format!("{}/fetch-writes.html", site.origin) }));
    refusal(other.fill("Site title", "D"), "approval_required");
}

#[test]
fn an_approval_covers_the_writes_that_it_sets_off() {
    let chain = "fetch('/upload', { method: 'POST' }).then(() => fetch('/attach', { method: 'POST' })).then(() => document.title = 'Done')";
    let mut visit = Visit::start("act", "<p>Start");
    for (round, html) in [
        format!("<button onclick=\"{chain}\">Save</button>"),
        format!(
            "<form method=post onsubmit=\"{chain}; return false\"><button>Save</button></form>"
        ),
    ]
    .iter()
    .enumerate()
    {
        visit.open(html);
        refusal(visit.agent.click("Save"), "approval_required");
        terminal::answer(&visit.user, "y");
        let result = visit.agent.click("Save").unwrap();
        assert_eq!(
            (&result["untrusted"]["title"], &result["writes"]["sent"]),
            (&json!("Done"), &json!(2)),
            "{html}"
        );
        assert_eq!(writes(&visit.site).len(), 2 * round + 2);
    }
}

#[test]
fn a_deletion_behind_a_dialog_asks_once_even_if_it_is_made_by_get() {
    let mut visit = Visit::start("act", "<p>Start");
    for (before, sending) in [
        "fetch('/gone', { method: 'DELETE' })",
        "fetch('/gone')",
        "location = '/gone'",
        "f.submit()",
    ]
    .iter()
    .enumerate()
    {
        visit.open(&format!("<form id=f method=post action=/gone></form><button onclick=\"if (confirm('Really?')) {sending}\">Delete</button>"));
        let gone =
            |site: &Site| site.requests().iter().filter(|head| head.contains(" /gone")).count();
        assert_eq!(visit.agent.click("Delete").unwrap()["dialog"], "confirm");
        visit.agent.refused("dialog", json!({ "accept": true }), "approval_required");
        assert_eq!(gone(&visit.site), before, "{sending}");
        terminal::answer(&visit.user, "y").says("Really?");
        visit.agent.call("dialog", json!({ "accept": true }));
        assert_eq!(gone(&visit.site), before + 1, "{sending}");
    }
}

#[test]
fn a_page_that_saves_by_the_clock_has_one_request_open() {
    let Visit { agent, site, user } = &mut Visit::start(
        "act",
        "<button onclick=\"for (let n = 1; n < 8; n++) setTimeout(() => fetch('/layout?' + n, { method: 'PUT', body: n }), 1000 + 600 * n)\">Bold</button>",
    );
    drop(agent.click("Bold"));
    let fates =
        |fate| user.log(&[]).iter().filter(|line| line["arguments"]["fate"] == fate).count();
    eventually("all are held", || (fates("held") == 7).then_some(()));
    assert_eq!(pending(agent).len(), 1);
    terminal::answer(user, "s");
    eventually("all arrive", || (writes(site).len() == 7).then_some(()));
    assert!(fates("allowed") > 0 && fates("lost") == 0);
}
