//! Claiming, withdrawing and sealing.

use std::fs;

use serde_json::{Value, json};
use waybill_shared::digest::Sha256;

use crate::sample::*;
use crate::support::*;

fn claim(capture: &Value, quote: &str) -> Value {
    json!({ "statement": "So it says.", "evidence": [{ "capture": capture["capture"], "quote": quote }] })
}

#[test]
fn a_refused_claim_offers_the_nearest_passage_and_leaves_the_run_usable() {
    let user = User::new();
    let mut agent = user.isolated_agent(&[]);
    let page = agent.call("register", json!({ "text": PAGE }));
    let mut half_true = claim(&page, "Costs fell");
    let false_quote = claim(&page, "Revenue reached $4.9 million")["evidence"][0].take();
    half_true["evidence"].as_array_mut().unwrap().push(false_quote);
    let refusal = agent.refused("claim", half_true, "quote_not_found");
    assert_eq!(refusal["untrusted"]["nearest"], "Revenue reached $4.7 million last year.");
    assert!(string(&refusal["message"]).starts_with("evidence[1]"));

    let made = agent.cite(&page, "the board met in Zu\u{308}rich").unwrap();
    assert_eq!(made["untrusted"]["passages"], json!(["The board met in Zürich"]));
    let sealed = agent.call("seal", json!({}));
    assert_eq!(verdict(&user, string(&sealed["bundle"]["path"]), 0)["claims"]["total"], 1);
}

#[test]
fn a_claim_past_its_limits_is_refused() {
    let user = User::new();
    let mut agent = user.isolated_agent(&[]);
    let page = agent.call("register", json!({ "text": format!("Far{}apart", " ".repeat(70_000)) }));
    let other_run = agent.call("register", json!({ "text": "Far", "run": "new" }));
    let quote = |page| claim(page, "Far")["evidence"][0].take();
    for (field, value, code) in [
        ("statement", json!(" "), "invalid_input"),
        ("statement", json!("x".repeat(8001)), "too_large"),
        ("type", json!("x".repeat(65)), "too_large"),
        ("evidence", json!([]), "invalid_input"),
        ("evidence", json!(vec![quote(&page); 21]), "too_large"),
        ("evidence", json!([quote(&page), quote(&other_run)]), "invalid_input"),
    ] {
        let mut input = claim(&page, "Far");
        input[field] = value;
        agent.refused("claim", input, code);
    }
    agent.refused("claim", claim(&page, &"x".repeat(8001)), "too_large");
    agent.refused("claim", claim(&page, "Far apart"), "too_large");
}

#[test]
fn a_strict_seal_names_the_claims_and_the_record_shows_their_withdrawal() {
    let user = User::new();
    let mut agent = user.isolated_agent(&[]);
    let page = agent.call("register", json!({ "text": PAGE }));
    let [first, second] = ["Costs fell", "Costs ... 3%"]
        .map(|quote| agent.cite(&page, quote).unwrap()["claim"].take());
    let strict = |agent: &mut Agent| {
        let refusal = agent.refused("seal", json!({ "strict": true }), "strict_refused");
        [&first, &second].map(|id| string(&refusal["message"]).contains(string(id)))
    };
    assert_eq!(strict(&mut agent), [true, true]);
    agent.call("withdraw", json!({ "claim": first }));
    assert_eq!(strict(&mut agent), [false, true]);
    for _ in 0..2 {
        agent.call("withdraw", json!({ "claim": second }));
    }
    let listing = agent.call("read", json!({ "run": page["run"] }));
    assert_eq!(text(&listing).matches("[withdrawn]").count(), 2);

    let sealed = agent.call("seal", json!({ "strict": true }));
    let bundle = string(&sealed["bundle"]["path"]);
    let counts = json!({ "total": 0, "grounded": 0, "warned": 0, "withdrawn": 2 });
    assert_eq!(verdict(&user, bundle, 0)["claims"], counts);
    shell(&user, &format!("unzip -p '{bundle}' '*/claims.jsonl' '*/report.html'"))
        .says("\"withdrawn_at\"")
        .says("Withdrawn on");
}

#[test]
fn a_sealed_run_never_changes() {
    let user = User::new();
    let mut agent = user.isolated_agent(&[]);
    agent.refused("seal", json!({}), "not_found");
    let page = agent.call("register", json!({ "text": PAGE }));
    let made = agent.cite(&page, "Costs fell").unwrap();
    let sealed = agent.call("seal", json!({}));
    let bytes = fs::read(string(&sealed["bundle"]["path"])).unwrap();
    assert_eq!(sealed["bundle"]["sha256"], json!(Sha256::of(&bytes)));
    assert_eq!(sealed["bundle"]["bytes"], bytes.len());

    agent.refused("claim", claim(&page, "Staff numbers held"), "run_sealed");
    agent.refused("withdraw", json!({ "claim": made["claim"] }), "run_sealed");
    agent.refused("register", json!({ "text": "More", "run": page["run"] }), "run_sealed");
    agent.refused("seal", json!({ "strict": true }), "strict_refused");
    assert_eq!(agent.call("seal", json!({})), sealed);
    assert_ne!(agent.call("register", json!({ "text": "More" }))["run"], page["run"]);
    assert_eq!(user.isolated_agent(&[]).call("seal", json!({ "run": page["run"] })), sealed);
}

#[test]
fn workspaces_do_not_see_each_others_runs() {
    let user = User::new();
    let (mut owner, mut other) = (user.agent_in("legal"), user.agent_in("press"));
    let page = owner.call("register", json!({ "text": PAGE.repeat(200) }));
    let made = owner.cite(&page, "Costs fell").unwrap();
    other.call("register", json!({ "text": "Its own" }));
    for (tool, input) in [
        ("read", json!({ "capture": page["capture"] })),
        ("read", json!({ "capture": page["capture"], "artifact": "text.txt" })),
        ("read", json!({ "run": page["run"] })),
        ("read", json!({ "cursor": string(&page["next"]) })),
        ("claim", claim(&page, "Costs fell")),
        ("withdraw", json!({ "claim": made["claim"] })),
        ("register", json!({ "text": "More", "run": page["run"] })),
        ("seal", json!({ "run": page["run"] })),
    ] {
        other.refused(tool, input, "not_found");
    }
    user.agent_in("legal").call("seal", json!({ "run": page["run"] }));
}
