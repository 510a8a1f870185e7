//! `verify`, on bundles changed by someone with no key, with a trusted key, and with the sealer's.

use serde_json::{Value, json};
use waybill_shared::record::{BundleIndex, CaptureRecord, ClaimRecord};
use waybill_system::keys::SigningKey;
use waybill_verifier::bundle::{Verdict, verify_bytes};
use waybill_verifier::sentences::Sentence;
use waybill_verifier::time::Roots;
use waybill_verifier::trust::Trust;

use super::bag::{Bag, CLAIMS, INDEX};
use super::{Dice, Target, case, der, is_printable, json, signature, text};

const TIMESTAMP: &str = "time/seal.tsr";
#[rustfmt::skip]
const WORDS: &[&str] = &[
    "full", "cited", "text.txt", "page.html", "contents.json", "../002-127.0.0.1/text.txt",
    "markdown/1", "markdown/2", "json-pointers/1", "cue-lines/1", "ocr-lines/1", "figure", "price", "agent",
    "withdrawn_at", "lens", "derived", "tls", "plan", "min_words", "@type", "@graph", "offers",
];

struct Scene {
    /// A full and a cited bundle of one run, each zipped and unzipped.
    seeds: [(Vec<u8>, Bag); 2],
    /// Trusted, but not the key that sealed the run.
    key: SigningKey,
    trust: Trust,
    roots: Roots,
}

pub fn target() -> Target {
    let key = signature::key(1);
    let sealer = String::from_utf8(case("fuzz/signer.pub")).unwrap();
    let scene = Scene {
        seeds: ["fuzz/full.zip", "fuzz/cited.zip"].map(case).map(|zip| {
            let bag = Bag::unzip(&zip);
            (zip, bag)
        }),
        trust: Trust::given(&format!("{sealer}\n{}", key.signer())).unwrap(),
        key,
        roots: Roots::parse(&case("fuzz/tsa-root.pem")).unwrap(),
    };
    let sound = scene.verify(&scene.seeds[0].0, true);
    assert!(sound.ok, "{}", json!(sound));
    let expected = [
        "zip: damaged_archive",
        "edited: file_changed",
        "signed again: capture_changed",
        "timestamp: timestamp_invalid",
        "sealed again: derivation_mismatch",
        "sealed again: ok",
    ];
    Target::new(150, &expected, move |dice| {
        let (zip, bag) = &scene.seeds[usize::from(dice.one_in(4))];
        let (forgery, verdict) = match dice.below(10) {
            0 | 1 => ("zip", scene.damaged(dice, zip, bag)),
            2 => ("edited", scene.edited(dice, bag)),
            3 | 4 => ("signed again", scene.signed_again(dice, bag, &sound)),
            5 => ("timestamp", scene.restamped(dice, bag, &sound)),
            _ => ("sealed again", scene.sealed_again(dice, bag)),
        };
        let cause = verdict.problems.first().map(|problem| json!(problem.code));
        format!("{forgery}: {}", cause.as_ref().and_then(Value::as_str).unwrap_or("ok"))
    })
}

impl Scene {
    /// Only what is no content, like a file's date, can change unnoticed.
    fn damaged(&self, dice: &Dice, zip: &[u8], bag: &Bag) -> Verdict {
        let mut zip = zip.to_vec();
        for _ in 0..dice.few(3) {
            // A byte steers the most in a header.
            let headers =
                (0..zip.len()).filter(|at| zip[*at] == b'P' && zip.get(at + 1) == Some(&b'K'));
            let headers: Vec<_> = headers.chain([dice.below(zip.len())]).collect();
            let start = *dice.pick(&headers);
            let place = start..zip.len().min(start + 50);
            let mut header = zip[place.clone()].to_vec();
            text::mutate_bytes(dice, &mut header);
            if !dice.one_in(4) {
                header.resize(place.len(), 0);
            }
            zip.splice(place, header);
        }
        let verdict = self.verify(&zip, true);
        assert!(!verdict.ok || Bag::unzip(&zip) == *bag);
        verdict
    }

    /// Only the signature's armour can change unnoticed.
    fn edited(&self, dice: &Dice, sound: &Bag) -> Verdict {
        let bag = changed(dice, sound, |_| true);
        let verdict = self.verify(&bag.zip(), true);
        let signed = |bag: &Bag| {
            let mut files = bag.0.clone();
            files.retain(|name, _| name != "tagmanifest-sha256.txt.sig" && !name.ends_with('/'));
            files
        };
        assert!(!verdict.ok || !verdict.ignored.is_empty() || signed(&bag) == signed(sound));
        verdict
    }

    /// A key that did not seal the run cannot change what was sealed.
    fn signed_again(&self, dice: &Dice, sound: &Bag, before: &Verdict) -> Verdict {
        let mut bag = changed(dice, sound, |name| !name.contains("manifest"));
        bag.list(&self.key);
        let verdict = self.verify(&bag.zip(), dice.one_in(2));
        if verdict.ok {
            assert_eq!((verdict.root, bag.lines(CLAIMS)), (before.root, sound.lines(CLAIMS)));
            for (name, content) in
                bag.0.iter().filter(|(name, _)| name.starts_with("data/captures/"))
            {
                let is_sealed = sound.0.values().any(|sealed| sealed == content);
                assert!(is_sealed || name.ends_with("/sentences.json"), "{name}");
            }
            assert_grounded(&bag);
        }
        verdict
    }

    /// A timestamp that checks has the time that the authority gave.
    fn restamped(&self, dice: &Dice, sound: &Bag, before: &Verdict) -> Verdict {
        let mut bag = sound.clone();
        let reply =
            (0..dice.few(3)).fold(bag.0[TIMESTAMP].clone(), |it, _| der::mutated(dice, &it));
        bag.0.insert(TIMESTAMP.into(), reply);
        bag.list(&self.key);
        let verdict = self.verify(&bag.zip(), true);
        assert!(!verdict.ok || json!(verdict.timestamp) == json!(before.timestamp));
        verdict
    }

    /// Whoever seals can say anything, but cannot quote what is not there.
    fn sealed_again(&self, dice: &Dice, sound: &Bag) -> Verdict {
        let mut bag =
            changed(dice, sound, |name| name.starts_with("data/") && !name.ends_with(".sig"));
        bag.seal(&self.key, dice.one_in(2));
        bag.list(&self.key);
        let verdict = self.verify(&bag.zip(), false);
        if verdict.ok {
            assert_grounded(&bag);
        }
        verdict
    }

    /// Any verdict fits into a tool's result, and is safe to print.
    fn verify(&self, zip: &[u8], wants_timestamp: bool) -> Verdict {
        let verdict =
            verify_bytes(zip.to_vec(), &self.trust, wants_timestamp.then_some(&self.roots));
        assert_eq!(verdict.ok, verdict.exit_code() == 0);
        assert!(json!(verdict).to_string().len() < 16_000);
        for line in verdict.problems.iter().map(|it| &it.message).chain(&verdict.ignored) {
            assert!(is_printable(line) && !line.contains('\n'), "{line:?}");
        }
        verdict
    }
}

/// The bag with a few of its files changed, moved or removed.
fn changed(dice: &Dice, bag: &Bag, is_open: fn(&str) -> bool) -> Bag {
    let mut names: Vec<_> = bag.0.keys().map(String::as_str).filter(|name| is_open(name)).collect();
    // These have the most that is parsed.
    names.extend([CLAIMS; 5].into_iter().chain([INDEX; 2]));
    let mut bag = bag.clone();
    for _ in 0..dice.few(3) {
        let name = *dice.pick(&names);
        let Some(mut content) = bag.0.remove(name) else { continue };
        let old = String::from_utf8_lossy(&content).into_owned();
        match dice.below(30) {
            0 => continue,
            1 => drop(bag.0.insert(text::mutated(dice, name), content.clone())),
            2 => content = bag.0.get(*dice.pick(&names)).cloned().unwrap_or_default(),
            _ if name == CLAIMS && !old.is_empty() => {
                let mut lines: Vec<_> = old.lines().map(str::to_owned).collect();
                let at = dice.below(lines.len());
                lines[at] = json::mutated(dice, &lines[at], WORDS);
                if dice.one_in(8) {
                    dice.rearrange(&mut lines);
                }
                content = (lines.join("\n") + "\n").into();
            }
            _ if name.ends_with(".json") => content = json::mutated(dice, &old, WORDS).into(),
            _ if name.ends_with(".sig") => content = signature::mutated(dice, &old).into(),
            _ => (0..dice.few(12)).for_each(|_| text::mutate_bytes(dice, &mut content)),
        }
        bag.0.insert(name.to_owned(), content);
    }
    bag
}

/// Finds every quoted passage at its offset in the files, without the verifier's help.
fn assert_grounded(bag: &Bag) {
    let index: BundleIndex = bag.json(INDEX).unwrap();
    for line in bag.lines(CLAIMS) {
        let claim: ClaimRecord = serde_json::from_slice(line).unwrap();
        assert!(!claim.evidence.is_empty());
        for evidence in claim.evidence {
            let mut folders =
                index.captures.iter().map(|it| format!("data/captures/{}", it.folder));
            let is_quoted = |folder: &String| {
                let record: CaptureRecord = bag.json(&format!("{folder}/capture.json")).unwrap();
                record.id == evidence.capture
            };
            let folder = folders.find(is_quoted).unwrap();
            let mut text = bag.0.get(&format!("{folder}/text.txt")).cloned().unwrap_or_default();
            let shown: Option<Vec<Sentence>> = bag.json(&format!("{folder}/sentences.json"));
            for sentence in shown.into_iter().flatten() {
                text.resize(sentence.start, 0);
                text.extend(sentence.text.bytes());
            }
            assert!(!evidence.passages.is_empty());
            assert!(evidence.passages.iter().all(|it| text[it.range()] == *it.text.as_bytes()));
        }
    }
}
