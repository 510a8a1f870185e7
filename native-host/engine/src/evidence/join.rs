//! Several runs as one, for the person. A page's runs hold only its own origin.

use std::collections::{HashMap, HashSet};

use waybill_ledger::{Ledger, Run, Tx};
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

/// A capture or a few claims to a commit.
fn copy(
    ledger: &Ledger,
    id: &RunId,
    joined: &dyn Fn(&Tx) -> Result<Run, Refusal>,
) -> Result<(), Refusal> {
    let (run, captures, claims) =
        ledger.read(|tx| Ok((find_run(tx, id)?, tx.captures(id)?, tx.claims(id)?)))?;
    let mut copies = HashMap::<_, CaptureId>::new();
    for mut capture in captures {
        let (files, page) = read_run(ledger, id, |tx| {
            Ok((tx.files(&capture.id)?, tx.annotated(&capture.id, String::new())?))
        })?;
        if let Some(derived) = &mut capture.provenance.derived {
            derived.capture = copies.get(&derived.capture).ok_or_else(|| damaged(id))?.clone();
        }
        let copy = NewCapture { provenance: capture.provenance, page, files };
        copies.insert(
            capture.id,
            ledger.jot(|tx| add_capture(tx, &joined(tx)?, &copy, run.personal))?,
        );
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
