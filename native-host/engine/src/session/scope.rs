//! Finds runs and captures for a session. What another workspace owns does not exist for it.

use waybill_ledger::{CaptureRow, Run, Tx};
use waybill_shared::catalogue::NEW;
use waybill_shared::id::{CaptureId, RunId};
use waybill_shared::refusal::{Code, Refusal};

use super::Session;
use crate::evidence;

/// The run named, or else the session's current one.
pub fn run(tx: &Tx, session: &Session, id: Option<&RunId>) -> Result<Run, Refusal> {
    let none_yet = || {
        Refusal::new(
            Code::NotFound,
            "this session has no run yet",
            "Capture a page first, or name a run.",
        )
    };
    let id = id.cloned().or(tx.current_run(&session.id)?).ok_or_else(none_yet)?;
    owned(tx, session, &id)?.ok_or_else(|| unknown("run", &id))
}

/// The open run that a capture should join, or none if it should start one.
pub fn run_to_extend(
    tx: &Tx,
    session: &Session,
    id: Option<&RunId>,
) -> Result<Option<Run>, Refusal> {
    match id {
        Some(id) if id.as_str() == NEW => Ok(None),
        Some(_) => {
            let run = run(tx, session, id)?;
            evidence::ensure_open(&run).map(|()| Some(run))
        }
        None => {
            let Some(current) = tx.current_run(&session.id)? else { return Ok(None) };
            Ok(owned(tx, session, &current)?.filter(|run| run.sealed.is_none()))
        }
    }
}

/// The run for a capture, which is the session's current one from now on.
pub fn extend(tx: &Tx, session: &Session, id: Option<&RunId>) -> Result<Run, Refusal> {
    let run =
        run_to_extend(tx, session, id)?.map_or_else(|| tx.new_run(&session.terms.workspace), Ok)?;
    tx.set_current_run(&session.id, &run.id)?;
    Ok(run)
}

pub fn capture(tx: &Tx, session: &Session, id: &CaptureId) -> Result<(CaptureRow, Run), Refusal> {
    let capture = tx.capture(id)?.ok_or_else(|| unknown("capture", id))?;
    let run = owned(tx, session, &capture.run)?.ok_or_else(|| unknown("capture", id))?;
    session.touch(capture.provenance.url.as_deref().unwrap_or_default());
    Ok((capture, run))
}

pub fn owned(tx: &Tx, session: &Session, id: &RunId) -> Result<Option<Run>, Refusal> {
    Ok(tx.run(id)?.filter(|run| run.workspace == session.terms.workspace))
}

pub fn unknown(kind: &str, id: &impl std::fmt::Display) -> Refusal {
    let hint =
        "Use an id from an earlier result. waybill_read with a run lists its captures and claims.";
    Refusal::new(Code::NotFound, format!("there is no {kind} {id} in this workspace"), hint)
}
