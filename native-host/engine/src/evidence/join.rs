//! Several runs as one, for the person. A page's runs hold only its own origin.

use std::collections::{HashMap, HashSet};

use waybill_ledger::Tx;
use waybill_shared::capture::NewCapture;
use waybill_shared::id::{CaptureId, ClaimId, RunId};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::session::Workspace;
use waybill_shared::text::PageText;
use waybill_system::random;

use super::{add_capture, damaged, ensure_room_for_claims, find_run};

/// Copies the runs' captures and claims into a new, open run. The runs stay as they are.
pub fn join(tx: &Tx, runs: &[RunId]) -> Result<RunId, Refusal> {
    if runs.len() < 2 || runs.iter().collect::<HashSet<_>>().len() < runs.len() {
        return Err(Refusal::new(
            Code::InvalidInput,
            "joining takes two or more different runs",
            "Choose more.",
        ));
    }
    let joined = tx.new_run(&Workspace::person())?.id;
    for run in runs {
        find_run(tx, run)?;
        let mut copies = HashMap::<_, CaptureId>::new();
        for mut capture in tx.captures(run)? {
            let files = tx.files(&capture.id)?;
            let (marks, hidden) = tx.annotations(&capture.id)?;
            let page = PageText { marks, hidden, ..PageText::default() };
            if let Some(derived) = &mut capture.provenance.derived {
                derived.capture = copies.get(&derived.capture).ok_or_else(|| damaged(run))?.clone();
            }
            let copy = NewCapture { provenance: capture.provenance, page, files };
            copies.insert(capture.id, add_capture(tx, &find_run(tx, &joined)?, &copy)?);
        }
        for mut claim in tx.claims(run)?.into_iter().map(|row| row.claim) {
            claim.id = ClaimId::from_random(random::bytes());
            for evidence in &mut claim.evidence {
                evidence.capture =
                    copies.get(&evidence.capture).ok_or_else(|| damaged(run))?.clone();
            }
            let so_far = find_run(tx, &joined)?;
            ensure_room_for_claims(&so_far)?;
            tx.add_claim(&so_far, &claim)?;
        }
    }
    Ok(joined)
}
