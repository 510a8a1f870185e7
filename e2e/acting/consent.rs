//! Consent overlays are refused, never accepted, and the capture says so.

use super::*;

/// An article under an overlay with these choices. Each tells the server, and closes the overlay.
pub fn overlaid(choices: &[&str]) -> String {
    let buttons: String =
        choices.iter().map(|choice| format!("<button>{choice}</button>")).collect();
    format!(
        "<p>The article.</p><button onclick=\"fetch('/chose/wrong')\">Decline</button>
        <div style='position: fixed; inset: auto 0 0; background: white'
          onclick=\"fetch('/chose/' + event.target.innerText.split(' ')[0]); this.remove()\">We use cookies on this site. {buttons}</div>"
    )
}

#[test]
fn the_most_private_choice_is_taken_and_recorded() {
    let (user, site, other) = (User::new(), Site::start(), Site::start());
    let far = other.by_name();
    let mut agent = user.isolated_agent(&[&site.origin, &far]);
    let mut capture = |html: &str| agent.call("capture", json!({ "url": site.page("/", html) }));

    for (choices, taken) in [
        (&["Accept all", "Only necessary", "Reject all"][..], "Reject"),
        (&["Alle akzeptieren", "Nur notwendige"], "Nur"),
    ] {
        let captured = capture(&overlaid(choices));
        assert_eq!(
            (text(&captured), codes(&captured["warnings"])),
            ("The article.\nDecline", vec!["consent_dismissed"])
        );
        assert_eq!(captured["obstruction"], json!({ "kind": "consent", "dismissed": true }));
        eventually("the site has heard", || {
            (site.hits(&format!("GET /chose/{taken}")) == 1).then_some(())
        });
    }
    let captured = capture(&overlaid(&["Accept all", "Reject and subscribe"]));
    assert_eq!(
        (codes(&captured["warnings"]), &captured["obstruction"]["dismissed"]),
        (vec!["consent_overlay"], &json!(false))
    );
    assert_eq!(
        capture(
            "<p>A recipe for cookies.</p><button onclick=\"fetch('/chose/wrong')\">Reject</button>"
        )["status"],
        "ok"
    );
    capture(
        "<div style='position: fixed; inset: 0'><p>Ada invites you to lunch. <button onclick=\"fetch('/chose/wrong')\">Decline</button></p>
        <a href=/policy>Cookies</a></div>",
    );
    assert_eq!(site.hits("GET /chose"), 2);

    other.page("/", "<p>We use cookies on this site.</p><button onclick=\"parent.postMessage('', '*')\">Tout refuser</button>");
    let captured = capture(&format!(
        "<p>The article.</p><div id=veil style='position: fixed; inset: 0'><iframe src={far}></iframe></div>
        <script>onmessage = ({{ data }}) => data === '' && veil.remove()</script>"
    ));
    assert_eq!(
        (text(&captured), codes(&captured["warnings"])),
        ("The article.", vec!["consent_dismissed"])
    );
}
