//! Several runs as one, for the person. A page's runs hold only its own origin.

use std::collections::{HashMap, HashSet};

use serde_json::json;
use waybill_ledger::{CaptureRow, Ledger, Run, Tx};
use waybill_shared::capture::NewCapture;
use waybill_shared::digest::Sha256;
use waybill_shared::id::{CaptureId, ClaimId, RunId};
use waybill_shared::record::{ClaimRecord, Provenance};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::session::Workspace;
use waybill_system::home::Home;
use waybill_system::presence::Presence;
use waybill_system::random;

use super::{add_capture, damaged, find_run, read_run};

type Destination<'a> = &'a dyn Fn(&Tx) -> Result<Run, Refusal>;

/// Copies the runs' captures and claims into a new, open run, those that they share once. The runs
/// stay as they are.
pub fn join(home: &Home, ledger: &Ledger, runs: &[RunId]) -> Result<RunId, Refusal> {
    if runs.len() < 2 || runs.iter().collect::<HashSet<_>>().len() < runs.len() {
        return Err(Refusal::new(
            Code::InvalidInput,
            "joining takes two or more different runs",
            "Choose more.",
        ));
    }
    copy(home, ledger, runs, false)
}

pub struct Rescued {
    pub copy: RunId,
    /// How many captures it has, `of` those that the damaged run had.
    pub kept: usize,
    pub of: usize,
}

/// Copies what is whole of a damaged run into a new one: captures, and the claims that quote only those.
pub fn rescue(home: &Home, ledger: &Ledger, run: &RunId) -> Result<Option<Rescued>, Refusal> {
    let (kept, of) = ledger.read(|tx| {
        let all = tx.captures(run)?;
        Ok((all.iter().filter(|capture| tx.is_capture_whole(&capture.id)).count(), all.len()))
    })?;
    let copy =
        (kept > 0).then(|| copy(home, ledger, std::slice::from_ref(run), true)).transpose()?;
    Ok(copy.map(|copy| Rescued { copy, kept, of }))
}

fn copy(
    home: &Home,
    ledger: &Ledger,
    runs: &[RunId],
    skips_damage: bool,
) -> Result<RunId, Refusal> {
    let holder = random::token();
    let _presence = Presence::hold(home, &holder)?;
    let joined =
        ledger.jot(|tx| Ok(tx.hide_run(&tx.new_run(&Workspace::person())?.id, Some(&holder))?))?.id;
    let so_far = |tx: &Tx| Ok(tx.hide_run(&joined, Some(&holder))?);
    if let Err(refusal) = copy_runs(ledger, runs, &so_far, skips_damage) {
        // If this fails too, the next deletion finishes it.
        let _ = ledger.purge(&holder, false);
        return Err(refusal);
    }
    ledger.write(|tx| {
        let name = runs.iter().find_map(|id| find_run(tx, id).ok()?.name);
        tx.name_run(&joined, name.as_deref())?;
        Ok(tx.hide_run(&joined, None)?.id)
    })
}

/// The copy is as private as the run that it comes from.
pub fn copy_capture(
    ledger: &Ledger,
    CaptureRow { id, run, provenance, .. }: CaptureRow,
    into: Destination,
) -> Result<CaptureId, Refusal> {
    let (is_private, files, resources, page) = ledger.read(|tx| {
        Ok((
            find_run(tx, &run)?.personal,
            tx.files(&id)?,
            tx.resources(&id)?,
            tx.annotated(&id, String::new())?,
        ))
    })?;
    let copy = NewCapture { provenance, page, files, resources };
    ledger.jot(|tx| add_capture(tx, &into(tx)?, &copy, is_private))
}

/// What a capture has in common with its copies, and with no other.
pub fn likeness(
    tx: &Tx,
    CaptureRow { id, provenance, .. }: &CaptureRow,
) -> Result<Sha256, Refusal> {
    let Provenance { source, captured_at, url, timings, .. } = provenance;
    Ok(Sha256::of(json!([source, captured_at, url, timings, tx.artifacts(id)?]).to_string()))
}

/// A capture or a few claims to a commit.
fn copy_runs(
    ledger: &Ledger,
    runs: &[RunId],
    joined: Destination,
    skips_damage: bool,
) -> Result<(), Refusal> {
    let (mut copies, mut claims, mut places) =
        (HashMap::<_, CaptureId>::new(), Vec::<ClaimRecord>::new(), HashMap::<_, usize>::new());
    for id in runs {
        let (captures, own) = read_run(ledger, id, |tx| Ok((tx.captures(id)?, tx.claims(id)?)))?;
        // Equal ones within a run are no copies, so each is known by how many came before it.
        let (mut ids, mut seen) = (HashMap::<_, CaptureId>::new(), HashMap::<_, usize>::new());
        let mut nth = |likeness: Sha256| {
            (likeness.0, *seen.entry(likeness.0).and_modify(|count| *count += 1).or_default())
        };
        for mut capture in captures {
            let has_source = capture
                .provenance
                .derived
                .as_ref()
                .is_none_or(|derived| ids.contains_key(&derived.capture));
            if skips_damage
                && !(has_source && ledger.read(|tx| Ok(tx.is_capture_whole(&capture.id)))?)
            {
                continue;
            }
            let (own_id, key) =
                (capture.id.clone(), nth(ledger.read(|tx| likeness(tx, &capture))?));
            if let Some(derived) = &mut capture.provenance.derived {
                derived.capture = ids.get(&derived.capture).ok_or_else(|| damaged(id))?.clone();
            }
            let copy = copies
                .get(&key)
                .cloned()
                .map_or_else(|| copy_capture(ledger, capture, joined), Ok)?;
            copies.insert(key, copy.clone());
            ids.insert(own_id, copy);
        }
        for mut claim in own.into_iter().map(|row| row.claim) {
            if skips_damage && claim.evidence.iter().any(|quote| !ids.contains_key(&quote.capture))
            {
                continue;
            }
            for evidence in &mut claim.evidence {
                evidence.capture = ids.get(&evidence.capture).ok_or_else(|| damaged(id))?.clone();
            }
            let key = nth(Sha256::of(
                json!([claim.statement, claim.kind, claim.claimed_at, claim.evidence]).to_string(),
            ));
            match places.get(&key).map(|place| &mut claims[*place].withdrawn_at) {
                // Withdrawing is the later decision.
                Some(withdrawn_at) => *withdrawn_at = withdrawn_at.take().or(claim.withdrawn_at),
                None => {
                    places.insert(key, claims.len());
                    claims.push(ClaimRecord { id: ClaimId::from_random(random::bytes()), ..claim });
                }
            }
        }
    }
    for few in claims.chunks(50) {
        ledger.jot(|tx| {
            few.iter().try_for_each(|claim| super::claim::add(tx, &joined(tx)?, claim))
        })?;
        ledger.give_way();
    }
    Ok(())
}
