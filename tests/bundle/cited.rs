//! A bundle that shows only the cited sentences.

use std::fs;

use serde_json::{Value, json};
use waybill_shared::digest::Sha256;

use crate::sample::*;

#[test]
fn a_cited_bundle_has_the_same_root_and_says_what_it_withholds() {
    let sample = Sample::new();
    sample.export_cited();
    let cited = verdict(&sample.user, "cited.zip", 0);
    assert_eq!((&cited["root"], &cited["disclosure"]), (&sample.root, &json!("cited")));
    assert_eq!(cited["claims"], verdict(&sample.user, "full.zip", 0)["claims"]);
    assert_eq!(cited["captures"], json!({ "total": 3, "withheld": 2 }));
    sample.user.run(&["verify", "cited.zip"]).exits(0).says("withheld: 2 uncited");
    let report = sample.unzip("cited.zip").read("report.html");
    assert!(report.contains("Only the cited sentences") && report.contains("2 uncited captures"));
}

#[test]
fn nothing_uncited_is_in_a_cited_bundle_or_can_be_guessed_from_it() {
    let sample = Sample::new();
    sample.export_cited();
    let everything = |bag: &Bag| -> Vec<u8> {
        let with_name = |name: String| [fs::read(bag.path(&name)).unwrap(), name.into()].concat();
        files(&bag.path("")).into_iter().flat_map(with_name).collect()
    };
    let bag = sample.unzip("full.zip");
    let contents: Value =
        serde_json::from_str(&bag.read("data/captures/001-news.example/contents.json")).unwrap();
    let words = ["xylophone", "Staff", "quetzal", "narcolepsy", "clinic", "marmoset"];
    let hashes = [PAGE.as_bytes(), UNCITED.as_bytes(), PICTURE].map(|x| Sha256::of(x).to_string());
    let secrets = || {
        let seed = contents["seed"].as_str().unwrap();
        words.into_iter().chain(hashes.iter().map(String::as_str)).chain([seed])
    };
    let full = everything(&bag);
    assert!(secrets().all(|secret| holds(&full, secret)));

    let bag = sample.unzip("cited.zip");
    let cited = everything(&bag);
    secrets().for_each(|secret| assert!(!holds(&cited, secret), "{secret}"));
    let captures = files(&bag.path("data/captures"));
    assert_eq!(captures, ["001-news.example/capture.json", "001-news.example/sentences.json"]);

    // No hash is a function of the content alone: a second run of the same content shares none.
    let twin = Sample::new();
    twin.export_cited();
    let twins = everything(&twin.unzip("cited.zip"));
    let constant =
        ["bagit.txt", "time/inclusion.json"].map(|name| Sha256::of(bag.read(name)).to_string());
    let text = String::from_utf8(cited).unwrap();
    let shown: Vec<_> = text
        .split(|c: char| !c.is_ascii_hexdigit())
        .filter(|hex| hex.len() >= 32 && constant.iter().all(|same| same != hex))
        .collect();
    assert!(shown.len() > 20);
    shown.iter().for_each(|hex| assert!(!holds(&twins, hex), "{hex}"));
}
