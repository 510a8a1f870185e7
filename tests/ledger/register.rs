//! Content that an agent supplies, and reading it back.

use base64::prelude::*;
use serde_json::{Value, json};
use waybill_shared::digest::Sha256;

use crate::sample::*;
use crate::support::*;

#[test]
fn each_type_gets_a_name_that_is_safe_to_open() {
    let user = User::new();
    let mut agent = user.isolated_agent(&[]);
    let content = "<svg onload=x>Plain words???</svg>";
    for (media_type, names) in [
        ("text/plain; charset=utf-8", "text.txt"),
        ("TEXT/HTML", "text.txt original.html.txt"),
        ("application/json", "text.txt original.json"),
        ("text/csv", "text.txt original.txt"),
        ("image/svg+xml", "original.svg.txt"),
        ("application/pdf", "original.pdf"),
        ("application/x-sh", "original.bin"),
    ] {
        let input =
            json!({ "base64": BASE64_URL_SAFE_NO_PAD.encode(content), "media_type": media_type });
        let capture = agent.call("register", input);
        let artifacts = capture["artifacts"].as_array().unwrap();
        let found: Vec<_> = artifacts.iter().map(|artifact| string(&artifact["name"])).collect();
        assert_eq!(found.join(" "), names);
        assert_eq!(artifacts.last().unwrap()["sha256"], json!(Sha256::of(content)));
        assert_eq!(codes(&capture["warnings"]), ["agent_supplied"]);
        match agent.cite(&capture, "Plain words") {
            Ok(claim) => assert_eq!(codes(&claim["warnings"]), ["agent_supplied"]),
            Err(refusal) => assert!(!names.contains("text.txt"), "{refusal}"),
        }
    }
    let sealed = agent.call("seal", json!({}));
    assert_eq!(verdict(&user, string(&sealed["bundle"]["path"]), 0)["claims"]["grounded"], 4);
}

#[test]
fn bad_content_is_refused_and_starts_no_run() {
    let user = User::new();
    let mut agent = user.isolated_agent(&[]);
    for input in [
        json!({}),
        json!({ "text": "" }),
        json!({ "text": "a", "base64": "YQ==" }),
        json!({ "base64": "data:image/png;base64,YQ==" }),
        json!({ "base64": "/w==", "media_type": "text/plain" }),
        json!({ "text": "a", "media_type": "../../x" }),
        json!({ "text": "a", "source_url": "javascript:alert(1)" }),
        json!({ "text": 7 }),
    ] {
        agent.refused("register", input, "invalid_input");
    }
    let of_size = |size| json!({ "base64": BASE64_STANDARD.encode(vec![0; size]) });
    agent.refused("register", of_size((10 << 20) + 1), "too_large");
    user.run(&["runs"]).exits(0).says("No runs yet");
    assert_eq!(agent.call("register", of_size(10 << 20))["artifacts"][0]["bytes"], 10 << 20);
}

#[test]
fn a_source_address_loses_its_secrets() {
    let user = User::new();
    let input =
        json!({ "text": "a", "source_url": "https://a.example/?page=2&access_token=hunter2" });
    let capture = user.isolated_agent(&[]).call("register", input);
    let url = string(&capture["untrusted"]["url"]);
    assert!(url.contains("page=2") && !url.contains("hunter2"), "{url}");
}

/// Follows `next` to the end. The harness checks that each result is under 16 KB.
fn read_on(agent: &mut Agent, mut result: Value) -> String {
    assert!(result["next"].is_string(), "it fits one result");
    let mut whole = text(&result).to_owned();
    while let Some(next) = result.get("next") {
        result = agent.call("read", json!({ "cursor": next }));
        whole += text(&result);
    }
    whole
}

#[test]
fn long_results_come_in_pages_that_lose_nothing() {
    let user = User::new();
    let mut agent = user.isolated_agent(&[]);
    let lines: String = (0..2000).map(|i| format!("Line {i} says \"yes\"\t\\ 日本語.\n")).collect();
    for content in ["😀".repeat(10_000), "\"".repeat(20_000), lines.clone()] {
        let first = agent.call("register", json!({ "text": content }));
        assert_eq!(read_on(&mut agent, first), content);
    }
    let found = agent.call("read", json!({ "find": "SAYS" }));
    assert_eq!(found["matches"], 2000);
    assert_eq!(read_on(&mut agent, found.clone()), lines.trim_end());

    let quote =
        json!({ "capture": found["capture"], "quote": lines[..lines.find("Line 200 ").unwrap()] });
    let claim = agent.call("claim", json!({ "statement": "Yes.", "evidence": vec![quote; 20] }));
    let listing = agent.call("read", json!({ "run": claim["run"] }));
    assert_eq!(read_on(&mut agent, listing).matches("Line 199 ").count(), 20);
    agent.refused("read", json!({ "cursor": "made-up" }), "invalid_input");
}
