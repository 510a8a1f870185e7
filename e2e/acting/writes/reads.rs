//! Reads ask nobody, and what cannot be held is named.

use super::*;

#[test]
fn reads_polls_and_telemetry_ask_nobody() {
    let (user, site, other) = (User::new(), Site::start(), Site::start());
    // The other site is not one that the agent may act on.
    let abroad = other.by_name();
    user.run(&["allow", &site.origin, "--access", "act"]).exits(0);
    let _browser = crate::browser::Browser::start(&user);
    let agent = &mut user.personal_agent(&["--access", "act"]);
    let page = format!(
        "<input id=q aria-label=Words> <button>Look</button> <script>
        const post = (url, body) => fetch(url, {{ method: 'POST', body, mode: 'no-cors' }}).catch(() => {{}});
        let polls = 0;
        setInterval(() => post('/poll', JSON.stringify({{ since: ++polls }})).then(() => polls === 3 && document.body.append('Polling')), 200);
        document.querySelector('button').onclick = () => Promise.all([
            fetch('/find?q=' + q.value),
            post('/graphql', JSON.stringify({{ query: 'query($q: String) {{ find(q: $q) {{ id }} }}', variables: {{ q: q.value }} }})),
            post('{abroad}/tiles', 'zoom=3'),
            post('{abroad}/g/collect', 'term=' + q.value),
            navigator.sendBeacon('/analytics', 'clicked'),
        ]).then(() => document.body.append('Looked'))</script>"
    );
    agent.call("open", json!({ "url": site.page("/", &page) }));
    agent.call("wait", json!({ "text": "Polling", "seconds": 60 }));
    agent.fill("Words", "spring tides").unwrap();
    let result = agent.click("Look").unwrap();
    assert_eq!(
        (&result["writes"], &result["untrusted"]["writes"][0]["fate"]),
        (&json!({ "sent": 0, "held": 0 }), &json!("dropped"))
    );
    agent.call("wait", json!({ "text": "Looked", "seconds": 60 }));
    let polls = site.hits("POST /poll");
    eventually("it polls on", || (site.hits("POST /poll") > polls + 1).then_some(()));
    assert_eq!(
        [site.hits("GET /find"), site.hits("POST /graphql"), other.hits("POST /tiles")],
        [1; 3]
    );
    assert_eq!(site.hits("POST /analytics") + other.hits("POST /g"), 0);
    assert!(pending(agent).is_empty());
}

#[test]
fn a_poll_that_takes_up_the_agents_words_is_held() {
    let Visit { agent, site, .. } = &mut Visit::start(
        "act",
        "<input id=note aria-label=Note><script>let polls = 0;
        (async () => { for (;;) {
            await fetch('/poll', { method: 'POST', body: new URLSearchParams({ note: note.value }) });
            if (++polls === 3) document.body.append('Polling');
            await new Promise((done) => setTimeout(done, 200));
        } })()</script>",
    );
    agent.call("wait", json!({ "text": "Polling", "seconds": 60 }));
    drop(agent.fill("Note", "Tides"));
    asked(agent);
    assert!(writes(site).iter().all(|write| write.ends_with("note=")));
}

#[test]
fn the_next_document_is_its_own_and_a_farewell_is_no_question() {
    let Visit { agent, site, .. } = &mut Visit::start(
        "act",
        "<a href=/next>Next</a><script>onpagehide = () => navigator.sendBeacon('/left')</script>",
    );
    site.page("/next", "<script>fetch('/hello', { method: 'POST' }).then(() => document.body.append('Greeted'))</script><p>Next");
    assert_eq!(agent.click("Next").unwrap()["navigated"], true);
    agent.call("wait", json!({ "text": "Greeted", "seconds": 60 }));
    assert_eq!((pending(agent), site.hits("POST /left")), (vec![], 0));
}

#[test]
fn where_a_write_could_go_unseen_the_result_says_so_and_words_count() {
    let mut visit = Visit::start("act", "<p>Start");
    visit.site.reply(
        "/shared.js",
        Reply::new("text/javascript", "onconnect = ({ ports }) => ports[0].postMessage(0)"),
    );
    for (script, words) in [
        ("new WebSocket(`ws://${location.host}/live`).onclose", "WebSocket"),
        ("(window.worker = new SharedWorker('/shared.js')).port.onmessage", "shared worker"),
    ] {
        visit.open(&format!("<button>Bold</button><button>Delete</button><button>Run this cell</button><script>{script} = () => document.body.append('Ready')</script>"));
        visit.agent.call("wait", json!({ "text": "Ready", "seconds": 60 }));
        let warning = visit.agent.click("Bold").unwrap()["warnings"][0].take();
        assert!(
            warning["code"] == "writes_unseen" && string(&warning["message"]).contains(words),
            "{warning}"
        );
        refusal(visit.agent.click("Delete"), "approval_required");
        refusal(visit.agent.click("Run this cell"), "approval_required");
    }
    visit.open("<button onclick=\"fetch('/', { method: 'PROPFIND' })\">Run this cell</button>");
    assert_eq!(visit.agent.click("Run this cell").unwrap()["writes"]["held"], 0);
}
