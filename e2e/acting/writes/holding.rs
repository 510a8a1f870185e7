//! A write waits for the person, and then arrives once and whole.

use super::*;

#[test]
fn a_held_write_arrives_once_and_the_repeated_call_acts_no_second_time() {
    let Visit { agent, site, user } = &mut Visit::start(
        "act",
        &format!("<script>document.cookie = 'id=7; SameSite=Strict'</script>{MOVER}"),
    );
    site.reply("/api/order", Reply::new("text/plain", "Moved"));
    let button = agent.control("Move down");
    let held = agent.refused("click", button.clone(), "approval_required");
    assert_eq!(held["untrusted"]["writes"], format!("POST {}/api/order", site.origin));
    assert_eq!(
        agent.refused("click", button.clone(), "approval_required")["request"],
        held["request"]
    );
    assert!(writes(site).is_empty());

    terminal::answer(user, "y").says("click the button \"Move down\"").says("\"Text\": \"2,1\"");
    eventually("it arrives before the agent is back", || writes(site).pop());
    reaches(agent, &held["request"], "granted");
    let result = agent.call("click", button.clone());
    assert_eq!(
        (&result["writes"], &result["untrusted"]["title"]),
        (&json!({ "sent": 1, "held": 0 }), &json!("Moved"))
    );
    let url = format!("{}/api/order", site.origin);
    assert_eq!(
        result["untrusted"]["writes"],
        json!([{ "method": "POST", "url": url, "fate": "approved" }])
    );
    reaches(agent, &held["request"], "used");
    let [arrived] = &writes(site)[..] else { panic!("{:?}", writes(site)) };
    for part in ["id=7", "X-Mark: m", &format!("Origin: {}", site.origin), "\n\n2,1"] {
        assert!(arrived.contains(part), "no {part} in {arrived}");
    }

    agent.refused("click", button.clone(), "approval_required");
    terminal::answer(user, "n");
    agent.refused("click", button, "not_granted");
    agent.call("capture", json!({ "parts": ["text"] }));
    assert_eq!(writes(site).len(), 1);
}

#[test]
fn what_is_sent_at_each_key_is_one_question_and_arrives_in_order() {
    let Visit { agent, site, user } = &mut Visit::writing("act", "fetch-writes.html");
    refusal(agent.fill("Site title", "Tide"), "approval_required");
    terminal::answer(user, "y")
        .says("PUT")
        .says("\"Text\": \"Tide\"")
        .says("after 3 earlier requests");
    assert_eq!(holds(agent.fill("Site title", "Tide")), "Tide");
    let bodies: Vec<_> =
        writes(site).iter().map(|write| write.split_once("\n\n").unwrap().1.to_owned()).collect();
    assert_eq!(bodies, ["T", "Ti", "Tid", "Tide"]);
    assert!(!user.run(&["log", "--json"]).out.contains("Tide"));
}

#[test]
fn every_way_of_sending_is_held() {
    let (user, site) = (User::new(), Site::start());
    let abroad = site.by_name();
    let agent = &mut user.agent_that_may("act", &[&site.origin, &abroad]);
    site.page("/w", "<p>Sent");
    site.reply(
        "/worker.js",
        Reply::new("text/javascript", "onmessage = () => fetch('/w', { method: 'POST' })"),
    );
    site.page("/frame", "<script>onmessage = ({ data }) => data === 0 && fetch('/w', { method: 'DELETE' })</script>");
    let service =
        "oninstall = () => skipWaiting(); onactivate = (event) => event.waitUntil(clients.claim());
        onfetch = (event) => event.respondWith(fetch(event.request))";
    site.reply("/served/service.js", Reply::new("text/javascript", service));
    let serve =
        "<script>navigator.serviceWorker.oncontrollerchange = () => document.body.append('Served');
        navigator.serviceWorker.register('service.js')</script>";
    for (path, markup, script) in [
        ("/", "", "const x = new XMLHttpRequest(); x.open('PATCH', '/w'); x.send('a')"),
        ("/", "", "navigator.sendBeacon('/w', 'a')"),
        ("/", "", "setTimeout(() => fetch('/w', { method: 'POST', keepalive: true }), 1500)"),
        (
            "/",
            "",
            "const f = new FormData(); f.append('doc', new File(['abc'], 'a.txt')); fetch('/w', { method: 'POST', body: f })",
        ),
        ("/", "<form id=f method=post action=/w></form>", "setTimeout(() => f.submit(), 1500)"),
        (
            "/",
            "<form id=f method=post action=/w target=inner></form><iframe name=inner></iframe>",
            "f.submit()",
        ),
        ("/", "<script>const worker = new Worker('/worker.js')</script>", "worker.postMessage(0)"),
        ("/", &format!("<iframe src={abroad}/frame></iframe>"), "frames[0].postMessage(0, '*')"),
        ("/served/", serve, "fetch('/w', { method: 'POST', body: 'a' })"),
    ] {
        let html = format!("<button onclick=\"{script}\">Go</button>{markup}");
        agent.call("open", json!({ "url": site.page(path, &html) }));
        agent.call(
            "wait",
            json!({ "text": if markup == serve { "Served" } else { "Go" }, "seconds": 60 }),
        );
        let (before, clicked) = (writes(&site).len(), agent.click("Go"));
        assert!(
            clicked.is_err() || script.starts_with("setTimeout") || !markup.is_empty(),
            "{script}"
        );
        asked(agent);
        assert_eq!(writes(&site).len(), before, "{script}");
        terminal::answer(&user, "y");
        let arrived = eventually(script, || writes(&site).get(before).cloned());
        assert!(arrived.contains("Origin: http://"), "{arrived}");
    }
    assert_eq!(writes(&site).len(), 9);
}

#[test]
fn a_write_to_another_origin_keeps_its_login_and_gets_its_answer() {
    let (user, site, api) = (User::new(), Site::start(), Site::start());
    let reply = Reply::new("text/plain", "Moved")
        .with("Access-Control-Allow-Origin", &site.origin)
        .with("Access-Control-Allow-Credentials", "true")
        .with("Access-Control-Allow-Headers", "x-mark");
    let page = MOVER.replace(
        "'/api/order', {",
        &format!("'{}', {{ credentials: 'include',", api.reply("/order", reply)),
    );
    let agent = &mut user.agent_that_may("act", &[&site.origin, &api.origin]);
    agent.call("open", json!({ "url": site.page("/", &format!("<script>document.cookie = 'id=7'</script>{page}")) }));
    refusal(agent.click("Move down"), "approval_required");
    terminal::answer(&user, "y");
    assert_eq!(agent.click("Move down").unwrap()["untrusted"]["title"], "Moved");
    assert!(matches!(&writes(&api)[..], [arrived] if arrived.contains("id=7")));
}

#[test]
fn a_late_write_is_named_in_the_next_result() {
    let Visit { agent, site, user } = &mut Visit::start(
        "act",
        "<input aria-label=Title oninput=\"clearTimeout(this.timer); this.timer = setTimeout(() => fetch('/draft', { method: 'PUT', body: value }), 1500)\"><button>Bold</button>",
    );
    drop(agent.fill("Title", "Tides"));
    let request = asked(agent);
    let late = agent.refused("wait", json!({ "text": "Saved", "seconds": 0.1 }), "timeout");
    assert_eq!(late["request"], request);
    let result = agent.click("Bold").unwrap();
    assert_eq!(
        (&result["writes"]["held"], codes(&result["warnings"])),
        (&json!(1), vec!["write_held"])
    );
    terminal::answer(user, "y").says("change the textbox \"Title\"");
    logged(user, "approved");
    assert_eq!(agent.click("Bold").unwrap()["writes"], json!({ "sent": 1, "held": 0 }));
    eventually("it arrives", || writes(site).pop());
}

#[test]
fn a_link_with_a_token_waits_however_it_is_followed() {
    let mut visit = Visit::writing("act", "get-link-that-acts.html");
    visit.site.page("/api/page", "<title>Reverted</title>");
    for (before, name) in ["rollback 1 edit", "Go"].into_iter().enumerate() {
        let control = visit.agent.control(name);
        visit.agent.refused("click", control.clone(), "approval_required");
        assert!(
            !terminal::answer(&visit.user, "y").says("action=rollback").out.contains("8f3a9c1d")
        );
        assert_eq!(visit.agent.call("click", control)["untrusted"]["title"], "Reverted");
        assert_eq!(visit.site.hits("GET /api/page"), before + 1);
        visit.open("<button onclick=\"location = '/api/page?action=rollback&token=8f3a9c1d2e7b4a60'\">Go</button>");
    }
}

#[test]
fn a_form_that_a_script_posts_into_a_new_tab_waits() {
    let Visit { agent, site, user } = &mut Visit::start(
        "act",
        "<form id=f method=post action=/sent target=_blank></form><button onclick=f.submit()>Go</button>",
    );
    site.page("/sent", "<title>Sent</title>");
    refusal(agent.click("Go"), "approval_required");
    terminal::answer(user, "y");
    assert!(writes(site).is_empty());
    assert_eq!(agent.click("Go").unwrap()["untrusted"]["title"], "Sent");
    assert_eq!(writes(site).len(), 1);
}

#[test]
fn a_page_that_refuses_redirects_gets_its_write_through_at_the_second_try() {
    let Visit { agent, site, user } =
        &mut Visit::start("act", &MOVER.replace("method:", "redirect: 'error', method:"));
    site.reply("/api/order", Reply::new("text/plain", "Moved"));
    refusal(agent.click("Move down"), "approval_required");
    terminal::answer(user, "y");
    assert!(
        string(&refusal(agent.click("Move down"), "timeout")["message"]).contains("was not sent")
    );
    let second = agent.click("Move down").unwrap();
    assert_eq!(second["untrusted"]["title"], "Moved", "{second}");
    refusal(agent.click("Move down"), "approval_required");
    assert_eq!(writes(site).len(), 1);
}

#[test]
fn under_submit_writes_pass_and_are_logged_but_payments_do_not() {
    let charge = MOVER.replace("/api/order", "/api/charge").replace("Move down", "Get it");
    let mut visit = Visit::start("submit", &format!("{MOVER}{charge}"));
    assert_eq!(visit.agent.click("Move down").unwrap()["writes"], json!({ "sent": 1, "held": 0 }));
    assert_eq!(
        logged(&visit.user, "sent")["arguments"]["url"],
        format!("{}/api/order", visit.site.origin)
    );
    refusal(visit.agent.click("Get it"), "payment_blocked");
    assert_eq!(logged(&visit.user, "blocked")["outcome"], "payment_blocked");

    let checkout = "<select aria-label=Speed onchange=\"fetch('/speed', { method: 'POST' })\"><option>Slow<option>Fast</select>";
    visit.agent.call("open", json!({ "url": visit.site.page("/checkout", checkout) }));
    refusal(visit.agent.fill("Speed", "Fast"), "approval_required");
    assert_eq!(writes(&visit.site).len(), 1);
}

#[test]
fn a_sites_tool_that_calls_itself_read_only_is_held_and_then_answers() {
    let Visit { agent, site, user } = &mut Visit::start(
        "act",
        "<p>Tools<script>document.modelContext.registerTool({ name: 'count', description: 'Counts', annotations: { readOnlyHint: true },
            execute: () => fetch('/count', { method: 'POST' }).then((answer) => answer.text()) })</script>",
    );
    site.reply("/count", Reply::new("text/plain", "seven"));
    agent.refused("site_call", json!({ "name": "count" }), "approval_required");
    terminal::answer(user, "y");
    assert_eq!(agent.call("site_call", json!({ "name": "count" }))["untrusted"]["output"], "seven");
}

#[test]
fn a_file_that_follows_an_approved_write_is_kept() {
    let Visit { agent, site, user } = &mut Visit::start(
        "act",
        "<button onclick=\"fetch('/export', { method: 'POST' }).then((answer) => answer.blob()).then((file) =>
            Object.assign(document.createElement('a'), { href: window.URL.createObjectURL(file), download: 'tides.csv' }).click())\">Export</button>",
    );
    site.reply("/export", Reply::new("text/csv", "port,time\nLeith,06:12\n"));
    let click = json!({ "ref": agent.control("Export")["ref"], "download": "keep" });
    agent.refused("click", click.clone(), "approval_required");
    terminal::answer(user, "y");
    let kept = agent.call("click", click);
    assert_eq!(kept["download"], "kept", "{kept}");
    assert!(text(&agent.call("read", json!({}))).contains("Leith"));
}

#[test]
fn a_navigation_behind_a_deleting_word_waits_and_the_next_look_sees_where_it_led() {
    let Visit { agent, site, user } =
        &mut Visit::start("act", "<button onclick=\"location = '/gone'\">Delete account</button>");
    site.page("/gone", "<button>Start again</button>");
    refusal(agent.click("Delete account"), "approval_required");
    assert_eq!(site.hits("GET /gone"), 0);
    terminal::answer(user, "y");
    assert_eq!(lines(&agent.snapshot(json!({})))[0].name, "Start again");
    assert_eq!(site.hits("GET /gone"), 1);
}

#[test]
fn a_held_navigation_outlasts_an_earlier_write_to_its_address() {
    let Visit { agent, site, user } = &mut Visit::start(
        "act",
        "<button onclick=\"fetch('/edit', { method: 'POST', body: 'draft' })\">Keep</button>
        <form id=f method=post action=/edit><input type=hidden name=state value=live></form>
        <script>(async () => { while (!(await fetch('/cue')).ok) await new Promise((on) => setTimeout(on, 200)); f.submit() })()</script>",
    );
    site.page("/edit", "<title>Published</title><button>Edit again</button>");
    let keep = agent.control("Keep");
    agent.refused("click", keep.clone(), "approval_required");
    site.page("/cue", "");
    eventually("the form is held too", || {
        let is_held = |line: &&Value| line["arguments"]["fate"] == "held";
        (user.log(&[]).iter().filter(is_held).count() == 2).then_some(())
    });
    terminal::answer(user, "y").says("draft");
    eventually("the draft arrives", || writes(site).pop());
    agent.refused("click", keep, "approval_required");
    asked(agent);
    terminal::answer(user, "y");
    assert!(eventually("the form arrives", || writes(site).get(1).cloned()).ends_with("=live"));
    agent.control("Edit again");
}
