//! Where a browser and the other ways to get a page meet.

use serde_json::json;

use crate::support::*;

#[test]
fn auto_takes_a_browser_only_for_a_page_that_needs_one() {
    let (user, site) = (User::new(), Site::start());
    let mut agent = user.isolated_agent(&[&site.origin]);
    let plain = site.page("/plain", "<p>Served whole.");
    let shell = site
        .page("/app", "<p id=a>Loading</p><script>a.textContent = 'Drawn by a script.'</script>");
    let choosy = site.route("/choosy", |head| {
        let status = if head.contains("waybill/") { 403 } else { 200 };
        Reply { status, ..Reply::html("<p>For browsers.") }
    });
    site.reply("/linked.css", Reply::new("text/css", "b { display: none }"));
    let linked =
        site.page("/linked", "<link rel=stylesheet href=linked.css><p>It is <b>not </b>open.");
    for (url, source, words) in [
        (&plain, "http_fetch", "Served whole."),
        (&linked, "isolated_browser", "It is open."),
        (&shell, "isolated_browser", "Drawn by a script."),
        (&choosy, "isolated_browser", "For browsers."),
    ] {
        let capture = agent.call("capture", json!({ "url": url, "via": "auto" }));
        assert_eq!([string(&capture["source"]), text(&capture)], [source, words]);
    }
    let pictured =
        agent.call("capture", json!({ "url": plain, "via": "auto", "parts": ["screenshot"] }));
    assert_eq!(pictured["source"], "isolated_browser");

    let reused = agent.call("capture", json!({ "url": shell, "reuse": true }));
    assert_eq!(
        [string(&reused["basis"]), text(&reused)],
        ["earlier_capture", "Drawn by a script."]
    );
    // The only browser's capture of this page has no text.
    assert!(agent.call("capture", json!({ "url": plain, "reuse": true }))["reused"].is_null());
    let sealed = agent.call("seal", json!({}));
    user.run(&["verify", string(&sealed["bundle"]["path"])]).exits(0);
}

#[test]
fn a_browser_asks_the_archive_about_a_dead_page_but_not_a_wall() {
    let (user, site, dead) = (User::new(), Site::start(), "http://gone.invalid/");
    let archive = archive(&user, dead);
    let mut agent = user.isolated_agent(&[dead, &site.origin, &archive.origin]);

    for status in [401, 403] {
        let wall =
            site.reply(&format!("/{status}"), Reply { status, ..Reply::new("text/html", "") });
        let _ = agent.try_call("capture", json!({ "url": wall, "wayback": true }));
        assert!(site.hits(&format!("GET /{status} ")) > 0);
    }
    assert!(archive.requests().is_empty());
    assert_eq!(
        text(&agent.call("capture", json!({ "url": dead, "wayback": true }))),
        "It cost $5."
    );
}
