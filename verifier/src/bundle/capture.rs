//! Checks one capture of a bundle against the seal.

use waybill_shared::digest::Sha256;
use waybill_shared::id::CaptureId;
use waybill_shared::merkle;
use waybill_shared::record::{Artifact, CaptureEntry, CaptureRecord, Contents, Disclosure, Seal};
use waybill_shared::resource;
use waybill_shared::verdict::Cause;

use super::bag::Bag;
use super::layout::{CONTENTS, RECORD, SENTENCES, TEXT, capture_folder};
use super::problems::shown;
use crate::lens::Recheck;
use crate::sentences::{Excerpts, Sentence, SentenceTree};

pub(super) struct Checked {
    pub folder: String,
    pub record: CaptureRecord,
    /// Empty in a cited bundle.
    pub artifacts: Vec<Artifact>,
    /// What the bundle shows of its text, if it is quoted.
    pub excerpts: Excerpts,
}

pub(super) fn check(
    bag: &mut Bag,
    (seal, disclosure): (&Seal, Disclosure),
    entry: &CaptureEntry,
    is_quoted: impl Fn(&CaptureId) -> bool,
    lenses: &mut Recheck,
) -> Option<Checked> {
    let folder = capture_folder(&entry.folder);
    let (record, bytes): (CaptureRecord, _) = bag.record(&format!("{folder}{RECORD}"))?;
    if !seal.captures.includes(entry.index, merkle::leaf(&entry.salt, &[&bytes]), &entry.path) {
        changed(bag, &folder, RECORD);
    }
    let (artifacts, excerpts) = match disclosure {
        Disclosure::Full => {
            let (artifacts, text) = check_contents(bag, &folder, &record, is_quoted(&record.id))?;
            lenses.add_capture(&record, Some(&text));
            (artifacts, Excerpts::whole(text))
        }
        Disclosure::Cited => {
            let (sentences, _): (Vec<Sentence>, _) = bag.record(&format!("{folder}{SENTENCES}"))?;
            let in_order =
                sentences.is_sorted_by(|a, b| a.start.saturating_add(a.text.len()) <= b.start);
            if !in_order || !sentences.iter().all(|sentence| sentence.is_in(&record.sentences)) {
                changed(bag, &folder, SENTENCES);
            }
            lenses.add_capture(&record, None);
            (Vec::new(), Excerpts::of(&sentences))
        }
    };
    Some(Checked { folder, record, artifacts, excerpts })
}

/// Checks a whole capture's files. Its text may be left empty unless it `is_quoted`.
fn check_contents(
    bag: &mut Bag,
    folder: &str,
    record: &CaptureRecord,
    is_quoted: bool,
) -> Option<(Vec<Artifact>, String)> {
    let (contents, bytes): (Contents, _) = bag.record(&format!("{folder}{CONTENTS}"))?;
    let digest = Sha256::of(bytes);
    if digest != record.contents {
        changed(bag, folder, CONTENTS);
    }
    let file = format!("{folder}{TEXT}");
    let has_text = contents.artifacts.iter().any(|artifact| artifact.name == TEXT);
    let is_read = has_text && (is_quoted || bag.tree(digest, &file).is_none());
    let text = if is_read { bag.bytes(&file) } else { Some(Vec::new()) };
    let mut as_listed = true;
    for artifact in &contents.artifacts {
        if bag
            .digest(&format!("{folder}{}", artifact.name))
            .is_some_and(|found| found != (artifact.sha256, artifact.bytes))
        {
            changed(bag, folder, &artifact.name);
            as_listed = false;
        }
    }
    for name in &contents.resources {
        let found = bag.digest(&format!("{}{name}", resource::FOLDER));
        if found.is_some_and(|(found, _)| Some(found) != resource::digest_of(name)) {
            changed(bag, resource::FOLDER, name);
        }
    }
    let text = String::from_utf8(text?).map_err(|_| changed(bag, folder, TEXT)).ok()?;
    let build =
        || Some(SentenceTree::new(&text, contents.seed, &contents.sentence_lengths)?.head());
    if as_listed
        && bag.tree(digest, &file).filter(|_| has_text).or_else(build) != Some(record.sentences)
    {
        changed(bag, folder, TEXT);
    }
    Some((contents.artifacts, text))
}

fn changed(bag: &mut Bag, folder: &str, file: &str) {
    bag.report(
        Cause::CaptureChanged,
        format!("{} is not what was sealed", shown(&format!("{folder}{file}"))),
    );
}
