//! Nothing reaches an origin that was not named, and the user's own proxy is used.

use serde_json::json;

use crate::support::*;

#[test]
fn a_server_that_was_not_named_sees_no_connection() {
    let (user, site, unnamed) = (User::new(), Site::start(), Site::start());
    let target = unnamed.page("/", "<p>Internal.");
    let mut agent = user.isolated_agent(&[&site.origin]);

    site.reply("/hop", Reply::redirect(&target));
    for url in [
        target.clone(),
        site.reply("/302", Reply::redirect("/hop")),
        site.reply("/tls", Reply::redirect(&target.replace("http:", "https:"))),
        site.page("/script", &format!("<script>location = '{target}'</script>")),
        site.page("/meta", &format!("<meta http-equiv=refresh content='0; url={target}'>")),
    ] {
        let refusal = agent.refused("capture", json!({ "url": url }), "origin_not_allowed");
        let address = unnamed.origin.trim_start_matches("http://");
        assert!(string(&refusal["message"]).contains(address), "{url}: {refusal}");
    }

    site.reply(
        "/worker.js",
        Reply::new("text/javascript", format!("fetch('{target}').catch(() => postMessage(0))")),
    );
    let url = site.page(
        "/",
        &format!(
            "<link rel=preconnect href={target}><link rel=stylesheet href={target}><img src={target}><img src=/hop>
            <script src={target}></script><iframe src={target}></iframe><p id=out></p>
            <script>
              navigator.sendBeacon('{target}');
              const on = (source, event) => new Promise(done => source.addEventListener(event, done));
              Promise.all([
                fetch('{target}').catch(() => {{}}),
                on(new WebSocket('{target}'.replace('http', 'ws')), 'error'),
                on(new EventSource('{target}'), 'error'),
                on(new Worker('/worker.js'), 'message'),
              ]).then(() => out.textContent = 'All failed.');
              new WebSocket(location.href.replace('http', 'ws') + 'socket');
            </script>"
        ),
    );
    agent.call("open", json!({ "url": url }));
    eventually("every attempt has failed", || {
        (text(&agent.call("capture", json!({}))) == "All failed.").then_some(())
    });
    eventually("a WebSocket reaches the named site", || {
        site.requests().into_iter().find(|head| head.starts_with("GET /socket"))
    });
    drop(agent);
    assert_eq!(unnamed.requests(), [""; 0]);
}

/// Names under `.invalid` are never looked up, so only the mock proxy hears of them.
#[test]
fn requests_go_on_through_the_users_proxy() {
    let (user, proxy, local) = (User::new(), Site::start(), Site::start());
    proxy.page("http://shop.invalid/", "<p>Through the proxy.");
    proxy.reply("bank.invalid:443", Reply { status: 403, ..Reply::html("") });
    let address = proxy.origin.replace("//", "//me:pw@");
    let mut command = user.command(&["mcp", "--isolated", "--strict-network"]);
    command.args(["--allow", "*.invalid", "--allow", &local.origin]);
    command.envs([
        ("HTTP_PROXY", &*address),
        ("HTTPS_PROXY", &address),
        ("NO_PROXY", "direct.invalid"),
    ]);
    let mut agent = Agent::start(&mut command);

    let capture = agent.call("capture", json!({ "url": "http://shop.invalid/" }));
    assert_eq!(text(&capture), "Through the proxy.");
    for (url, cause) in [
        ("https://bank.invalid/", "through the proxy: it answered 403"),
        ("http://direct.invalid/", "could not be looked up"),
    ] {
        let refusal = agent.refused("capture", json!({ "url": url }), "navigation_failed");
        assert!(string(&refusal["message"]).contains(cause), "{refusal}");
    }
    let capture = agent.call("capture", json!({ "url": local.page("/", "<p>Direct.") }));
    assert_eq!(text(&capture), "Direct.");

    for head in proxy.requests() {
        let is_expected = ["GET http://shop.invalid/", "CONNECT bank.invalid:443 "]
            .iter()
            .any(|start| head.starts_with(start));
        assert!(is_expected && head.contains("Basic bWU6cHc="), "{head}");
    }
    assert!(!local.requests().concat().contains("bWU6cHc="));
}

#[test]
fn the_browser_asks_its_maker_for_no_update_no_time_and_nothing_about_a_form() {
    let (user, proxy) = (User::new(), Site::start());
    proxy.page(
        "http://shop.invalid/",
        "<form><input name=email><input name=address><input name=city></form>",
    );
    let mut command =
        user.command(&["mcp", "--isolated", "--allow", "public", "--allow", "shop.invalid"]);
    let mut agent =
        Agent::start(command.envs([("HTTP_PROXY", &proxy.origin), ("HTTPS_PROXY", &proxy.origin)]));
    agent.call("capture", json!({ "url": "http://shop.invalid/" }));
    drop(agent);
    let requests = proxy.requests();
    let mut lines = Vec::from_iter(requests.iter().flat_map(|head| head.lines().next()));
    lines.retain(|line| !line.contains("shop.invalid"));
    assert_eq!(lines, [""; 0]);
}
