//! Shadow roots and frames are read in their places.

use serde_json::json;

use crate::support::*;

#[test]
fn shadow_roots_are_read_as_they_are_shown() {
    let (user, site) = (User::new(), Site::start());
    let url = site.page(
        "/",
        "<div><template shadowrootmode=open><p>Open root.</p></template></div>
        <div><template shadowrootmode=closed><slot name=a></slot><p>Closed root.</p><slot name=b>Fallback.</slot>
            <div><template shadowrootmode=closed>Nested root.</template></div></template>
          <p>Never slotted.</p><p slot=a>Slotted first.</p></div>
        <x-card></x-card>
        <script>customElements.define('x-card', class extends HTMLElement {
          constructor() { super(); this.attachShadow({ mode: 'closed' }).innerHTML = '<p>Made by script.' }
        })</script>",
    );
    let mut agent = user.isolated_agent(&[&site.origin]);
    let capture = agent.call("capture", json!({ "url": url }));
    assert_eq!(
        text(&capture),
        "Open root.\nSlotted first.\nClosed root.\nFallback.\nNested root.\nMade by script."
    );
    assert_eq!(agent.cite(&capture, "Never slotted.").unwrap_err()["code"], "quote_hidden");
    let html = agent.call("read", json!({ "artifact": "html" }));
    assert!(text(&html).contains("Nested root.") && !text(&html).contains("Never slotted."));
}

#[test]
fn frames_are_read_and_those_of_other_origins_carry_a_warning() {
    let (user, site, other, unnamed) = (User::new(), Site::start(), Site::start(), Site::start());
    // Another host is another site, which Chromium renders in a process of its own.
    let far = other.by_name();
    let own = site.page("/own", "<p>Own frame.");
    let deep = site.page("/deep", "<p>Own page in a foreign frame.");
    other.page("/outer", &format!("<p>Foreign frame.</p><iframe src={deep}></iframe>"));
    other.page("/unseen", "<p>Hidden frame.");
    other.page("/lazy", "<p>Lazy frame.");
    let url = site.page(
        "/",
        &format!(
            "<p>Before.</p><iframe src={own}></iframe><iframe src={far}/outer height=300></iframe>
            <iframe srcdoc='<p>Inline frame.'></iframe><iframe sandbox srcdoc='<p>Sandboxed frame.'></iframe>
            <iframe id=blank></iframe><script>blank.contentDocument.body.append('Written frame.')</script>
            <div><template shadowrootmode=closed><iframe srcdoc='<p>Frame in a root.'></iframe></template></div>
            <iframe src={far}/unseen style='display: none'></iframe><iframe src={far}/unseen width=1 height=1></iframe>
            <p style='margin-bottom: 9000px'>After.</p><iframe loading=lazy src={far}/lazy></iframe>"
        ),
    );
    let mut agent = user.isolated_agent(&[&site.origin, &far]);
    let capture = agent.call("capture", json!({ "url": url }));
    let foreign = &["third_party_frame"][..];
    let lines = [
        ("Before.", &[][..]),
        ("Own frame.", &[]),
        ("Foreign frame.", foreign),
        ("Own page in a foreign frame.", foreign),
        ("Inline frame.", &[]),
        ("Sandboxed frame.", foreign),
        ("Written frame.", &[]),
        ("Frame in a root.", &[]),
        ("After.", &[]),
        ("Lazy frame.", foreign),
    ];
    assert_eq!(text(&capture), lines.map(|(line, _)| line).join("\n"));
    assert_eq!(capture["warnings"], json!([]));
    for (line, warnings) in lines {
        assert_eq!(codes(&agent.cite(&capture, line).unwrap()["warnings"]), warnings, "{line}");
    }
    assert_eq!(agent.cite(&capture, "Hidden frame.").unwrap_err()["code"], "quote_hidden");

    let url = site.page("/", &format!("<p>Alone.</p><iframe src={}></iframe>", unnamed.origin));
    let capture = agent.call("capture", json!({ "url": url }));
    assert_eq!((text(&capture), codes(&capture["warnings"])), ("Alone.", vec!["frames_unread"]));

    let frameset = format!("<frameset cols=*,*><frame src={own}><frame src={far}/lazy></frameset>");
    let capture = agent.call("capture", json!({ "url": site.page("/", &frameset) }));
    assert_eq!(text(&capture), "Own frame.\nLazy frame.");
}
