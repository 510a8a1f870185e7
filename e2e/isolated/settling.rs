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
    site.route("/never", |_| Reply::never());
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

#[test]
fn a_slow_answer_is_waited_for_where_it_is_evidence_or_the_page_says_that_it_waits() {
    let (user, site) = (User::new(), Site::start());
    for path in ["/data", "/events"] {
        site.route(path, |_| {
            std::thread::sleep(Duration::from_millis(1800));
            Reply::new("text/plain", "<button>Book</button>")
        });
    }
    let page = |sign: &str, path: &str| {
        let script = format!("fetch('{path}').then(r => r.text()).then(t => out.innerHTML = t)");
        site.page("/", &format!("<h1>Fares</h1><div id=out>{sign}</div><script>{script}</script>"))
    };
    let mut agent = user.isolated_agent(&[&site.origin]);
    for (sign, path) in [("", "/data"), ("Un instant…", "/events")] {
        let capture = agent.call("capture", json!({ "url": page(sign, path) }));
        assert_eq!((text(&capture), &capture["status"]), ("Fares\nBook", &json!("ok")), "{path}");
    }
    agent.call("open", json!({ "url": page("<div class=spinner>*</div>", "/data") }));
    agent.control("Book");
}

#[test]
fn each_call_that_waited_says_when_a_request_is_still_open() {
    let (user, site) = (User::new(), Site::start());
    site.route("/poll", |_| Reply::never());
    let chat = site.page("/chat", "<button>Send</button><script>fetch('/poll')</script>");
    let mut agent = user.agent_that_may("act", &[&site.origin]);
    assert_eq!(codes(&agent.call("open", json!({ "url": chat }))["warnings"]), ["not_settled"]);
    assert_eq!(codes(&agent.call("snapshot", json!({}))["warnings"]), ["not_settled"]);

    let opened = agent.call("open", json!({ "url": site.page("/", "<a href=/chat>Chat</a>") }));
    assert_eq!(opened["warnings"], json!(null));
    let link = agent.control("Chat");
    assert_eq!(codes(&agent.call("click", link)["warnings"]), ["not_settled"]);
}

#[test]
fn an_animated_tab_rests_in_the_background_and_works_again_at_the_next_call() {
    let (user, site) = (User::new(), Site::start());
    let html = "<button onclick='requestAnimationFrame(() => this.textContent = document.visibilityState)'>Go</button>
        <p id=turning>*</p><script>turning.animate({ rotate: '1turn' }, { duration: 1000, iterations: Infinity });
        document.onvisibilitychange = () => fetch(`/${document.visibilityState}`)</script>";
    let mut agent = user.agent_that_may("act", &[&site.origin]);
    agent.call("open", json!({ "url": site.page("/", html) }));
    let button = agent.control("Go");
    eventually("it rests", || {
        site.requests().into_iter().find(|head| head.contains("GET /hidden"))
    });
    agent.call("click", button);
    agent.control("visible");
}

#[test]
fn a_page_that_says_that_it_is_loading_is_waited_for_without_a_request() {
    let (user, site) = (User::new(), Site::start());
    let mut agent = user.isolated_agent(&[&site.origin]);
    let mut capture = |html: &str, script: &str| {
        let url = site.page("/", &format!("<h1>Fares</h1>{html}<script>{script}</script>"));
        agent.call("capture", json!({ "url": url }))
    };
    for notice in ["<p id=out>Loading fares…", "<p id=out aria-busy=true>*"] {
        let filled = capture(notice, "setTimeout(() => out.outerHTML = '<p>Five euros', 1000)");
        assert_eq!((text(&filled), codes(&filled["warnings"])), ("Fares\nFive euros", vec![]));
    }
    assert_eq!(codes(&capture("<p>Loading...", "")["warnings"]), ["not_settled"]);
    let idle = "<h2>Loading</h2><p>Read on…<p hidden>Loading…<p style='margin-top: 200vh'>Loading…";
    assert_eq!(codes(&capture(idle, "")["warnings"]), ["not_scrolled"]);
}
