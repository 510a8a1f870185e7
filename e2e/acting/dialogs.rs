//! An open dialog freezes nothing.

use super::*;

#[test]
fn a_dialog_is_reported_and_answered() {
    let Visit { agent, site, user } = &mut Visit::start(
        "act",
        "<button onclick=\"out.innerText = 'Named ' + prompt('Who?')\">Ask</button> <p id=out></p>
        <button onclick=\"alert('One'); alert('Two')\">Twice</button>
        <button onclick=\"if (confirm('Delete this file?')) fetch('/deleted')\">X</button>
        <button onclick=\"setInterval(async () => {
            if ((await fetch('/cue')).ok && !window.asked) { asked = true; out.innerText = 'Chose ' + confirm('Stay?') }
          }, 500)\">Timer</button>",
    );
    agent.refused("dialog", json!({ "accept": true }), "not_found");
    let asked = agent.click("Ask").unwrap();
    assert_eq!(
        (&asked["dialog"], &asked["untrusted"]["message"]),
        (&json!("prompt"), &json!("Who?"))
    );
    agent.call("dialog", json!({ "accept": true, "text": "Ada" }));
    assert!(agent.sees().contains("Named Ada"));

    agent.click("Twice").unwrap();
    assert_eq!(agent.call("dialog", json!({ "accept": true }))["untrusted"]["message"], "Two");
    assert_eq!(agent.call("dialog", json!({ "accept": false })).get("dialog"), None);

    agent.click("X").unwrap();
    agent.refused("dialog", json!({ "accept": true }), "approval_required");
    terminal::answer(user, "y").says("Delete this file?");
    assert_eq!(site.hits("GET /deleted"), 0);
    agent.call("dialog", json!({ "accept": true }));
    eventually("it is deleted", || (site.hits("GET /deleted") == 1).then_some(()));

    let ask = agent.control("Ask");
    agent.click("Timer").unwrap();
    site.page("/cue", "");
    let open = eventually("the timer has fired", || agent.try_call("snapshot", json!({})).err());
    assert_eq!(
        (&open["code"], &open["untrusted"]["message"]),
        (&json!("dialog_open"), &json!("Stay?"))
    );
    agent.refused("click", ask, "dialog_open");
    agent.refused("capture", json!({}), "dialog_open");
    agent.call("dialog", json!({ "accept": false }));
    assert!(agent.sees().contains("Chose false"));

    agent.click("Ask").unwrap();
    let left = agent.call("open", json!({ "url": site.page("/next", "<title>Next</title>") }));
    assert_eq!(left["untrusted"]["title"], "Next");
}

#[test]
fn a_dialog_that_opens_before_any_input_is_answered_and_lets_no_write_out() {
    let Visit { agent, site, .. } = &mut Visit::start("act", "");
    let html = "<button onclick=\"fetch('/later', { method: 'POST' })\">Go</button>
        <script>onload = () => setTimeout(() => { alert('Hello'); fetch('/at-once', { method: 'POST' }) })</script>";
    let _ = agent.try_call("open", json!({ "url": site.page("/", html) }));
    eventually("it is open", || agent.try_call("snapshot", json!({})).err());
    // That depends on whether holding was ready in time.
    match agent.try_call("dialog", json!({ "accept": true })) {
        Ok(answered) => assert_eq!(codes(&answered["warnings"]), ["write_not_sent"]),
        Err(refusal) => assert_eq!(refusal["code"], "approval_required"),
    }
    refusal(agent.click("Go"), "approval_required");
    assert_eq!(site.hits("POST"), 0);
}
