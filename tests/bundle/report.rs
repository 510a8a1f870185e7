//! `report.html`.

use serde_json::json;

use crate::sample::*;
use crate::support::*;

#[test]
fn the_report_marks_each_quote_in_its_context_and_links_to_it() {
    let sample = Sample::new();
    let report = sample.unzip("full.zip").read("report.html");
    for expected in [
        "The board met in <mark>Zürich. Revenue reached $4.7 million</mark> last year.",
        "href=\"https://news.example/a#:~:text=Z%C3%BCrich.%20Revenue%20reached%20%244.7%20million\"",
        "<code>elided</code>",
        "<img src=\"data/captures/003-supplied/original.png\"",
        string(&sample.root),
    ] {
        assert!(report.contains(expected), "no {expected} in {report}");
    }
}

#[test]
fn cited_sentences_that_were_apart_do_not_read_as_neighbours() {
    let sample = Sample::new();
    sample.export_cited();
    let report = sample.unzip("cited.zip").read("report.html");
    assert!(report.contains("last year.  … Costs <mark>fell by 3%</mark>"), "{report}");
}

#[test]
fn text_from_a_page_or_an_agent_stays_text() {
    const MARKUP: &str = "</mark></pre><script>alert(1)</script><img src=x onerror=\"alert(2)\">";
    let user = User::new();
    let mut agent = user.isolated_agent(&[]);
    let page = json!({
        "text": format!("{MARKUP} Quoted {MARKUP} words. {MARKUP}"),
        "media_type": "text/html",
        "source_url": format!("https://a.example/?q='{MARKUP}#'{MARKUP}"),
    });
    let capture = agent.call("register", page)["capture"].take();
    let evidence = json!([{ "capture": capture, "quote": format!("Quoted {MARKUP} words") }]);
    let statement = format!("{MARKUP}\u{202e}\u{1b}");
    agent
        .call("claim", json!({ "statement": statement, "type": "<script>", "evidence": evidence }));
    let sealed = agent.call("seal", json!({}));
    let bundle = string(&sealed["bundle"]["path"]);

    let report = shell(&user, &format!("unzip -p '{bundle}' '*/report.html'")).exits(0).out;
    assert_eq!(report.matches("&lt;script&gt;alert(1)").count(), 4, "{report}");
    for live in ["<script", "<img", "onerror=\"", "\u{202e}", "\u{1b}"] {
        assert!(!report.contains(live), "{live} in {report}");
    }
    assert!(report.contains("Content-Security-Policy\" content=\"default-src 'none'"));
    let names = shell(&user, &format!("unzip -Z1 '{bundle}'")).exits(0).out;
    assert_eq!(names.lines().filter(|name| name.ends_with(".html")).count(), 2, "{names}");
    let view = shell(&user, &format!("unzip -p '{bundle}' '*/views/*.html'")).exits(0).out;
    assert!(
        view.contains("&lt;script&gt;") && !view.contains("<script") && !view.contains("<img"),
        "{view}"
    );
}
