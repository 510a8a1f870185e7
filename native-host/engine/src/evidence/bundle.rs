//! Writes a sealed run as a bundle.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use waybill_ledger::{Leaf, Ledger, Sealed};
use waybill_shared::capture::File;
use waybill_shared::digest::Sha256;
use waybill_shared::id::RunId;
use waybill_shared::merkle::{self, Tree};
use waybill_shared::net::Origin;
use waybill_shared::record::{
    BundleIndex, CaptureEntry, CaptureRecord, Contents, Disclosure, Extent,
    FORMAT_WITH_WITHHELD_CLAIMS, Passage, pretty,
};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::resource;
use waybill_shared::text::MarkKind;
use waybill_system::home;
use waybill_system::home::Draft;
use waybill_system::keys::SigningKey;
use waybill_verifier::bundle::layout::{
    CAPTURES, CLAIMS, CONTENTS, INDEX, RECORD, REPORT, SEAL, SEAL_SIGNATURE, SENTENCES,
};
use waybill_verifier::bundle::{Cause, Packer, hash};
use waybill_verifier::report::{self, Medium, Report, Times};
use waybill_verifier::sentences::{Excerpts, SentenceTree};
use waybill_verifier::signature::Namespace;
use waybill_verifier::trust::Trust;

use super::views::{self, Source};
use super::{Pace, read_run};
use crate::evidence::damaged;
use crate::evidence::seal::passages_by_capture;
use crate::evidence::texts::stored_text;

/// Of one capture.
const MAX_STRUCK: usize = 20_000;

/// A bundle or a web archive on disk.
pub struct Written {
    pub sha256: Sha256,
    pub bytes: u64,
    pub path: PathBuf,
}

impl Written {
    /// Hashes a complete draft, and gives it its name.
    pub(super) fn finish(draft: Draft) -> Result<Self, Refusal> {
        let path = draft.path().to_owned();
        let failed = |error: io::Error| home::failed("write", &path, &error);
        let (sha256, bytes) = draft.file.reopen().and_then(hash).map_err(failed)?;
        draft.replace().map_err(failed)?;
        Ok(Self { sha256, bytes, path })
    }
}

/// Fills `draft`, and only then gives it its name.
pub fn write(
    ledger: &Ledger,
    key: &SigningKey,
    sealed: &Sealed,
    extent: Extent,
    draft: Draft,
    pace: Pace,
) -> Result<Written, Refusal> {
    fill(ledger, key, sealed, extent, &draft, pace)?;
    Written::finish(draft)
}

/// Writes the bundle, and verifies it.
pub(super) fn fill(
    ledger: &Ledger,
    key: &SigningKey,
    sealed: &Sealed,
    extent: Extent,
    draft: &Draft,
    pace: Pace,
) -> Result<(), Refusal> {
    pack(ledger, key, sealed, extent, draft, pace)
        .map_err(|fault| fault.into_refusal(draft.path()))?;
    pace("Verifying the bundle")?;
    let verdict = waybill_verifier::bundle::verify(draft.file.path(), &Trust::only(key.signer()));
    if let Some(problem) = verdict.problems.first() {
        let hint = "Export it with the other disclosure, or split the work into smaller runs.";
        return Err(match problem.code {
            Cause::TooLarge => Refusal::new(Code::TooLarge, problem.message.clone(), hint),
            _ => damaged(format_args!("{} ({})", sealed.seal.run, problem.message)),
        });
    }
    Ok(())
}

#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub(super) enum Fault {
    Io(#[from] io::Error),
    Refused(#[from] Refusal),
}

impl Fault {
    pub fn into_refusal(self, path: &Path) -> Refusal {
        match self {
            Self::Io(error) => home::failed("write", path, &error),
            Self::Refused(refusal) => refusal,
        }
    }
}

type FilePacker<'a> = Packer<'a, BufWriter<&'a std::fs::File>>;

fn pack(
    ledger: &Ledger,
    key: &SigningKey,
    sealed: &Sealed,
    extent: Extent,
    draft: &Draft,
    pace: Pace,
) -> Result<(), Fault> {
    let run = &sealed.seal.run;
    let (leaves, claims) = read_run(ledger, run, |tx| Ok((tx.leaves(run)?, tx.claims(run)?)))?;
    let (claims, withheld): (Vec<_>, Vec<_>) =
        claims.into_iter().partition(|row| extent.shows(&row.claim));
    if !withheld.is_empty() && withheld.len() != sealed.seal.withdrawn.len() {
        let message = format!(
            "an earlier Waybill sealed {run}, and its seal does not say which claims are withdrawn"
        );
        let hint = "Export it with its withdrawn claims, or join it with another run, which is then sealed anew.";
        return Err(Refusal::new(Code::InvalidInput, message, hint).into());
    }
    let disclosure = extent.disclosure();
    let cited = passages_by_capture(claims.iter().map(|row| &row.claim));
    let tree: Tree =
        leaves.iter().map(|leaf| merkle::leaf(&leaf.salt, &[leaf.record.as_bytes()])).collect();

    let mut packer = Packer::new(BufWriter::new(draft.file.as_file()), &sealed.seal);
    let mut report = Report::new(
        &sealed.seal,
        disclosure,
        claims.iter().map(|row| &row.claim).collect(),
        withheld.len(),
        Medium::Bundle,
    );
    let (mut entries, mut resources) = (Vec::new(), BTreeSet::new());
    for (position, leaf) in leaves.iter().enumerate() {
        let record: CaptureRecord = serde_json::from_str(&leaf.record).map_err(|_| damaged(run))?;
        let passages = cited.get(&record.id).map_or(&[][..], Vec::as_slice);
        if disclosure == Disclosure::Cited && passages.is_empty() {
            continue;
        }
        pace(&format!("Writing capture {} of {}", position + 1, leaves.len()))?;
        let folder = folder_name(position, &record);
        let contents: Contents = serde_json::from_str(&leaf.contents).map_err(|_| damaged(run))?;
        let capture = Capture {
            folder: format!("{CAPTURES}{folder}/"),
            leaf,
            record: &record,
            contents: &contents,
        };
        packer.add(&format!("{}{RECORD}", capture.folder), &leaf.record)?;
        let page = read_run(ledger, run, |tx| {
            Ok(tx.annotated(&record.id, stored_text(tx, &record.id)?.unwrap_or_default())?)
        })?;
        let struck =
            page.marks.iter().filter(|mark| mark.kind == MarkKind::Struck && !passages.is_empty());
        let struck: Vec<_> = struck.map(|mark| mark.start..mark.end).take(MAX_STRUCK).collect();
        let (excerpts, artifacts, views) = match disclosure {
            Disclosure::Full => {
                let original = capture.pack_whole(ledger, run, &mut packer)?;
                let (text, outline, provenance) = (&page.text, &page.outline, &record.provenance);
                let views = views::of(
                    &Source { name: &folder, provenance, text, struck: &struck, outline, original },
                    report.quotes_in(&record.id),
                );
                views.files.iter().try_for_each(|(name, view)| packer.add(name, view))?;
                resources.extend(contents.resources.iter().cloned());
                (Excerpts::whole(page.text), contents.artifacts.as_slice(), views.links)
            }
            Disclosure::Cited => {
                (capture.pack_cited(&page.text, passages, &mut packer)?, &[][..], HashMap::new())
            }
        };
        report.add(&report::Capture {
            folder: &capture.folder,
            record: &record,
            artifacts,
            text: &excerpts,
            struck: &struck,
            views: &views,
        });
        entries.push(CaptureEntry {
            folder,
            index: position as u64,
            salt: leaf.salt,
            path: tree.path(position),
            struck: excerpts.clip(struck.into_iter()),
        });
    }
    for name in resources {
        pace("Writing the pages' resources")?;
        let resource = read_run(ledger, run, |tx| tx.resource(&name)?.ok_or_else(|| damaged(run)))?;
        packer.add(&format!("{}{name}", resource::FOLDER), resource.content)?;
    }
    let withheld_claims =
        withheld.iter().map(|row| merkle::leaf(&row.salt, &[row.json.as_bytes()])).collect();
    let claim_salts = claims.iter().map(|row| row.salt).collect();
    packer
        .add(CLAIMS, claims.iter().flat_map(|row| [row.json.as_str(), "\n"]).collect::<String>())?;
    packer.add(
        INDEX,
        pretty(&BundleIndex { disclosure, captures: entries, claim_salts, withheld_claims }),
    )?;
    packer.add(SEAL, &sealed.json)?;
    packer.add(SEAL_SIGNATURE, &sealed.signature)?;
    let times = ledger.read(|tx| {
        Ok(Times { entry: tx.log_entry(Sha256::of(&sealed.json))?, timestamp: tx.timestamp(run)? })
    })?;
    times.files().into_iter().try_for_each(|(name, content)| packer.add(name, content))?;
    // A file may hold more than its text, such as comments.
    if let Some(answer) = sealed.seal.answer.as_ref().filter(|_| disclosure == Disclosure::Full) {
        let file =
            read_run(ledger, run, |tx| tx.answer_document(run)?.ok_or_else(|| damaged(run)))?;
        packer.add(&answer.document.name, file)?;
    }
    packer.add(REPORT, report.render(&key.signer(), &times))?;
    let format = if withheld.is_empty() { sealed.seal.format } else { FORMAT_WITH_WITHHELD_CLAIMS };
    let signature = key.sign(Namespace::Bundle, packer.close(format)?.as_bytes())?;
    Ok(packer.finish(&signature)?)
}

struct Capture<'a> {
    folder: String,
    leaf: &'a Leaf,
    record: &'a CaptureRecord,
    contents: &'a Contents,
}

impl Capture<'_> {
    /// Gives back the file in which its quotes can be shown.
    fn pack_whole(
        &self,
        ledger: &Ledger,
        run: &RunId,
        packer: &mut FilePacker,
    ) -> Result<Option<File>, Fault> {
        let mut original = None;
        packer.add(&format!("{}{CONTENTS}", self.folder), &self.leaf.contents)?;
        for artifact in &self.contents.artifacts {
            let file = read_run(ledger, run, |tx| {
                tx.file(&self.record.id, &artifact.name)?.ok_or_else(|| damaged(&self.record.id))
            })?;
            packer.add(&format!("{}{}", self.folder, artifact.name), &file.content)?;
            original = original.or(Some(file).filter(views::is_original));
        }
        Ok(original)
    }

    fn pack_cited(
        &self,
        text: &str,
        passages: &[&Passage],
        packer: &mut FilePacker,
    ) -> Result<Excerpts, Fault> {
        let tree = SentenceTree::new(text, self.contents.seed, &self.contents.sentence_lengths);
        let sentences = tree
            .ok_or_else(|| damaged(&self.record.id))?
            .disclose(passages.iter().map(|passage| passage.range()));
        packer.add(&format!("{}{SENTENCES}", self.folder), pretty(&sentences))?;
        Ok(Excerpts::of(&sentences))
    }
}

/// Like `001-example.com`, in characters that every file system and manifest takes.
fn folder_name(position: usize, record: &CaptureRecord) -> String {
    let origin = record.provenance.url.as_ref().and_then(|url| url.parse::<Origin>().ok());
    let host = origin.map_or_else(|| "supplied".to_owned(), |origin| origin.host().to_string());
    let safe: String = host
        .chars()
        .take(60)
        .map(|c| if c.is_ascii_alphanumeric() || c == '.' { c } else { '-' })
        .collect();
    format!("{:03}-{}", position + 1, safe.trim_matches(['.', '-']))
}
