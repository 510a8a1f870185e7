//! Back, forward and reload.

use std::sync::atomic::{AtomicU32, Ordering};

use serde_json::json;

use crate::support::*;

#[test]
fn history_goes_back_and_forward_and_reloads() {
    let (user, site) = (User::new(), Site::start());
    let first = site.page("/first", "<p>First.");
    let visits = AtomicU32::new(1);
    let second = site.route("/second", move |_| {
        Reply::html(&format!("<p>Visit {}.", visits.fetch_add(1, Ordering::Relaxed)))
    });
    let part = format!("{second}#part");
    let mut agent = user.isolated_agent(&[&site.origin]);
    for (input, url, words) in [
        (json!({ "url": first }), &first, "First."),
        (json!({ "url": second }), &second, "Visit 1."),
        (json!({ "history": "back" }), &first, "First."),
        (json!({ "history": "forward" }), &second, "Visit 1."),
        (json!({ "history": "reload" }), &second, "Visit 2."),
        (json!({ "url": part }), &part, "Visit 2."),
        (json!({ "history": "back" }), &second, "Visit 2."),
        (json!({ "history": "forward" }), &part, "Visit 2."),
        (json!({ "url": part }), &part, "Visit "),
    ] {
        assert_eq!(agent.call("open", input.clone())["untrusted"]["url"], **url, "{input}");
        let capture = agent.call("capture", json!({}));
        assert!(text(&capture).starts_with(words), "{input}: {capture}");
    }
    agent.refused("open", json!({ "history": "forward" }), "navigation_failed");
}
