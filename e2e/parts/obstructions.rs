//! Walls, and lists that are only partly there.

use super::*;

#[test]
fn a_wall_is_recorded_and_cannot_be_cited() {
    let (user, site, mut agent) = scene();
    let form = "<title>Sign in | Acme</title><label>Email <input></label><p><label>Password <input type=password></label>";
    let mut capture = Value::Null;
    for (status, page, kind) in [
        (200, form, "login_wall"),
        (200, "<h1>Dredging</h1><p>The board met.<p>Subscribe to continue reading.", "paywall"),
        (403, "<p>Verify you are human", "bot_check"),
        (200, "<h1>Are you 18 or older?</h1><button>Yes</button>", "age_gate"),
        (200, "<p>This content is not available in your region.", "region_gate"),
        (200, "<h1>Page not found</h1>", "error_page"),
        (503, "<p>Back soon", "error_page"),
    ] {
        let page = format!("{page}<p>Acme</p><meta property=og:title content=Acme>");
        let url = site.reply("/", Reply { status, ..Reply::html(&page) });
        capture = agent.call("capture", json!({ "url": url, "parts": ["text", "structured"] }));
        assert_eq!(capture["obstruction"], json!({ "kind": kind }), "{page}");
        assert_eq!(capture["status"], "ok_with_warnings");
        for from in [&capture, &capture["derived"][0]] {
            assert_eq!(agent.cite(from, "Acme").unwrap_err()["code"], "obstructed");
        }
    }
    let article = "<title>Why CAPTCHAs fail</title><a href=/login>Sign in</a><h1>Why CAPTCHAs fail</h1>\
        <p>A box that says “Verify you are human” stops few programs.";
    let article = agent.call("capture", json!({ "url": site.page("/", article) }));
    assert_eq!((&article["status"], &article["obstruction"]), (&json!("ok"), &Value::Null));
    agent.cite(&article, "stops few programs").unwrap();

    export(&user, &capture, "full");
    assert!(
        user.unzipped_text("full.zip", "*/capture.json").contains("\"obstruction\": \"paywall\"")
    );
    assert!(user.unzipped_text("full.zip", "*/report.html").contains("<dd>login wall</dd>"));
}

#[test]
fn a_list_that_is_partly_mounted_gives_a_warning() {
    let (_user, site, mut agent) = scene();
    let rows = |count: usize, attributes: &str| format!("<p {attributes}>Row</p>").repeat(count);
    let pane =
        |inside: String| format!("<div style='height: 300px; overflow: auto'>{inside}</div>");
    for (page, is_partial) in [
        (pane(format!("<div style='padding-bottom: 30000px'>{}</div>", rows(12, ""))), true),
        (format!("<div style='height: 50000px'>{}</div>", rows(30, "")), true),
        (format!("<div role=grid aria-rowcount=900>{}</div>", rows(12, "role=row")), true),
        (format!("<div role=list>{}</div>", rows(12, "aria-setsize=900")), true),
        (pane(rows(300, "")), false),
        (
            format!(
                "<div role=grid aria-rowcount=12>{}</div>",
                rows(12, "role=row aria-setsize=12")
            ),
            false,
        ),
    ] {
        let capture =
            agent.call("capture", json!({ "url": site.page("/", &page), "parts": ["text"] }));
        let expected = Vec::from_iter(is_partial.then_some("partial_list"));
        assert_eq!(codes(&capture["warnings"]), expected, "{page}");
    }
}
