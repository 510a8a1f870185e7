//! Browsers behind `waybill serve`.

use serde_json::{Value, json};

use super::*;

/// Each isolated browser has a folder here, which goes with it.
fn browsers(user: &User) -> usize {
    let folders = std::fs::read_dir(user.path("tmp")).unwrap().flatten();
    folders.filter(|entry| entry.file_name().to_string_lossy().starts_with("waybill-")).count()
}

#[test]
fn two_sessions_share_no_cookie_tab_or_run_and_their_browsers_end_with_them() {
    let (user, site) = (User::new(), club());
    let server = user.serve(&["--allow", &site.origin]);
    let health = server.send("GET", "/status", &[AUTHORIZED], "");
    assert_eq!((health.status, &health.json()["status"]), (200, &json!("ok")));
    let (mut member, mut stranger) = (server.new_session(), server.new_session());
    let who = json!({ "url": format!("{}/who", site.origin) });
    let tab = member.call("open", json!({ "url": format!("{}/in", site.origin) }))["tab"].take();
    let page = member.call("capture", who.clone());
    assert_eq!(text(&page), "A member.");
    assert_eq!(text(&stranger.call("capture", who)), "A stranger.");
    stranger.refused("capture", json!({ "tab": tab }), "not_found");
    stranger.refused("read", json!({ "run": page["run"] }), "not_found");

    let picture =
        server.follow(string(&member.call("read", json!({ "artifact": "screenshot" }))["url"]));
    assert!(picture.header("content-type") == "image/png" && picture.body.starts_with(b"\x89PNG"));

    assert_eq!(browsers(&user), 2);
    member.end();
    eventually("one browser has gone", || (browsers(&user) == 1).then_some(()));
    let ledger = user.ledger();
    ledger.execute("UPDATE sessions SET expires_at = 0", []).unwrap();
    eventually("the other has gone", || (browsers(&user) == 0).then_some(()));
    stranger.refused("capture", json!({}), "session_expired");
}

#[test]
fn the_official_mcp_sdk_works_over_streamable_http() {
    let (user, site) = (User::new(), Site::start());
    let server = user.serve(&["--allow", &site.origin]);
    let url = site.page("/", "<p>Costs fell.<p hidden>Marmoset.");
    let mut node = user.program("node");
    node.arg(repository("e2e/bulk/sdk_client.mjs")).args([&server.origin, TOKEN, &url]);
    let seen = Ran::from(&mut node).exits(0).json();
    let tools = seen["tools"].as_array().unwrap();
    assert!(tools.contains(&json!("waybill_search")) && !tools.contains(&json!("waybill_verify")));
    assert_eq!(seen["claimed"]["untrusted"]["passages"], json!(["Costs fell."]));
    assert_eq!(seen["hidden"]["untrusted"]["hits"], json!([]));
    assert_eq!(
        (&seen["foreign"]["isError"], &seen["foreign"]["error"]["code"]),
        (&json!(true), &json!("not_found"))
    );
    assert_eq!(seen["sealed"]["bundle"]["path"], Value::Null);
    std::fs::write(
        user.path("bundle.zip"),
        server.follow(string(&seen["sealed"]["bundle"]["url"])).body,
    )
    .unwrap();
    assert_eq!(
        user.run(&["verify", "bundle.zip", "--json"]).exits(0).json()["claims"]["grounded"],
        1
    );
    assert_eq!(server.send("GET", "/status", &[AUTHORIZED], "").json()["sessions"], 0);
}

#[test]
fn clients_of_the_revision_without_sessions_are_kept_apart_by_name_or_by_handle() {
    let user = User::new();
    let server = user.serve(&[]);
    let seen = Ran::from(
        user.program("node")
            .arg(repository("e2e/bulk/sessionless_client.mjs"))
            .args([&server.origin, TOKEN]),
    )
    .exits(0)
    .json();
    assert_eq!(
        seen,
        json!({ "told": true, "own": ["One's.", "Twin's."], "foreign": vec!["not_found"; 4] })
    );
}

#[test]
fn an_mcp_session_whose_time_is_up_gets_a_404() {
    let user = User::new();
    let server = user.serve(&[]);
    let id = server.new_session().id.unwrap();
    let headers = [
        AUTHORIZED,
        ("Mcp-Session-Id", &id),
        ("Content-Type", "application/json"),
        ("Accept", "application/json, text/event-stream"),
    ];
    let ping = || {
        server
            .send("POST", "/mcp", &headers, r#"{"jsonrpc": "2.0", "id": 1, "method": "ping"}"#)
            .status
    };
    assert_eq!(ping(), 200);
    user.ledger().execute("UPDATE sessions SET expires_at = 0", []).unwrap();
    assert_eq!(ping(), 404);
}
