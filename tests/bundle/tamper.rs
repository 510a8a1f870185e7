//! A bag whose files were altered, with or without signing it again.

use serde_json::json;

use crate::sample::*;
use crate::support::*;

const CLAIMS: &str = "data/claims.jsonl";
const SEAL: &str = "data/seal.json";

#[test]
fn an_untouched_bundle_gives_the_three_answers() {
    let Sample { user, root, .. } = &Sample::new();
    let listed = shell(user, "ssh-keygen -l -f sender.pub").exits(0).out;
    let fingerprint = listed.split(' ').nth(1).unwrap();
    let expected = json!({
        "ok": true, "format": 1, "intact": true,
        "signer": { "fingerprint": fingerprint, "trusted": true },
        "root": root, "disclosure": "full",
        "claims": { "total": 2, "grounded": 2, "warned": 2, "withdrawn": 0 },
        "support": { "unsupported": 2 },
        "captures": { "total": 3, "withheld": 0 }, "log": { "index": 0, "size": 1 },
        "ignored": [], "problems": [],
    });
    assert_eq!(verdict(user, "full.zip", 0), expected);
    user.run(&["verify", "full.zip"]).exits(0).says(fingerprint).says("2 of 2 grounded");
}

#[test]
fn verify_needs_no_home_folder_and_writes_nothing() {
    let Sample { user, .. } = &Sample::new();
    let before = files(&user.path(""));
    Ran::from(user.command(&["verify", "full.zip", "--signer", "sender.pub"]).env_clear()).exits(0);
    Ran::from(user.command(&["verify", "full.zip"]).env("WAYBILL_HOME", "absent")).exits(3);
    assert_eq!(files(&user.path("")), before);
    assert!(!user.path("absent").exists());
}

#[test]
fn every_file_is_missed_and_every_change_to_one_is_named() {
    let sample = Sample::new();
    sample.export_cited();
    for zip in ["full.zip", "cited.zip"] {
        let bag = sample.unzip(zip);
        for name in files(&bag.path("")) {
            let original = std::fs::read(bag.path(&name)).unwrap();
            let expect = |code: &str, named: &str| {
                let verdict = verdict(&sample.user, "bag", 1);
                let mut problems = verdict["problems"].as_array().unwrap().iter();
                let is_it = |p: &serde_json::Value| {
                    p["code"] == code && string(&p["message"]).contains(named)
                };
                assert!(problems.any(is_it) && verdict["intact"] == false, "{name}: {verdict}");
            };
            let mut changed = original.clone();
            changed[original.len() - 40.min(original.len())] ^= 1;
            bag.write(&name, changed);
            if name.starts_with("tagmanifest") {
                expect("signature_invalid", SIGNATURE);
            } else {
                expect("file_changed", &name);
            }
            bag.remove(&name);
            expect(if name == SIGNATURE { "signature_missing" } else { "file_missing" }, &name);
            bag.write(&name, original);
        }
        verdict(&sample.user, "bag", 0);
    }
}

#[test]
fn an_extra_file_is_named_even_if_the_bag_was_signed_again() {
    let sample = Sample::new();
    for name in ["notes.html", "data/notes.txt", "data/captures/001-news.example/page.html"] {
        sample.unzip("full.zip").write(name, "<p>Read me first");
        fails(&sample.user, "bag", &["file_extra"], name);
    }
    sample.unzip("full.zip").write("data/notes.txt", "Unsealed").sign_again();
    fails(&sample.user, "bag", &["file_extra"], "which the seal does not cover");
}

#[test]
fn a_changed_claim_is_named_even_if_the_bag_was_signed_again() {
    let sample = Sample::new();
    let bag = sample.unzip("full.zip");
    let claims = bag.read(CLAIMS);
    bag.replace(CLAIMS, "The page says this.", "The page says otherwise.");
    fails(&sample.user, "bag", &["file_changed", "claim_changed"], "a claim was changed");

    let (first, second) = claims.trim_end().split_once('\n').unwrap();
    for altered in [
        bag.read(CLAIMS),
        claims.replace("agent_supplied", "harmless"),
        format!("{first}\n"),
        format!("{second}\n{first}\n"),
        format!("{claims}{first}\n"),
        String::new(),
    ] {
        bag.write(CLAIMS, altered).sign_again();
        fails(&sample.user, "bag", &["claim_changed"], "a claim was changed");
    }
}

#[test]
fn a_passage_that_is_not_in_its_capture_fails_though_all_was_signed_again() {
    let sample = Sample::new();
    sample.export_cited();
    for zip in ["full.zip", "cited.zip"] {
        sample.unzip(zip).reseal_claims();
        verdict(&sample.user, "bag", 0);
        for (old, new) in [
            ("$4.7 million", "$9.7 million"),
            ("\"start\":17,", "\"start\":18,"),
            ("\"start\":17,", "\"start\":18446744073709551615,"),
            ("\"capture\":\"cap_", "\"capture\":\"other_"),
            ("\"passages\":[", "\"passages\":[],\"unknown\":["),
            ("\"evidence\":[", "\"evidence\":[],\"unknown\":["),
        ] {
            sample.unzip(zip).replace(CLAIMS, old, new).reseal_claims();
            let verdict = fails(&sample.user, "bag", &["passage_not_found"], "not in its capture");
            assert_eq!(verdict["claims"]["grounded"], 1, "{new}");
        }
    }
}

#[test]
fn a_changed_capture_is_named_even_if_the_bag_was_signed_again() {
    let sample = Sample::new();
    sample.export_cited();
    for (zip, file, old, new) in [
        ("full.zip", "text.txt", "xylophone", "saxophone"),
        ("full.zip", "capture.json", "news.example", "gov.example"),
        ("full.zip", "contents.json", "text/plain", "text/html"),
        ("cited.zip", "sentences.json", "last year", "next year"),
    ] {
        let name = format!("data/captures/001-news.example/{file}");
        sample.unzip(zip).replace(&name, old, new).sign_again();
        fails(&sample.user, "bag", &["capture_changed"], &name);
    }
    let drop_one = |index: &mut serde_json::Value| {
        index["captures"].as_array_mut().unwrap().pop();
    };
    sample.unzip("full.zip").edit_json("data/index.json", drop_one).sign_again();
    fails(&sample.user, "bag", &["capture_changed"], "lacks 1 of the sealed captures");
}

#[test]
fn a_changed_seal_is_named() {
    let sample = Sample::new();
    let bag = sample.unzip("full.zip");
    bag.edit_json(SEAL, |seal| seal["sealed_at"] = "1999-01-01T00:00:00Z".into()).sign_again();
    fails(&sample.user, "bag", &["seal_invalid"], "does not match");
    bag.edit_json(SEAL, |seal| seal["root"] = "0".repeat(64).into());
    bag.sign(SEAL, "waybill-seal", "waybill/signing_key").sign_again();
    fails(&sample.user, "bag", &["seal_invalid"], "root");
}

#[test]
fn a_removed_misplaced_or_foreign_signature_is_named() {
    let sample = Sample::new();
    let (user, bag) = (&sample.user, sample.unzip("full.zip"));
    let own = verdict(user, "bag", 0)["signer"]["fingerprint"].take();
    bag.remove(SIGNATURE);
    let unsigned = fails(user, "bag", &["signature_missing"], "is missing");
    assert_eq!(unsigned["signer"], json!({ "fingerprint": null, "trusted": false }));

    bag.sign("tagmanifest-sha256.txt", "git", "waybill/signing_key");
    fails(user, "bag", &["signature_invalid"], "another purpose");

    make_key(user, "stranger");
    bag.sign("tagmanifest-sha256.txt", "waybill-bundle", "stranger");
    let foreign = verdict(user, "bag", 3);
    assert_eq!(codes(&foreign["problems"]), ["untrusted_signer"]);
    assert_eq!((&foreign["intact"], &foreign["signer"]["sealed_by"]), (&json!(true), &own));
    user.run(&["verify", "bag", "--signer", "sender.pub"]).exits(3).says("not trusted");
    user.run(&["verify", "bag", "--signer", "stranger.pub"]).exits(0);

    bag.replace(TEXT_FILE, "xylophone", "saxophone");
    fails(user, "bag", &["file_changed", "capture_changed", "untrusted_signer"], TEXT_FILE);
}

#[test]
fn a_newer_format_is_named_and_nothing_else_is_judged() {
    let sample = Sample::new();
    let bag = sample.unzip("full.zip");
    bag.replace("bag-info.txt", "Waybill-Format: 1", "Waybill-Format: 3").remove(SEAL);
    assert_eq!(fails(&sample.user, "bag", &["newer_format"], "upgrade Waybill")["format"], 3);
    sample.unzip("full.zip").write(SEAL, r#"{"format": 7}"#).sign_again();
    fails(&sample.user, "bag", &["newer_format"], "format 7");
}

#[test]
fn fields_from_a_later_waybill_are_ignored() {
    let sample = Sample::new();
    let bag = sample.unzip("full.zip");
    bag.replace(CLAIMS, "{", r#"{"mood":"calm","#).replace(CLAIMS, "agent_supplied", "novel");
    bag.reseal_claims();
    verdict(&sample.user, "bag", 0);
}

#[test]
fn a_verdict_stays_small_and_printable_whatever_the_names() {
    let sample = Sample::new();
    let bag = sample.unzip("full.zip");
    let quotes = "\"".repeat(200);
    for i in 0..100 {
        bag.write(&format!("{i}\u{202e}{quotes}"), "").write(&format!("._{i}{quotes}"), "");
    }
    let mut agent = sample.user.isolated_agent(&[]);
    let verdict = agent.call("verify", json!({ "path": bag.path("") }));
    assert_eq!(codes(&verdict["problems"])[0], "file_extra");
    assert!(verdict.to_string().contains("more like that"), "{verdict}");
    assert!(!verdict.to_string().contains('\u{202e}'));
}

#[test]
fn an_agent_is_told_no_name_from_outside_the_bag() {
    let sample = Sample::new();
    let (user, mut agent) = (&sample.user, sample.user.isolated_agent(&[]));
    sample.unzip("full.zip").write("added.txt", "");
    for (beside, code) in [
        ("touch diary", "file_extra"),
        ("touch ._diary", "file_extra"),
        ("ln -s absent diary", "unsafe_name"),
        ("mkdir diary; ln -s ../../../full.zip diary/link", "unsafe_name"),
        ("mkfifo diary", "unsafe_name"),
        ("touch C:diary", "unsafe_name"),
        ("mkdir a; touch a/diary 'a\\diary'", "duplicate_name"),
        ("dd of=diary bs=1048576 seek=257 count=0", "too_large"),
        // The folder now passes for the bag.
        (
            "touch bagit.txt tagmanifest-sha256.txt manifest-sha256.txt diary; rm -r bag",
            "signature_missing",
        ),
    ] {
        let lay_out = "rm -rf own link; mkdir own; ln -s own link; cp -R bag own; cd own";
        shell(user, &format!("{lay_out}; {beside}")).exits(0);
        for folder in ["own", "link"] {
            let told = agent.call("verify", json!({ "path": user.path(folder) }));
            assert_eq!(codes(&told["problems"])[0], code, "{beside}");
            assert!(!told.to_string().contains("diary"), "{told}");
            assert_eq!(told.to_string().contains("added.txt"), code == "file_extra", "{told}");
            assert!(verdict(user, folder, 1).to_string().contains("diary"), "{beside}");
        }
    }
}

#[test]
fn a_seal_dated_before_its_captures_or_in_the_future_is_remarked_on() {
    let sample = Sample::new();
    for (time, code, words) in [
        ("2001-01-01T00:00:00Z", "sealed_before_capture", "before its capture"),
        ("2999-01-01T00:00:00Z", "sealed_in_future", "in the future"),
    ] {
        sample
            .unzip("full.zip")
            .edit_json(SEAL, |seal| seal["sealed_at"] = time.into())
            .reseal_claims();
        assert_eq!(codes(&verdict(&sample.user, "bag", 0)["remarks"]), [code]);
        sample.user.run(&["verify", "bag"]).says(words);
    }
}
