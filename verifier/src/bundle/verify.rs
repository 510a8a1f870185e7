//! Verifies a bundle offline. It fails closed, and goes on after a problem to name the others.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use waybill_shared::id::CaptureId;
use waybill_shared::merkle::{self, Tree};
use waybill_shared::record::{
    Answer, BundleIndex, CaptureRecord, ClaimRecord, Disclosure, Evidence, Seal,
};
use waybill_shared::verdict::{CaptureCounts, Cause, ClaimCounts, Problem, Verdict};

use super::bag::Bag;
use super::capture::{self, Checked};
use super::cursor::Bytes;
use super::derivations::Derivations;
use super::layout::{CLAIMS, FORMAT_FIELD, INDEX, INFO, SEAL, SEAL_SIGNATURE};
use super::problems::{Names, conclude, shown};
use super::remarks;
use super::source::Source;
use crate::frozen::unicode::is_space;
use crate::lens::Recheck;
use crate::signature::{Namespace, Signer};
use crate::time::Roots;
use crate::trust::Trust;

const NEWEST_FORMAT: u32 = 2;

/// For an agent: of a folder, it names no file outside the bag.
pub fn verify(path: &Path, trust: &Trust) -> Verdict {
    check(Source::open(path, Names::Withheld), trust, None).0
}

/// For the person. With `roots`, the bundle must have a timestamp from an authority under one.
pub fn verify_with(path: &Path, trust: &Trust, roots: Option<&Roots>) -> Verdict {
    check(Source::open(path, Names::Shown), trust, roots).0
}

/// A ZIP in memory. It needs no file system, and does without threads where there are none.
pub fn verify_bytes(zip: Vec<u8>, trust: &Trust, roots: Option<&Roots>) -> Verdict {
    check(Source::zipped(Bytes::Memory(zip)), trust, roots).0
}

/// With the bag, if one was found that this version reads.
pub(super) fn check(
    source: Result<Source, Problem>,
    trust: &Trust,
    roots: Option<&Roots>,
) -> (Verdict, Option<Bag>) {
    let mut verdict = Verdict::default();
    let mut source = match source {
        Ok(source) => source,
        Err(problem) => return (conclude(verdict, vec![problem]), None),
    };
    verdict.ignored = std::mem::take(&mut source.ignored);
    let mut bag = Bag::new(source);
    verdict.format = format(&mut bag);
    if let Some(format) = verdict.format.filter(|format| *format > NEWEST_FORMAT) {
        let message = format!(
            "the bundle has format {format}, which is newer than this Waybill reads; upgrade Waybill"
        );
        return (conclude(verdict, vec![Cause::NewerFormat.because(message)]), None);
    }

    bag.work_ahead();
    let sealer = check_run(&mut bag, &mut verdict);
    let unsealed = if bag.problems.is_empty() { bag.unused_payload() } else { Vec::new() };
    super::time::check(&mut bag, sealer.as_ref(), roots, &mut verdict);
    let (signer, listed) = bag.check();
    for name in unsealed.iter().filter(|name| listed.contains_key(*name)) {
        bag.report(
            Cause::FileExtra,
            format!("{} is an extra file, which the seal does not cover", shown(name)),
        );
    }
    if let Some(signer) = signer {
        verdict.signer.trusted = trust.includes(&signer);
        verdict.signer.sealed_by =
            sealer.filter(|sealer| *sealer != signer).map(|sealer| sealer.fingerprint());
        if !verdict.signer.trusted {
            bag.report(
                Cause::UntrustedSigner,
                format!("the signer {} is not a trusted key", signer.fingerprint()),
            );
        }
        verdict.signer.fingerprint = Some(signer.fingerprint());
    }
    (conclude(verdict, std::mem::take(&mut bag.problems)), Some(bag))
}

/// The higher of the two places that state the format. Nothing else is assumed of a newer one.
fn format(bag: &mut Bag) -> Option<u32> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        format: u32,
    }

    let info = bag.bytes(INFO).map(|info| String::from_utf8_lossy(&info).into_owned());
    let field = |line: &str| {
        line.strip_prefix(FORMAT_FIELD)?
            .strip_prefix(':')?
            .trim_matches(is_space)
            .parse::<u32>()
            .ok()
    };
    let declared = info.as_ref().and_then(|info| info.lines().find_map(field));
    let sealed = bag
        .bytes(SEAL)
        .and_then(|seal| serde_json::from_slice(&seal).ok())
        .map(|seal: Versioned| seal.format);
    // A seal is made once, and a bundle of either format can be made of it.
    let fits = |sealed| Some(sealed) == declared || (sealed, declared) == (1, Some(2));
    if info.is_some() && (declared.unwrap_or(0) == 0 || !sealed.is_none_or(fits)) {
        bag.report(Cause::Malformed, format!("{INFO} does not give the seal's {FORMAT_FIELD}"));
    }
    declared.max(sealed)
}

/// Checks the records against the seal, and returns the key that sealed them.
fn check_run(bag: &mut Bag, verdict: &mut Verdict) -> Option<Signer> {
    let (seal, seal_bytes): (Seal, _) = bag.record(SEAL)?;
    let sealer = bag.signer(Namespace::Seal, &seal_bytes, SEAL_SIGNATURE, Cause::SealInvalid);
    if Seal::root_of(seal.format, &seal.captures, &seal.claims) != seal.root {
        bag.report(Cause::SealInvalid, "the seal's root is not that of its two trees");
    }
    verdict.root = Some(seal.root);
    let (index, _): (BundleIndex, _) = bag.record(INDEX)?;
    verdict.disclosure = Some(index.disclosure);

    let positions: HashSet<_> = index.captures.iter().map(|entry| entry.index).collect();
    let withheld = seal.captures.size.saturating_sub(positions.len() as u64);
    verdict.captures = CaptureCounts { total: seal.captures.size, withheld };
    if index.disclosure == Disclosure::Full && withheld > 0 {
        bag.report(
            Cause::CaptureChanged,
            format!("the bundle says that it is full, but lacks {withheld} of the sealed captures"),
        );
    }

    let is_licit = verdict.format == Some(2) && index.disclosure == Disclosure::Cited;
    if !index.withheld_claims.is_empty() && !is_licit {
        bag.report(Cause::Malformed, "only a cited bundle of format 2 may withhold a claim");
    }
    let claims = read_claims(bag, &seal, &index);
    let mut quotes: HashMap<&CaptureId, Vec<(usize, &Evidence)>> = HashMap::new();
    for (position, claim) in claims.iter().enumerate() {
        claim.evidence.iter().for_each(|evidence| {
            quotes.entry(&evidence.capture).or_default().push((position, evidence))
        });
    }
    let mut found = vec![0; claims.len()];
    let (mut lenses, mut derivations) = (Recheck::new(&claims), Derivations::default());
    let (mut folders, mut ids, mut latest) = (HashSet::new(), HashSet::new(), None);
    for entry in &index.captures {
        if !folders.insert(&entry.folder) {
            bag.report(Cause::Malformed, format!("{INDEX} lists a folder twice"));
            break;
        }
        let is_quoted = |id: &CaptureId| quotes.contains_key(id);
        let Some(Checked {
            folder,
            record: CaptureRecord { id, provenance, .. },
            artifacts,
            excerpts,
        }) = capture::check(bag, (&seal, index.disclosure), entry, is_quoted, &mut lenses)
        else {
            continue;
        };
        latest = latest.max(provenance.captured_at.parse().ok());
        for (position, evidence) in quotes.remove(&id).unwrap_or_default() {
            let is_there = !evidence.passages.is_empty()
                && evidence.cited().all(|passage| excerpts.locate(passage).is_some());
            found[position] += usize::from(is_there);
        }
        derivations.add(folder, &id, provenance, artifacts);
        if !ids.insert(id) {
            bag.report(Cause::Malformed, "two captures have one id");
        }
    }
    if index.disclosure == Disclosure::Full && bag.problems.is_empty() {
        derivations.check(bag);
    }
    verdict.claims = count_claims(bag, &claims, &found);
    verdict.claims.withdrawn += index.withheld_claims.len();
    verdict.claims.withheld = Some(index.withheld_claims.len()).filter(|count| *count > 0);
    verdict.remarks.extend(remarks::on_times(&seal.sealed_at, latest, remarks::now()));
    let standing = || claims.iter().filter(|claim| claim.withdrawn_at.is_none());
    let is_judged = standing().any(|claim| claim.support.is_some());
    verdict.support = is_judged.then(|| standing().map(ClaimRecord::verdict).collect());
    verdict.answer = seal.answer.as_ref().map(Answer::tally);
    if let Some(file) = seal.answer.as_ref().map(|answer| &answer.document)
        && bag.has(&file.name)
        && bag.digest(&file.name).is_some_and(|found| found != (file.sha256, file.bytes))
    {
        bag.report(Cause::FileChanged, format!("{} is not what was sealed", shown(&file.name)));
    }
    if bag.problems.is_empty() {
        for problem in lenses.problems(seal.plan.as_ref()) {
            bag.report(Cause::LensUnmet, problem);
        }
    }
    sealer
}

fn read_claims(bag: &mut Bag, seal: &Seal, index: &BundleIndex) -> Vec<ClaimRecord> {
    let Some(bytes) = bag.bytes(CLAIMS) else { return Vec::new() };
    let lines = || {
        bytes
            .split_inclusive(|byte| *byte == b'\n')
            .map(|line| line.strip_suffix(b"\n").unwrap_or(line))
    };
    let mut shown = lines().zip(&index.claim_salts).map(|(line, salt)| merkle::leaf(salt, &[line]));
    let mut withheld = seal.withdrawn.iter().zip(&index.withheld_claims).peekable();
    let leaves = (0..).map_while(|at| {
        withheld.next_if(|(place, _)| **place == at).map(|(_, leaf)| *leaf).or_else(|| shown.next())
    });
    let (head, count) = (Tree::from_iter(leaves).head(), lines().count());
    if head != seal.claims
        || count != index.claim_salts.len()
        || (count + index.withheld_claims.len()) as u64 != head.size
    {
        bag.report(
            Cause::ClaimChanged,
            "a claim was changed, added or removed after the run was sealed",
        );
    }
    lines().map_while(|line| bag.parse(CLAIMS, line)).collect()
}

/// `found` says how many of each claim's quotes were found in their captures.
fn count_claims(bag: &mut Bag, claims: &[ClaimRecord], found: &[usize]) -> ClaimCounts {
    let mut counts = ClaimCounts::default();
    for (claim, &found) in claims.iter().zip(found) {
        let grounded = found > 0 && found == claim.evidence.len();
        if !grounded {
            bag.report(
                Cause::PassageNotFound,
                format!("claim {} quotes a passage that is not in its capture", claim.id),
            );
        }
        if claim.withdrawn_at.is_some() {
            counts.withdrawn += 1;
        } else {
            counts.total += 1;
            if claim.lens.is_some() {
                *counts.lensed.get_or_insert(0) += 1;
            }
            counts.grounded += usize::from(grounded);
            counts.warned += usize::from(!claim.warnings.is_empty());
        }
    }
    counts
}
