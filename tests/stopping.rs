//! Each transport ends a call that its client has given up, and says that a long one goes on.

use std::io::Write;
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::support::*;

/// The input for a fetch that waits for as long as the test runs.
fn endless(site: &Site) -> Value {
    json!({ "url": site.route("/endless", |_| Reply::never()), "via": "fetch" })
}

fn patient_user() -> User {
    let user = User::new();
    user.configure("[fetch]\nseconds = 100");
    user
}

fn is_logged_as_cancelled(user: &User, count: usize) {
    let cancelled = || user.log(&[]).iter().filter(|line| line["outcome"] == "cancelled").count();
    eventually("the call is logged as cancelled", || (cancelled() == count).then_some(()));
}

#[test]
fn over_mcp_a_long_call_reports_until_it_is_cancelled() {
    let (user, site) = (patient_user(), Site::start());
    let mut agent = user.isolated_agent(&[&site.origin]);
    let call = json!({ "name": "waybill_capture", "arguments": endless(&site), "_meta": { "progressToken": "p" } });
    let id = agent.begin("tools/call", &call);
    for count in [1.0, 2.0] {
        let told = &agent.receive()["params"];
        assert_eq!([&told["progressToken"], &told["message"]], ["p", "Fetching the page"]);
        assert_eq!(told["progress"].as_f64(), Some(count));
    }
    agent.cancel(id);
    is_logged_as_cancelled(&user, 1);
    assert_eq!(agent.call("status", json!({}))["run"], Value::Null);
}

#[test]
fn over_http_a_closed_connection_or_a_notification_cancels() {
    let (user, site) = (patient_user(), Site::start());
    let server = user.serve(&["--allow", &site.origin]);
    let bearer = format!("Bearer {TOKEN}");
    let headers = [
        ("Authorization", &*bearer),
        ("Content-Type", "application/json"),
        ("Accept", "application/json, text/event-stream"),
    ];
    let begin = |path: &str, body: &Value| {
        let (address, asked, body) =
            (server.origin.trim_start_matches("http://"), site.requests().len(), body.to_string());
        let head: String =
            headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let mut stream = TcpStream::connect(address).unwrap();
        write!(
            stream,
            "POST {path} HTTP/1.1\r\nHost: {address}\r\n{head}Content-Length: {}\r\n\r\n{body}",
            body.len()
        )
        .unwrap();
        eventually("the site is asked", || (site.requests().len() > asked).then_some(()));
        stream
    };
    let call = |meta: Value| json!({ "jsonrpc": "2.0", "id": 7, "method": "tools/call", "params": { "name": "waybill_capture", "arguments": endless(&site), "_meta": meta } });
    let calls = [
        ("/v1/tools/capture", endless(&site)),
        ("/mcp", call(json!({}))),
        ("/mcp", call(json!({ "progressToken": 1 }))),
    ];
    for (count, (path, body)) in (1..).zip(calls) {
        drop(begin(path, &body));
        is_logged_as_cancelled(&user, count);
    }
    let _open = begin("/mcp", &call(json!({})));
    let cancel = json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": 7 } });
    assert_eq!(server.send("POST", "/mcp", &headers, &cancel.to_string()).status, 202);
    is_logged_as_cancelled(&user, 4);
}

#[test]
fn a_stop_from_another_process_breaks_off_a_fetch() {
    let (user, site) = (patient_user(), Site::start());
    let mut agent = user.isolated_agent(&[&site.origin]);
    let session = agent.call("status", json!({}))["session"].take();
    agent.begin("tools/call", &json!({ "name": "waybill_capture", "arguments": endless(&site) }));
    eventually("the site is asked", || site.requests().pop());
    user.run(&["sessions", "stop", string(&session)]).exits(0);
    let ended = || user.log(&["--refused"]).pop();
    assert_eq!(eventually("the call has ended", ended)["outcome"], "session_expired");
}
