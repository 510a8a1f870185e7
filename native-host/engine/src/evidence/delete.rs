//! Deleting runs. They are hidden in one commit, and then overwritten a slice at a time.

use std::collections::HashSet;
use std::ffi::OsStr;

use waybill_ledger::{CaptureRow, Ledger};
use waybill_shared::id::{CaptureId, RunId};
use waybill_shared::refusal::{Code, Refusal};
use waybill_system::home::{self, Home};
use waybill_system::presence::Presence;
use waybill_system::random;

use super::{ensure_open, find_run};

/// Deletes runs, and the bundles that were left for agents.
pub fn delete(home: &Home, ledger: &Ledger, runs: &[RunId]) -> Result<(), Refusal> {
    finish_abandoned(home, ledger)?;
    ledger.read(|tx| runs.iter().try_for_each(|id| find_run(tx, id).map(drop)))?;
    // These go first: once a run has gone, nothing would delete a bundle that a fault had left.
    delete_bundles(home, runs)?;
    let holder = random::token();
    let _presence = Presence::hold(home, &holder)?;
    ledger.write(|tx| {
        runs.iter()
            .try_for_each(|id| Ok(tx.hide_run(&find_run(tx, id)?.id, Some(&holder)).map(drop)?))
    })?;
    overwrite(ledger, &holder, false)
}

/// Deletes a capture of an open run, what was derived from it, and the withdrawn claims that quote those.
pub fn remove_capture(
    home: &Home,
    ledger: &Ledger,
    id: &RunId,
    capture: &CaptureId,
) -> Result<(), Refusal> {
    let holder = random::token();
    let _presence = Presence::hold(home, &holder)?;
    ledger.write(|tx| {
        let run = find_run(tx, id)?;
        ensure_open(&run)?;
        let goes = |row: &CaptureRow| {
            row.id == *capture
                || row.provenance.derived.as_ref().is_some_and(|from| from.capture == *capture)
        };
        let captures: Vec<_> =
            tx.captures(id)?.into_iter().filter(goes).map(|row| row.id).collect();
        let mut claims: Vec<_> = tx.claims(id)?.into_iter().map(|row| row.claim).collect();
        claims.retain(|claim| claim.evidence.iter().any(|quote| captures.contains(&quote.capture)));
        let refuse = |message, hint| Err(Refusal::new(Code::InvalidInput, message, hint));
        if tx.answer(id)?.is_some_and(|answer| {
            answer
                .sources
                .iter()
                .flat_map(|source| &source.capture)
                .any(|own| captures.contains(own))
        }) {
            return refuse(
                "the checked answer cites this page",
                "Take its link out of the answer, and check that again in a new run.",
            );
        }
        if claims.iter().any(|claim| claim.withdrawn_at.is_none()) {
            return refuse("a claim quotes this capture", "Withdraw the claim first.");
        }
        let bin = tx.hide_run(&tx.new_run(&run.workspace)?.id, Some(&holder))?;
        Ok(tx.move_out(
            id,
            &bin.id,
            &captures,
            &Vec::from_iter(claims.into_iter().map(|claim| claim.id)),
        )?)
    })?;
    overwrite(ledger, &holder, false)
}

/// Deletes what is left of the runs whose deletion or joining was cut short.
pub fn finish_abandoned(home: &Home, ledger: &Ledger) -> Result<(), Refusal> {
    for holder in
        ledger.read(|tx| Ok(tx.hiders()?))?.iter().filter(|holder| !Presence::is_held(home, holder))
    {
        overwrite(ledger, holder, true)?;
        Presence::clear(home, holder);
    }
    Ok(())
}

fn overwrite(ledger: &Ledger, holder: &str, is_resumed: bool) -> Result<(), Refusal> {
    let emptied = ledger.purge(holder, is_resumed).and_then(|()| {
        // With no room to shrink in, the rows are gone all the same.
        let _ = ledger.shrink();
        Ok(ledger.scrub()?)
    });
    emptied.map_err(|refusal| Refusal {
        message: format!(
            "the deletion is done, but its rows are not yet overwritten: {}",
            refusal.message
        ),
        hint: format!("{} `waybill prune` finishes it.", refusal.hint),
        ..refusal
    })
}

fn delete_bundles(home: &Home, runs: &[RunId]) -> Result<(), Refusal> {
    let runs: HashSet<_> = runs.iter().map(|id| OsStr::new(id.as_str())).collect();
    let files = std::fs::read_dir(home.bundles()).into_iter().flatten().flatten();
    let mut files = files.map(|entry| entry.path());
    files.try_for_each(|path| match path.file_prefix() {
        Some(run) if runs.contains(run) => {
            std::fs::remove_file(&path).map_err(|error| home::failed("delete", &path, &error))
        }
        _ => Ok(()),
    })
}
