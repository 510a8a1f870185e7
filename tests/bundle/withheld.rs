//! Format 2: a cited bundle that only counts its withdrawn claims.

use serde_json::json;
use waybill_shared::merkle;
use waybill_shared::record::BundleIndex;

use crate::sample::*;
use crate::support::*;

/// The second of three claims is withdrawn, and alone quotes its capture.
fn sample() -> Sample {
    let user = User::new();
    let mut agent = user.isolated_agent(&[]);
    let page =
        agent.call("register", json!({ "text": PAGE, "source_url": "https://news.example/a" }));
    let private = agent.call(
        "register",
        json!({ "text": "A diagnosis of narcolepsy.", "source_url": "https://clinic.example/" }),
    );
    agent.cite(&page, "The board met").unwrap();
    let mistake = agent.cite(&private, "narcolepsy").unwrap();
    agent.cite(&page, "Costs fell by 3%").unwrap();
    agent.call("withdraw", json!({ "claim": mistake["claim"] }));
    let sealed = agent.call("seal", json!({}));
    std::fs::write(user.path("sender.pub"), user.run(&["key"]).out).unwrap();
    let run = string(&sealed["run"]).to_owned();
    user.run(&["export", &run, "--omit-withdrawn", "-o", "standing.zip"]).exits(0);
    Sample { run, root: sealed["root"].clone(), user }
}

#[test]
fn a_withdrawn_claim_is_only_counted_when_asked_and_only_then_is_the_format_new() {
    let sample = sample();
    let (user, standing) = (&sample.user, verdict(&sample.user, "standing.zip", 0));
    assert_eq!((&standing["format"], &standing["root"]), (&json!(2), &sample.root));
    assert_eq!(
        standing["claims"],
        json!({ "total": 2, "grounded": 2, "warned": 2, "withdrawn": 1, "withheld": 1 })
    );
    let content = shell(user, "unzip -p standing.zip").out;
    assert!(
        !content.contains("narcolepsy")
            && !content.contains("clinic")
            && content.contains("Withheld: 1 withdrawn claim")
    );
    sample.unzip("standing.zip");
    python(user, &[repository("tests/other/verifier.py").to_str().unwrap(), "bag", "sender.pub"])
        .exits(0);

    sample.export_cited();
    assert_eq!(verdict(user, "cited.zip", 0)["format"], 1);
    user.run(&["export", &sample.run, "--omit-withdrawn", "--disclose", "full", "-o", "x.zip"])
        .exits(2)
        .says("every claim");
    let whole = Sample::new();
    whole.user.run(&["export", &whole.run, "--omit-withdrawn", "-o", "x.zip"]).exits(0);
    assert_eq!(verdict(&whole.user, "x.zip", 0)["format"], 1);
}

#[test]
fn a_standing_claim_cannot_be_passed_off_as_withdrawn() {
    let sample = sample();
    let bag = sample.unzip("standing.zip");
    let (mut index, claims): (BundleIndex, _) = (
        serde_json::from_str(&bag.read("data/index.json")).unwrap(),
        bag.read("data/claims.jsonl"),
    );
    let (first, last) = claims.trim_end().split_once('\n').unwrap();
    index.withheld_claims.push(merkle::leaf(&index.claim_salts.pop().unwrap(), &[last.as_bytes()]));
    bag.write("data/claims.jsonl", format!("{first}\n"))
        .write("data/index.json", json!(index).to_string())
        .sign_again();
    fails(&sample.user, "bag", &["claim_changed"], "removed");

    sample.unzip("standing.zip").replace("bag-info.txt", "Format: 2", "Format: 1").sign_again();
    fails(&sample.user, "bag", &["malformed"], "format 2");
}
