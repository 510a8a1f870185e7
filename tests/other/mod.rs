//! Waybill's formats, checked by other implementations.

use std::fs;

use serde_json::json;
use waybill_shared::digest::{Salt, Sha256};
use waybill_shared::merkle::{self, Tree};

use crate::sample::*;
use crate::support::*;

const SPECIFICATION: &str = include_str!("../../docs/bundle-format.md");

fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.rsplit_once(start).unwrap().1.split_once(end).unwrap().0
}

#[test]
fn the_commands_in_the_report_and_the_manual_check_a_bundle() {
    let sample = Sample::new();
    let (user, bag) = (&sample.user, sample.unzip("full.zip"));
    let commands = between(&bag.read("report.html"), "<pre>", "</pre>")
        .replace("&quot;", "\"")
        .replace("&lt;", "<")
        .replace("&gt;", ">")
        .replace("&amp;", "&");
    assert_eq!(commands, between(SPECIFICATION, "```sh\n", "\n```"));
    let check = || shell(user, &format!("cd bag\n{commands}"));
    check().exits(0).says("Good \"waybill-bundle\" signature").says("text.txt: OK");

    bag.replace(TEXT_FILE, "4.7", "9.7");
    assert!(!check().exits(1).says("text.txt: FAILED").out.contains("Good"));
    make_key(user, "stranger");
    bag.sign_again().sign("tagmanifest-sha256.txt", "waybill-bundle", "stranger");
    check().exits(255).says("Could not verify signature");
}

#[test]
fn bagit_accepts_the_bag() {
    let sample = Sample::new();
    sample.export_cited();
    let validate = || python(&sample.user, &["-m", "bagit", "--validate", "bag"]);
    for zip in ["cited.zip", "full.zip"] {
        sample.unzip(zip);
        validate().exits(0).says("is valid");
    }
    sample.unzip("full.zip").replace(TEXT_FILE, "4.7", "9.7");
    validate().exits(1);
}

#[test]
fn a_verifier_written_from_the_manual_agrees() {
    let sample = Sample::new();
    sample.export_cited();
    let verifier = repository("tests/other/verifier.py");
    let verify = || python(&sample.user, &[verifier.to_str().unwrap(), "bag", "sender.pub"]);
    for (zip, text) in [("full.zip", "text.txt"), ("cited.zip", "sentences.json")] {
        let bag = sample.unzip(zip);
        verify().exits(0).says(string(&sample.root));
        bag.replace(&format!("data/captures/001-news.example/{text}"), "last year", "next year");
        verify().exits(1).says("step 3");
        bag.sign_again();
        verify().exits(1).says("step 6");
        sample.unzip(zip).replace("data/claims.jsonl", "says", "sang").sign_again();
        verify().exits(1).says("step 5");
    }
}

#[test]
fn the_manual_names_every_cause() {
    let source = fs::read_to_string(repository("shared/src/verdict.rs")).unwrap();
    let manual = SPECIFICATION.replace('_', "");
    for cause in between(&source, "pub enum Cause {", "}").split_whitespace() {
        let code = format!("`{}`", cause.trim_end_matches(',').to_lowercase());
        assert!(manual.contains(&code), "{cause}");
    }
}

#[test]
fn merkle_roots_and_paths_are_those_of_pymerkle() {
    const SCRIPT: &str = r#"
import json, pymerkle
tree, sizes = pymerkle.InmemoryTree(algorithm="sha256"), []
for size in range(41):
    # It counts leaves from 1, and puts the leaf's own hash into the path.
    paths = [tree.prove_inclusion(i + 1).serialize()["path"] for i in range(size)]
    paths = [[node for node in path if node != tree.get_leaf(i + 1).hex()] for i, path in enumerate(paths)]
    sizes.append([tree.get_state().hex(), paths])
    tree.append_entry(bytes([size] * 16) + b"leaf %d" % size)
print(json.dumps(sizes))
"#;
    let theirs = python(&User::new(), &["-c", SCRIPT]).exits(0).json();
    for size in 0..=40_u8 {
        let leaf = |i| merkle::leaf(&Salt([i; 16]), &[format!("leaf {i}").as_bytes()]);
        let tree: Tree = (0..size).map(leaf).collect();
        let paths: Vec<Vec<Sha256>> = (0..size).map(|i| tree.path(i.into())).collect();
        assert_eq!(json!([tree.head().root, paths]), theirs[usize::from(size)], "size {size}");
        for (i, path) in (0..).zip(&paths) {
            assert!(tree.head().includes(i.into(), leaf(i), path), "leaf {i} of {size}");
        }
    }
}
