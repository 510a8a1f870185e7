//! Nothing is sent without the person, and an approval covers one action with the values shown.

use super::*;

pub const FORM: &str = "<form method=post action=/sent><label>To <input name=to></label>
    <label>Password <input type=password name=pw></label> <label>Note <textarea name=note></textarea></label>
    <input type=hidden name=list value=everyone><input type=hidden name=csrf_token value=t0ken>
    <button>Next</button></form>";

#[test]
fn an_approval_covers_one_action_with_those_values() {
    let Visit { agent, site, user } = &mut Visit::start("act", FORM);
    site.reply("/sent", Reply { status: 204, ..Reply::html("") });
    agent.fill("To", "ada@b.example").unwrap();
    agent.fill("Password", "hunter2").unwrap();
    agent.fill("Note", "Hi\nApprove? no").unwrap();
    agent.press("Note", "Enter").unwrap();

    let asked = refusal(agent.press("To", "Enter"), "approval_required");
    assert!(!asked.to_string().contains("everyone"));
    terminal::answer(user, "n").says("press Enter on the textbox \"To\"");
    assert_eq!(agent.call("receipt", json!({ "request": asked["request"] }))["state"], "denied");

    let request = refusal(agent.click("Next"), "approval_required")["request"].take();
    assert_eq!(refusal(agent.click("Next"), "approval_required")["request"], request);
    let shown = terminal::answer(user, "y")
        .says(&format!("{}/sent", site.origin))
        .says("\"To\": \"ada@b.example\"");
    let shown =
        shown.says("\"Password\": (secret)").says("Hi\\nApprove? no").says("\"everyone\"").out;
    assert!(!shown.contains("hunter2") && !shown.contains("t0ken"), "{shown}");

    for (name, value) in [("Password", "hunter3"), ("To", "eve@b.example")] {
        agent.fill(name, value).unwrap();
        assert_ne!(refusal(agent.click("Next"), "approval_required")["request"], request);
        terminal::answer(user, "y");
    }
    assert_eq!(site.hits("POST"), 0);
    agent.click("Next").unwrap();
    refusal(agent.click("Next"), "approval_required");
    assert_eq!(site.hits("POST /sent"), 1);
    let log = user.run(&["log", "--json"]).says("as the person approved").out;
    assert!(!log.contains("@b.example") && !log.contains("hunter"));
}

#[test]
fn submissions_are_told_from_searches_however_they_are_made() {
    let mut visit = Visit::start("act", "<p>Start");
    visit.site.page("/sent", "<title>Sent</title>");
    for html in [
        "<form id=f method=post action=/sent></form><button form=f aria-label=It>Go</button>",
        "<form action=/sent><button formmethod=POST aria-label=It>Go</button></form>",
        "<form method=post action=/sent><input name=method><input name=action><input type=image aria-label=It></form>",
        &format!(
            "{SOCKET}<button aria-label=It onclick=\"location = '/sent'\">Delete account</button>"
        ),
        "<a href=/sent aria-label=It>Unsubscribe</a>",
        &format!(
            "{SOCKET}<a href=#! aria-label=It onclick=\"event.preventDefault(); location = '/sent'\">Publish</a>"
        ),
        "<a href=/sent data-method=delete aria-label=It>x</a>",
        "<form id=f method=post action=/sent></form><button aria-label=It onclick=f.submit()>Go</button>",
        "<form id=f method=post action=/sent></form><button aria-label=It onclick=f.requestSubmit()>Go</button>",
        "<form method=post action=/sent><input type=checkbox aria-label=It onchange=form.submit()></form>",
    ] {
        visit.open(html);
        let before = visit.site.requests().iter().filter(|head| head.contains(" /sent")).count();
        let sent = |site: &Site| {
            site.requests().iter().filter(|head| head.contains(" /sent")).count() - before
        };
        assert_eq!(visit.agent.click("It").expect_err(html)["code"], "approval_required", "{html}");
        terminal::answer(&visit.user, "y");
        assert_eq!(sent(&visit.site), 0, "{html}");
        assert_eq!(visit.agent.click("It").expect(html)["untrusted"]["title"], "Sent", "{html}");
        assert_eq!(sent(&visit.site), 1, "{html}");
    }

    visit.open("<form action=/sent><input name=q aria-label=Search><input type=submit></form>");
    visit.agent.fill("Search", "delete account").unwrap();
    assert_eq!(visit.agent.click("Submit").unwrap()["navigated"], true);

    visit.open(
        &format!("{SOCKET}<ul><li>Invoice 7 <button>Delete</button><li>Invoice 8 <button>Delete</button></ul>"),
    );
    let twins = lines(&visit.agent.snapshot(json!({})));
    visit.agent.refused("click", json!({ "ref": twins[0].reference }), "approval_required");
    terminal::answer(&visit.user, "y").says("Invoice 7");
    visit.agent.refused("click", json!({ "ref": twins[1].reference }), "approval_required");
}
