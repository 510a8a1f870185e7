//! Bundles from before captures had optional parts, and derivations that do not hold.

use std::fs;

use base64::prelude::*;
use serde_json::json;
use waybill_shared::digest::Sha256;
use waybill_shared::merkle::{self, Tree};
use waybill_shared::record::BundleIndex;

use crate::sample::*;
use crate::support::*;

const OCR: &str = "data/captures/002-supplied";

fn earlier(name: &str) -> String {
    repository("tests/bundle/earlier").join(name).display().to_string()
}

/// A sealed run with a registered picture, the words read from it, and a claim on those.
fn read_picture() -> Sample {
    let user = User::new();
    let picture = BASE64_STANDARD.encode(user.unzipped(&earlier("full.zip"), "*/screenshot.png"));
    let mut agent = user.isolated_agent(&[]);
    let source = agent.call("register", json!({ "base64": picture, "media_type": "image/png" }));
    let read = agent.call("capture", json!({ "ocr": { "capture": source["capture"] } }));
    let claim = agent.cite(&read, "The harbour closes at dusk.").unwrap();
    assert_eq!(codes(&claim["warnings"]), ["agent_supplied", "ocr_text"]);
    let sealed = agent.call("seal", json!({}));
    fs::copy(string(&sealed["bundle"]["path"]), user.path("full.zip")).unwrap();
    Sample { run: string(&sealed["run"]).to_owned(), root: sealed["root"].clone(), user }
}

/// What a dishonest signer would do after changing the second capture's `contents.json`.
fn seal_again(bag: &Bag) {
    let contents = Sha256::of(bag.read(&format!("{OCR}/contents.json")));
    bag.edit_json(&format!("{OCR}/capture.json"), |record| record["contents"] = json!(contents));
    let mut index: BundleIndex = serde_json::from_str(&bag.read("data/index.json")).unwrap();
    let tree = Tree::from_iter(index.captures.iter().map(|entry| {
        let record = bag.read(&format!("data/captures/{}/capture.json", entry.folder));
        merkle::leaf(&entry.salt, &[record.as_bytes()])
    }));
    index.captures.iter_mut().for_each(|entry| entry.path = tree.path(entry.index as usize));
    bag.write("data/index.json", json!(index).to_string());
    bag.reseal(|seal| seal.captures = tree.head());
}

#[test]
fn earlier_bundles_still_verify() {
    for name in ["full.zip", "cited.zip"] {
        let arguments = ["verify", &earlier(name), "--signer", &earlier("signer.pub"), "--json"];
        assert_eq!(User::new().run(&arguments).exits(0).json()["claims"]["grounded"], 1);
    }
}

#[test]
fn a_derivation_that_does_not_hold_is_named_even_under_a_good_seal() {
    let sample = read_picture();
    let (contents, reading) = (format!("{OCR}/contents.json"), format!("{OCR}/ocr.json"));
    seal_again(&sample.unzip("full.zip"));
    verdict(&sample.user, "bag", 0);

    let bag = sample.unzip("full.zip");
    let other = json!(Sha256::of("another picture"));
    bag.edit_json(&contents, |listed| listed["artifacts"][1]["derived"]["sha256"] = other);
    seal_again(&bag);
    fails(&sample.user, "bag", &["derivation_mismatch"], "ocr.json is not what original.png gives");

    let bag = sample.unzip("full.zip");
    let changed = json!(Sha256::of(bag.replace(&reading, "dusk", "dawn").read(&reading)));
    bag.edit_json(&contents, |listed| {
        listed["artifacts"][0]["derived"]["sha256"] = changed.clone();
        listed["artifacts"][1]["sha256"] = changed;
    });
    seal_again(&bag);
    fails(&sample.user, "bag", &["derivation_mismatch"], "text.txt is not what ocr.json gives");
}

#[test]
fn a_joined_run_keeps_what_was_derived_from_what() {
    let Sample { user, run, .. } = &read_picture();
    let other = user.isolated_agent(&[]).call("register", json!({ "text": "More." }))["run"].take();
    let joined = user.run(&["runs", "join", string(&other), run]).exits(0).out;
    let joined = joined.split_whitespace().find(|word| word.starts_with("run_")).unwrap();
    user.run(&["export", joined, "-o", "joined.zip"]).exits(0);
    shell(user, "unzip -p joined.zip '*/report.html'")
        .says("original.png of a capture of this page");
}

#[test]
fn ocr_refuses_what_is_no_picture_and_says_what_it_lacks() {
    let user = User::new();
    let mut agent = user.isolated_agent(&[]);
    let names = json!({ "base64": BASE64_STANDARD.encode("one.png\ntwo.png\n"), "media_type": "image/png" });
    let input = json!({ "ocr": { "capture": agent.call("register", names)["capture"] } });
    let refusal = agent.refused("capture", input.clone(), "invalid_input");
    assert_eq!(refusal["message"], "original.png is not a PNG or JPEG");
    let refusal =
        agent.refused("capture", json!({ "ocr": { "language": "../eng" } }), "invalid_input");
    assert!(string(&refusal["hint"]).contains("eng"), "{refusal}");

    let flags = ["mcp", "--isolated", "--strict-network"];
    let mut bare = Agent::start(user.command(&flags).env("PATH", user.path("tmp")));
    bare.refused("capture", input.clone(), "ocr_unavailable");
    user.agent_in("other").refused("capture", input, "not_found");
}
