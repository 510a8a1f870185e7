//! Redirects, statuses and tabs.

use std::thread::sleep;
use std::time::Duration;

use serde_json::json;

use crate::support::*;

#[test]
fn the_final_url_and_its_status_are_recorded() {
    let (user, site) = (User::new(), Site::start());
    let end = site.page("/end", "<title>The end</title><p>Arrived.");
    site.reply("/middle", Reply::redirect("/end?from=middle"));
    let mut agent = user.isolated_agent(&[&site.origin]);
    for start in [
        Reply::redirect("/middle"),
        Reply::html("<meta http-equiv=refresh content='0; url=/middle'>"),
    ] {
        let capture = agent.call("capture", json!({ "url": site.reply("/", start) }));
        let page =
            json!({ "url": format!("{end}?from=middle"), "title": "The end", "text": "Arrived." });
        assert_eq!((&capture["untrusted"], &capture["http_status"]), (&page, &json!(200)));
    }

    let sorry = |status| Reply { status, ..Reply::html("<p>Sorry.") };
    for status in [404, 503] {
        let capture = agent.call("capture", json!({ "url": site.reply("/", sorry(status)) }));
        assert_eq!((text(&capture), &capture["http_status"]), ("Sorry.", &json!(status)));
        assert_eq!(codes(&capture["warnings"]), ["http_error"]);
    }
    let login = site.reply("/", sorry(401).with("WWW-Authenticate", "Basic realm=staff"));
    let refusal = agent.refused("open", json!({ "url": login }), "navigation_failed");
    assert!(string(&refusal["message"]).contains("HTTP status 401"), "{refusal}");
}

#[test]
fn each_tab_keeps_its_page_until_it_is_closed() {
    let (user, site) = (User::new(), Site::start());
    let mut agent = user.isolated_agent(&[&site.origin]);
    agent.refused("capture", json!({}), "not_found");
    let one = agent.call("open", json!({ "url": site.page("/1", "<p>One.") }))["tab"].take();
    let two = agent.call("open", json!({ "url": site.page("/2", "<p>Two."), "tab": "new" }))["tab"]
        .take();
    assert_eq!(agent.call("status", json!({}))["tabs"].as_array().unwrap().len(), 2);
    assert_eq!(text(&agent.call("capture", json!({}))), "Two.");

    let behind = agent.call("capture", json!({ "tab": one }));
    assert_eq!((text(&behind), &behind["status"]), ("One.", &json!("ok")));
    assert_eq!(agent.call("close", json!({}))["closed"], one);
    agent.refused("capture", json!({ "tab": one }), "not_found");
    assert_eq!(text(&agent.call("capture", json!({}))), "Two.");

    agent.call("close", json!({ "tab": two }));
    assert_eq!(
        text(&agent.call("capture", json!({ "url": site.page("/3", "<p>Three.") }))),
        "Three."
    );
}

#[test]
fn a_page_that_the_tab_was_already_going_to_is_not_taken_for_the_one_that_is_opened() {
    let (user, site) = (User::new(), Site::start());
    let mut agent = user.isolated_agent(&[&site.origin]);
    let wanted = site.route("/wanted", |_| {
        sleep(Duration::from_millis(200));
        Reply::html("<title>Wanted</title><p>Wanted")
    });
    // At one of these delays the earlier page is already being put on view, and cannot be called off.
    for delay in (0..36).step_by(3) {
        let (tell, asked) = std::sync::mpsc::channel();
        site.route("/earlier", move |_| {
            let _ = tell.send(());
            sleep(Duration::from_millis(delay));
            Reply::html("<title>Earlier</title><p>Earlier")
        });
        let leaving = "<p>Leaving<script>setTimeout(() => location = '/earlier', 400)</script>";
        agent.call("open", json!({ "url": site.page("/", leaving) }));
        asked.recv_timeout(PATIENCE).unwrap();
        assert_eq!(agent.call("open", json!({ "url": wanted }))["untrusted"]["title"], "Wanted");
    }
}
