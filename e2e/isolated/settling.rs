//! A capture waits for what scripts are still building, within a bound.

use std::time::Duration;

use serde_json::json;

use crate::support::*;

#[test]
fn a_page_built_by_script_is_captured_when_it_is_done() {
    let (user, site) = (User::new(), Site::start());
    site.route("/slow", |_| {
        std::thread::sleep(Duration::from_millis(600));
        Reply::new("text/plain", "All done.")
    });
    site.page("/end", "<p>All done.");
    site.reply("/code.js", Reply::new("text/javascript", "out.textContent = 'All done.'"));
    let mut agent = user.isolated_agent(&[&site.origin]);
    for (name, script) in [
        ("late fetch", "fetch('/slow').then(r => r.text()).then(t => out.textContent = t)"),
        (
            "chained fetches",
            "fetch('/slow').then(() => fetch('/slow?2')).then(r => r.text()).then(t => out.textContent = t)",
        ),
        (
            "chained timers",
            "let n = 0; (function step() { out.textContent = ++n < 20 ? n : 'All done.'; n < 20 && setTimeout(step, 40) })()",
        ),
        (
            "timers in a closed shadow root",
            "let n = 0, root = out.attachShadow({ mode: 'closed' });
            (function step() { root.textContent = ++n < 20 ? n : 'All done.'; n < 20 && setTimeout(step, 40) })()",
        ),
        ("a module loaded late", "fetch('/slow').then(() => import('/code.js'))"),
        ("blank at first", "out.textContent = ''; setTimeout(() => out.textContent = 'All done.', 500)"),
        ("a redirect by script", "fetch('/slow').then(() => location.replace('/end'))"),
        (
            "a fade-in",
            "out.textContent = 'All done.'; out.animate({ opacity: [0, 0, 0, 1] }, 800)",
        ),
        ("a dialog", "alert('Hello'); out.textContent = confirm('Buy?') ? 'Bought.' : 'All done.'"),
    ] {
        let url = site.page("/", &format!("<p id=out>Loading</p><script>{script}</script>"));
        let capture = agent.call("capture", json!({ "url": url }));
        assert_eq!((text(&capture), &capture["status"]), ("All done.", &json!("ok")), "{name}");
    }
}

#[test]
fn a_page_that_moves_on_while_it_is_being_asked_is_followed() {
    let (user, site) = (User::new(), Site::start());
    // Each hop is busy while the question arrives, and gone before it can answer.
    let hop = "<p id=out>Loading</p><script>
        const busy = (ms) => { for (const end = Date.now() + ms; Date.now() < end; ); };
        const n = Number(location.search.slice(1));
        if (n == 10) out.textContent = 'All done.';
        else setTimeout(() => { busy(200); location.replace(`?${n + 1}`); busy(60) }, n * 10);
        </script>";
    let url = site.page("/", hop);
    let capture = user.isolated_agent(&[&site.origin]).call("capture", json!({ "url": url }));
    assert_eq!(text(&capture), "All done.");
}

#[test]
fn a_page_that_is_never_quiet_is_captured_with_a_warning() {
    let (user, site) = (User::new(), Site::start());
    site.route("/never", |_| {
        loop {
            std::thread::park();
        }
    });
    let mut agent = user.isolated_agent(&[&site.origin]);
    for endless in
        ["<p id=n></p><script>setInterval(() => n.textContent++, 5)</script>", "<img src=/never>"]
    {
        let url = site.page("/", &format!("<p>Live scores.</p>{endless}"));
        let capture = agent.call("capture", json!({ "url": url }));
        assert_eq!(capture["status"], "ok_with_warnings", "{endless}");
        assert_eq!(codes(&capture["warnings"]), ["not_settled"], "{endless}");
        agent.cite(&capture, "Live scores.").unwrap();
    }
}
