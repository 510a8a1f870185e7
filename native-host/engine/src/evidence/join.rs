//! Several runs as one, for the person. A page's runs hold only its own origin.

use std::collections::{HashMap, HashSet};

use waybill_ledger::{CaptureRow, Ledger, Run, Tx};
use waybill_shared::capture::NewCapture;
use waybill_shared::id::{CaptureId, ClaimId, RunId};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::session::Workspace;
use waybill_system::home::Home;
use waybill_system::presence::Presence;
use waybill_system::random;

use super::{add_capture, damaged, find_run, read_run};

/// Copies the runs' captures and claims into a new, open run. The runs stay as they are.
pub fn join(home: &Home, ledger: &Ledger, runs: &[RunId]) -> Result<RunId, Refusal> {
    if runs.len() < 2 || runs.iter().collect::<HashSet<_>>().len() < runs.len() {
        return Err(Refusal::new(
            Code::InvalidInput,
            "joining takes two or more different runs",
            "Choose more.",
        ));
    }
    let holder = random::token();
    let _presence = Presence::hold(home, &holder)?;
    let joined =
        ledger.jot(|tx| Ok(tx.hide_run(&tx.new_run(&Workspace::person())?.id, Some(&holder))?))?.id;
    let so_far = |tx: &Tx| Ok(tx.hide_run(&joined, Some(&holder))?);
    if let Err(refusal) = runs.iter().try_for_each(|run| copy(ledger, run, &so_far)) {
        // If this fails too, the next deletion finishes it.
        let _ = ledger.purge(&holder, false);
        return Err(refusal);
    }
    ledger.write(|tx| Ok(tx.hide_run(&joined, None)?.id))
}

/// The copy is as private as the run that it comes from.
pub fn copy_capture(
    ledger: &Ledger,
    CaptureRow { id, run, provenance, .. }: CaptureRow,
    into: &dyn Fn(&Tx) -> Result<Run, Refusal>,
) -> Result<CaptureId, Refusal> {
    let (is_private, files, page) = ledger.read(|tx| {
        Ok((find_run(tx, &run)?.personal, tx.files(&id)?, tx.annotated(&id, String::new())?))
    })?;
    let copy = NewCapture { provenance, page, files };
    ledger.jot(|tx| add_capture(tx, &into(tx)?, &copy, is_private))
}

/// A capture or a few claims to a commit.
fn copy(
    ledger: &Ledger,
    id: &RunId,
    joined: &dyn Fn(&Tx) -> Result<Run, Refusal>,
) -> Result<(), Refusal> {
    let (captures, claims) = read_run(ledger, id, |tx| Ok((tx.captures(id)?, tx.claims(id)?)))?;
    let mut copies = HashMap::<_, CaptureId>::new();
    for mut capture in captures {
        if let Some(derived) = &mut capture.provenance.derived {
            derived.capture = copies.get(&derived.capture).ok_or_else(|| damaged(id))?.clone();
        }
        copies.insert(capture.id.clone(), copy_capture(ledger, capture, joined)?);
    }
    let mut claims: Vec<_> = claims.into_iter().map(|row| row.claim).collect();
    for claim in &mut claims {
        claim.id = ClaimId::from_random(random::bytes());
        for evidence in &mut claim.evidence {
            evidence.capture = copies.get(&evidence.capture).ok_or_else(|| damaged(id))?.clone();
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
