//! Answering a request, with real clicks.

use super::*;
use crate::browser::Launch;

/// An agent asks for the bank, which is not allowed. Returns the request.
fn ask(agent: &mut impl Tools, bank: &Site) -> Value {
    agent.refused("capture", statement(bank), "origin_not_allowed")["request"].take()
}

fn state(agent: &mut impl Tools, request: &Value) -> Value {
    agent.call("receipt", json!({ "request": request }))["state"].take()
}

/// Returns once the popup has dealt with everything before, and the host with what it sent.
fn settle(popup: &Tab) {
    popup.eval("askWorker(JSON.stringify({ Act: { action: 'dismiss_evictions' } }))");
}

#[test]
fn approve_in_a_real_window_allows_the_origin_for_that_session_alone() {
    let (user, bank) = (User::new(), bank());
    let browser = Launch { headed: true, ..Launch::default() }.start(&user).connected();
    sign_in(&browser, &bank);
    let mut agent = user.personal_agent(&["--workspace", "taxes"]);
    ask(&mut agent, &bank);

    let window = browser.request_window();
    window.shows(&bank.origin).shows("An MCP agent in").shows("taxes").shows("then it is denied");
    window.click("Approve");
    eventually("the window has closed itself", || {
        (!browser.has_tab_at(&browser.url_of("popup.html?window"))).then_some(())
    });
    assert!(text(&agent.call("capture", statement(&bank))).contains(BALANCE));
    ask(&mut user.personal_agent(&["--workspace", "taxes"]), &bank);
}

#[test]
fn always_puts_the_origin_on_the_standing_list() {
    let (user, bank) = (User::new(), bank());
    let browser = Browser::start(&user);
    ask(&mut browser.desk(), &bank);

    let popup = browser.own("popup.html");
    popup.shows("The agent on the desk").click("Always allow").click("Approve");
    popup.no_longer_shows("Let an agent read").click("Allowed sites").shows(&bank.origin);
    user.personal_agent(&[]).call("capture", statement(&bank));
}

#[test]
fn deny_leaves_the_site_untouched() {
    let (user, bank) = (User::new(), bank());
    let browser = Browser::start(&user);
    let mut agent = user.personal_agent(&[]);
    let request = ask(&mut agent, &bank);

    browser.request_window();
    browser.popup().click("Deny").no_longer_shows("Let an agent read");
    assert_eq!(state(&mut agent, &request), "denied");
    agent.refused("capture", statement(&bank), "origin_not_allowed");
    assert_eq!(bank.requests(), Vec::<String>::new());
}

#[test]
fn a_request_cannot_catch_a_click() {
    let (user, first, second) = (User::new(), bank(), bank());
    let browser = Browser::start(&user);
    let (mut agent, mut other) = (user.personal_agent(&[]), user.personal_agent(&[]));
    let popup = browser.own("popup.html");
    // Notes when each Approve button appears and whenever it is enabled or disabled.
    popup.eval(
        "globalThis.changes = [];
        new MutationObserver(() => document.querySelectorAll('.request .primary').forEach((button) => {
            const request = button.closest('.request').id, { disabled } = button;
            if (changes.findLast((change) => change.request === request)?.disabled !== disabled) {
                changes.push({ request, disabled, at: performance.now() });
            }
        })).observe(document.body, { subtree: true, childList: true, attributes: true })",
    );
    let request = ask(&mut agent, &first);
    browser.request_window();
    popup.bring_to_front();
    let approve = popup.aim(".request", "Approve");
    assert_eq!(
        popup.eval("[changes[0].disabled, changes[1].at - changes[0].at > 500]"),
        json!([true, true])
    );

    // A script's click is not the person's.
    popup.press("Tab").aim(".request", "Approve");
    popup.eval("aimed.click()");
    settle(&popup);
    assert_eq!(state(&mut agent, &request), "pending");

    // The first request goes while the button is down, and the second slides under the pointer.
    let later = ask(&mut other, &second);
    popup.shows(&second.origin).aim(".request + .request", "Approve");
    popup.mouse("mousePressed", approve);
    let deny = json!({ "Act": { "deny": { "request": request } } });
    popup.eval(&format!("changes.length = 0; askWorker(JSON.stringify({deny}))"));
    popup.no_longer_shows(&first.origin);
    let slid = popup.aim(".request", "Approve");
    assert_eq!((slid.x, slid.y), (approve.x, approve.y));
    assert_eq!(
        popup.eval(&format!("changes.some((one) => one.request === {later} && one.disabled)")),
        true
    );
    popup.mouse("mouseReleased", approve);

    // A press that began on the button before it was armed does not count once it is.
    popup.mouse("mousePressed", approve);
    popup.eval("dispatchEvent(new Event('visibilitychange'))");
    popup.aim(".request", "Approve");
    popup.mouse("mouseReleased", approve);
    settle(&popup);
    assert_eq!(state(&mut other, &later), "pending");

    popup.click("Approve").no_longer_shows("Let an agent read");
    other.call("capture", statement(&second));
}
