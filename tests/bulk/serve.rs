//! `waybill serve`: its door, its sessions and its links.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

const STATUS: &str = "/v1/tools/waybill_status";

#[test]
fn the_token_is_checked_before_routing_and_then_host_and_origin() {
    let user = User::new();
    let server = user.serve(&["--url", "https://waybill.example"]);
    assert!(!server.greeting.contains(TOKEN));
    for (method, path) in
        [("POST", STATUS), ("POST", "/mcp"), ("GET", "/status"), ("GET", "/absent")]
    {
        for token in ["", "Bearer", "Bearer wrong", TOKEN, &format!("Bearer {TOKEN}x")] {
            assert_eq!(server.send(method, path, &[("Authorization", token)], "{").status, 401);
        }
        assert_eq!(server.send(method, path, &[], "").header("www-authenticate"), "Bearer");
    }
    assert_eq!(user.log(&[]), Vec::<Value>::new());
    for (header, status) in [
        (("Host", "other.example"), 403),
        (("Host", "localhost.other.example"), 403),
        (("Host", "other.example@localhost"), 403),
        (("Origin", "https://other.example"), 403),
        (("Origin", "http://127.0.0.1:1"), 403),
        (("Origin", "null"), 403),
        (("Origin", &server.origin), 200),
        (("Origin", "https://waybill.example"), 200),
        (("Host", "waybill.example"), 200),
        (("Host", "localhost:9000"), 200),
    ] {
        assert_eq!(
            server.send("POST", STATUS, &[AUTHORIZED, header], "").status,
            status,
            "{header:?}"
        );
    }
    let line = user.log(&[]).remove(0);
    assert_eq!((&line["surface"], &line["identity"]), (&json!("http"), &json!("the bearer token")));
}

#[test]
fn a_token_is_made_if_none_is_given_and_is_not_stored() {
    let user = User::new();
    let server = Server::start(user.serve_command(&[]).env("WAYBILL_TOKEN", ""));
    let token = server.greeting.lines().next().unwrap().rsplit(' ').next().unwrap();
    let status = |value: &str| server.send("POST", STATUS, &[("Authorization", value)], "").status;
    assert_eq!(
        (token.len(), status("Bearer "), status(&format!("bearer {token}"))),
        (64, 401, 200)
    );
    assert_eq!(Ran::from(user.program("grep").args(["-r", token, "waybill"])).code, 1);
    let taken = server.origin.trim_start_matches("http://");
    user.run(&["serve", "--strict-network", "--listen", taken]).exits(2).says("cannot listen");
    user.run(&["serve", "--link-seconds", "3601"]).exits(2).says("3600");
}

#[test]
fn bodies_rates_and_sessions_are_capped() {
    let user = User::new();
    let server = user.serve(&["--max-sessions", "1"]);
    let status = |method, path, body: &str| server.send(method, path, &[AUTHORIZED], body).status;
    assert_eq!(status("POST", STATUS, "{"), 400);
    assert_eq!(status("POST", "/mcp", "{"), 400);
    assert_eq!(status("POST", STATUS, "[]"), 400);
    assert_eq!(status("POST", STATUS, &" ".repeat(17 << 20)), 413);
    assert_eq!((status("GET", STATUS, ""), status("POST", "/v1/tools/absent", "")), (405, 404));
    assert_eq!(status("POST", "/v1/tools/status", "{}"), 200);
    let session = server.new_session();
    assert_eq!(status("POST", "/v1/sessions", ""), 429);
    session.end();
    server.new_session();

    let slow = user.serve(&["--rate", "1"]);
    let mut answers = (0..1000).map(|_| slow.send("GET", "/absent", &[AUTHORIZED], ""));
    assert_eq!(answers.find(|it| it.status == 429).unwrap().header("retry-after"), "1");
}

#[test]
fn sessions_share_no_run_and_the_default_one_outlasts_its_expiry() {
    let user = User::new();
    let server = user.serve(&[]);
    let [mut one, other, mut default] =
        [server.new_session(), server.new_session(), server.default_session()];
    let page = one.call("register", json!({ "text": "A marmoset." }));
    for stranger in [&mut { other }, &mut default] {
        stranger.refused(
            "read",
            json!({ "capture": page["capture"], "artifact": "text" }),
            "not_found",
        );
        stranger.refused("seal", json!({ "run": page["run"] }), "not_found");
        assert_eq!(
            stranger.call("search", json!({ "query": "marmoset" }))["untrusted"]["hits"],
            json!([])
        );
    }
    one.end();
    one.refused("status", json!({}), "not_found");

    let kept = default.call("register", json!({ "text": "Kept." }));
    let ledger = user.ledger();
    ledger.execute("UPDATE sessions SET expires_at = 0", []).unwrap();
    default.refused("read", json!({}), "session_expired");
    assert_eq!(text(&default.call("read", json!({ "capture": kept["capture"] }))), "Kept.");
    user.run(&["sessions", "stop", string(&default.call("status", json!({}))["session"])]).exits(0);
    (0..2).for_each(|_| drop(default.refused("read", json!({}), "session_expired")));
}

#[test]
fn no_input_result_or_error_has_a_path() {
    let user = User::new();
    let server = user.serve(&[]);
    let document = server.send("GET", "/openapi.json", &[AUTHORIZED], "");
    let stdio = user.isolated_agent(&[]).request("tools/list", &json!({}));
    for tool in stdio["tools"].as_array().unwrap() {
        let post =
            &document.json()["paths"][format!("/v1/tools/{}", string(&tool["name"]))]["post"];
        let fields = &tool["inputSchema"]["properties"];
        let expected = if tool["name"] == "waybill_verify" { &Value::Null } else { fields };
        let schema = &post["requestBody"]["content"]["application/json"]["schema"];
        assert_eq!(&schema["properties"], expected);
    }
    assert!(!document.text().contains("\"path\""));

    let mut session = server.default_session();
    session.refused("verify", json!({ "path": "bundle.zip" }), "not_found");
    session.call("register", json!({ "text": "Words." }));
    let mut seen = vec![session.call("seal", json!({})), session.call("status", json!({}))];
    fs::remove_dir_all(user.path("waybill/bundles")).unwrap();
    fs::write(user.path("waybill/bundles"), "").unwrap();
    seen.push(session.refused("seal", json!({}), "storage_failed"));
    user.configure("wrong = 1");
    seen.push(session.refused("status", json!({}), "invalid_config"));
    let health = server.send("GET", "/status", &[AUTHORIZED], "");
    assert_eq!((health.status, &health.json()["checks"]["config"]), (503, &json!(false)));
    let seen = json!([seen, health.json()]).to_string();
    assert!(!seen.contains(user.path("waybill").to_str().unwrap()), "{seen}");
}

#[test]
fn a_signed_link_gives_one_inert_file_until_it_expires() {
    let user = User::new();
    let server = user.serve(&[]);
    let (mut session, html) = (server.new_session(), "<script>run()</script><p>Hello");
    let page = session.call("register", json!({ "text": html, "media_type": "text/html" }));
    let read = session.call("read", json!({ "artifact": "original" }));
    let link = string(&read["url"]);
    let file = server.follow(link);
    assert_eq!((file.status, file.text().as_str()), (200, html));
    assert_eq!(file.header("content-type"), "text/plain; charset=utf-8");
    assert_eq!(file.header("cache-control"), "private, no-store");
    assert_eq!(file.header("x-content-type-options"), "nosniff");
    assert!(file.header("content-security-policy").starts_with("sandbox;"));
    let expires: u64 = link.split(['=', '&']).nth(1).unwrap().parse().unwrap();
    assert!(expires <= std::time::UNIX_EPOCH.elapsed().unwrap().as_secs() + 600);

    let sealed = session.call("seal", json!({}));
    let bundle = string(&sealed["bundle"]["url"]);
    fs::write(user.path("bundle.zip"), server.follow(bundle).body).unwrap();
    assert_eq!(
        user.run(&["verify", "bundle.zip", "--json"]).exits(0).json()["root"],
        sealed["root"]
    );
    for altered in [
        link.replace("original.html.txt", "text.txt"),
        link.replace("expires=", "expires=9"),
        link.replace(string(&page["run"]), "run_other"),
        link.split('?').next().unwrap().to_owned(),
        format!("{link}0"),
    ] {
        assert_eq!(server.follow(&altered).status, 403, "{altered}");
    }
    user.run(&["runs", "rm", string(&page["run"])]).exits(0);
    assert_eq!((server.follow(link).status, server.follow(bundle).status), (403, 403));

    let brief = user.serve(&["--link-seconds", "1"]);
    let mut session = brief.default_session();
    session.call("register", json!({ "base64": "AAEC" }));
    let read = session.call("read", json!({ "artifact": "original" }));
    eventually("the link expires", || {
        (brief.follow(string(&read["url"])).status == 403).then_some(())
    });
}
