//! Checking where the person is logged in.

use super::*;
use crate::browser::Browser;

/// Only a browser that has been to `/login` sees the timetable at `/members`.
fn signed_in() -> (Desk, Browser) {
    let desk = Desk::new(User::new());
    desk.site
        .reply("/login", Reply::redirect("/ferry").with("Set-Cookie", "member=1; Max-Age=3600"));
    desk.site.route("/members", |head| Reply {
        status: if head.contains("member=1") { 200 } else { 403 },
        ..Reply::html(FERRY)
    });
    desk.user.run(&["allow", &desk.site.origin]).exits(0);
    let browser = Browser::start(&desk.user);
    browser.open(&desk.written("U/login")).shows(CROSSING);
    (desk, browser)
}

#[test]
fn an_agents_answer_uses_no_login_but_its_own_captures_count() {
    let (desk, _browser) = signed_in();
    let mut agent = desk.user.personal_agent(&[]);
    let answer = json!({ "document": desk.written("The crossing takes 40 minutes (U/members).") });
    assert_eq!(verdicts(&agent.call("check", answer.clone())), ["source_unavailable"]);
    let is_as_member =
        |head: &String| head.starts_with("GET /members") && head.contains("member=1");
    assert!(!desk.site.requests().iter().any(is_as_member));

    agent.call("capture", json!({ "url": desk.written("U/members") }));
    assert_eq!(verdicts(&agent.call("check", answer)), ["supported"]);
    assert_eq!(each(&agent.call("recheck", json!({}))["claims"], "state"), ["unchanged"]);
}

#[test]
fn the_person_pastes_an_answer_and_may_lend_their_login() {
    let (desk, browser) = signed_in();
    let answer = desk.written(
        "The crossing takes 40 minutes (U/members). The lighthouse was built in 1871 (U/island).",
    );
    let library = browser.own("library.html#check");
    library.fill("Paste an answer", &answer).is_accessible();
    library
        .click_in("#checking", "Check")
        .shows("1 of 2 cited statements is supported")
        .shows("403");

    library.click_in("nav", "Check").fill("Paste an answer", &answer).click("Use my logins");
    library
        .shows("opened as you")
        .click_in("#checking", "Check")
        .shows("2 of 2 cited statements are supported");
    library.is_accessible();
    let path = library.click("Save").shows("Saved").eval("saved.textContent");
    let verdict = desk.user.run(&["verify", string(&path), "--json"]).exits(0).json();
    assert_eq!(
        (&verdict["answer"], &verdict["disclosure"]),
        (&json!({ "supported": 2 }), &json!("cited"))
    );
}
