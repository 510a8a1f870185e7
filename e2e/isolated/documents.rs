//! Whatever a server sends gives a capture or a clear refusal.

use base64::prelude::*;
use serde_json::json;

use crate::support::*;

const PIXEL: &str = "R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7";
const PDF: &str = "%PDF-1.1\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n\
    2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n\
    3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]>>endobj\ntrailer<</Root 1 0 R>>\n%%EOF";

#[test]
fn text_is_read_in_any_charset_and_format() {
    let (user, site) = (User::new(), Site::start());
    let utf16: Vec<_> = "\u{feff}<p>Größe".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let surrogates = r"<p id=p></p><script>p.textContent = p.title = document.title = 'half \ud83d a pair'</script>";
    let deep = "<body><script>let at = document.body; for (let i = 0; i < 400; i++) \
        at = at.appendChild(document.createElement('div')); at.append('Deep down.')</script>";
    let mut agent = user.isolated_agent(&[&site.origin]);
    for (reply, words) in [
        (Reply::new("text/html; charset=windows-1252", *b"<p>caf\xe9 \x805"), "café €5"),
        (Reply::new("text/html", *b"<meta charset=shift_jis><p>\x93\xfa\x96\x7b"), "日本"),
        (Reply::new("text/html; charset=koi8-r", *b"<p>\xcd\xc9\xd2"), "мир"),
        (Reply::new("text/html", utf16), "Größe"),
        // A window has a property for each of these names, in the probe's world too.
        (Reply::html("<p id=probe>Named.</p><iframe name=probe hidden></iframe>"), "Named."),
        (Reply::new("text/html; charset=utf-8", *b"<p>bad \xff\0 byte"), "bad \u{fffd} byte"),
        (Reply::html(surrogates), "half \u{fffd} a pair"),
        (Reply::html(deep), "Deep down."),
        (
            Reply::new("text/plain", "One <b>line</b>\n\n  indented"),
            "One <b>line</b>\n\n  indented",
        ),
        (Reply::new("application/json", r#"{"price": 12}"#), r#"{"price": 12}"#),
        (Reply::new("application/xml", "<feed><title>Tide tables</title></feed>"), "Tide tables"),
        (
            Reply::new(
                "application/xhtml+xml",
                "<html xmlns='http://www.w3.org/1999/xhtml'><body><p><![CDATA[Strict page]]></p></body></html>",
            ),
            "Strict page",
        ),
        (
            Reply::new(
                "image/svg+xml",
                "<svg xmlns='http://www.w3.org/2000/svg'><text y='20'>Drawn words</text></svg>",
            ),
            "Drawn words",
        ),
        (
            Reply::html("<p>No scripts<script>document.body.remove()</script>")
                .with("Content-Security-Policy", "sandbox; default-src 'none'"),
            "No scripts",
        ),
    ] {
        let capture = agent.call("capture", json!({ "url": site.reply("/", reply) }));
        assert!(text(&capture).contains(words), "{words}: {capture}");
        assert_eq!(capture["status"], "ok", "{capture}");
        agent.cite(&capture, words).unwrap();
    }
    let sealed = agent.call("seal", json!({}));
    user.run(&["verify", string(&sealed["bundle"]["path"])]).exits(0);
}

#[test]
fn what_has_no_text_is_captured_with_a_warning_or_refused() {
    let (user, site) = (User::new(), Site::start());
    let mut agent = user.isolated_agent(&[&site.origin]);
    for reply in [
        Reply::new("text/html", ""),
        Reply::html("<body><script>document.body.remove()</script>"),
        Reply::html("<script>document.documentElement.remove()</script>"),
        Reply::new("image/gif", BASE64_STANDARD.decode(PIXEL).unwrap()),
    ] {
        let capture = agent.call("capture", json!({ "url": site.reply("/", reply) }));
        assert_eq!((text(&capture), codes(&capture["warnings"])), ("", vec!["no_text"]));
    }

    let pdf = json!({ "url": site.reply("/a.pdf", Reply::new("application/pdf", PDF)) });
    let refusal = agent.refused("open", pdf, "unsupported_content");
    assert_eq!(refusal["untrusted"]["media_type"], "application/pdf");
    assert!(codes(&agent.call("capture", json!({}))["warnings"]).contains(&"no_text"));

    let attachment =
        Reply::html("<p>Saved").with("Content-Disposition", "attachment; filename=saved.bin");
    for (reply, code, cause) in [
        (Reply::new("application/zip", "PK\x03\x04"), "unsupported_content", "download"),
        (attachment, "unsupported_content", "download"),
        (Reply { status: 204, ..Reply::new("text/html", "") }, "navigation_failed", "204"),
        (Reply { status: 500, ..Reply::new("text/html", "") }, "navigation_failed", "500"),
        (Reply::redirect("/odd"), "navigation_failed", "REDIRECTS"),
    ] {
        let refusal = agent.refused("capture", json!({ "url": site.reply("/odd", reply) }), code);
        assert!(string(&refusal["message"]).contains(cause), "{refusal}");
        let capture = agent.call("capture", json!({ "url": site.page("/", "<p>Still works.") }));
        assert_eq!(text(&capture), "Still works.", "after {cause}");
    }
    let mut files = walkdir::WalkDir::new(user.path("")).into_iter().flatten();
    assert!(!files.any(|file| file.file_name() == "saved.bin"));
}

#[test]
fn a_page_that_starts_a_download_is_still_captured() {
    let (user, site) = (User::new(), Site::start());
    site.reply("/zip", Reply::new("application/zip", "PK\x03\x04"));
    site.reply("/empty", Reply { status: 204, ..Reply::new("text/html", "") });
    let mut agent = user.isolated_agent(&[&site.origin]);
    for start in [
        "<script>onload = () => location = '/zip'</script>",
        "<script>location = '/empty'</script>",
        "<meta http-equiv=refresh content='0; url=/zip'>",
    ] {
        let url = site.page("/", &format!("<p>Thank you.</p>{start}"));
        let capture = agent.call("capture", json!({ "url": url }));
        assert_eq!((text(&capture), &capture["status"]), ("Thank you.", &json!("ok")), "{start}");
    }
}
