//! What must not leave the person's browser unnoticed: their cookies, and secrets in a bundle.

use super::*;

#[test]
fn the_review_shows_the_secrets_that_would_leave_and_the_agent_is_not_told() {
    let (user, bank, browser) = allowed_bank();
    let mut agent = user.personal_agent(&[]);
    let html = "<title>Keys</title><p>The plan renews in May.<p>Access key AKIAIOSFODNN7EXAMPLE";
    let capture = agent.call("capture", json!({ "url": bank.page("/keys", html) }));
    agent.cite(&capture, "renews in May").unwrap();
    let bundle = json!({ "run": capture["run"], "disclose": "full", "recipient": "auditor" });
    let asked = ask(&mut agent, json!({ "purpose": "For the audit", "bundle": bundle }));

    let (popup, _) = review(&browser, &asked);
    popup.resize(390, 800);
    popup.shows("2 possible secrets").shows("AWS access key").shows("in page.html").is_accessible();
    for told in [agent.call("status", json!({})), agent.call("receipt", asked.clone())] {
        assert!(!told.to_string().contains("AWS"), "{told}");
    }
    popup.click("Give only the cited").no_longer_shows("AWS access key").shows("found no secrets");
}

#[test]
fn a_fetch_carries_none_of_the_persons_cookies() {
    let (user, bank, _browser) = allowed_bank();
    let mut agent = user.personal_agent(&[]);
    let url = bank.route("/who", |head| {
        let name = if head.to_lowercase().contains("cookie:") { "Member" } else { "Stranger" };
        Reply::html(name).with("Set-Cookie", "member=1")
    });
    agent.call("open", json!({ "url": url }));
    assert_eq!(text(&agent.call("capture", json!({ "url": url }))), "Member");
    let fetch = json!({ "url": url, "via": "fetch", "reuse": true });
    assert_eq!(text(&agent.call("capture", fetch)), "Stranger");

    let other = Site::start();
    let away = bank.reply("/away", Reply::redirect(&other.origin));
    let refusal =
        agent.refused("capture", json!({ "url": away, "via": "fetch" }), "origin_not_allowed");
    assert!(refusal["request"].is_string() && other.requests().is_empty());
}
