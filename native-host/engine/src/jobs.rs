//! The capture that a worker makes for a job.

use serde_json::json;
use waybill_ledger::{Job, Tx};
use waybill_shared::catalogue::Declared;
use waybill_shared::catalogue::bulk::JobState;
use waybill_shared::catalogue::capture::Capture;
use waybill_shared::net::Origin;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::wire::{Command, Outcome, Response};
use waybill_system::clock;

use crate::call::{Arrival, Call, Work, intake};
use crate::queue::lease::Lease;
use crate::session::scope;
use crate::tools::obtain::obtain;
use crate::{Caller, Control, Engine, evidence};

/// Makes one attempt at a leased job, as a call like any other, and records what came of it.
///
/// A refusal is about the worker, not the job.
pub fn work(
    engine: &Engine,
    caller: &Caller,
    lease: &Lease,
    control: &Control,
) -> Result<(), Refusal> {
    let leased = engine
        .ledger
        .read(|tx| lease.job(tx)?.map(|job| Ok((tx.batch(job.batch)?, job))).transpose())?;
    let Some((batch, job)) = leased else { return Ok(()) };
    let is_within_terms =
        (&caller.terms.workspace, &caller.terms.allow) == (&batch.workspace, &batch.allow);
    if !is_within_terms || (engine.browser.profile().is_some() && !batch.personal) {
        let message = format!("{} was added on other terms", job.id);
        return Err(Refusal::new(Code::AccessDenied, message, "Run `waybill queue run`."));
    }
    // A browser that cannot start must not cost every job its attempts.
    engine.browser.link(&batch.allow)?;
    let input = Capture { url: Some(job.url.clone()), parts: batch.parts, ..Capture::default() };
    let mut arguments = json!(input);
    arguments["job"] = json!(job.id);
    let arrival = Arrival::new(engine, caller, Capture::TOOL.name, &arguments, control);
    let outcome = arrival.carry_out(input.cost(), true, |call| capture(call, &input, lease));
    let Err(refusal) = outcome else { return Ok(()) };
    if matches!(
        refusal.code,
        Code::SessionExpired | Code::StorageFailed | Code::InvalidConfig | Code::Cancelled
    ) {
        return Err(refusal);
    }
    let response = last_response(engine, caller, job.url.origin()).unwrap_or_default();
    engine.ledger.write(|tx| lease.fail(tx, refusal, &response))?;
    // The page may have hung its tab.
    engine.close_tab(caller);
    Ok(())
}

/// The job is completed in the commit that stores its capture.
fn capture(call: &Call, input: &Capture, lease: &Lease) -> Result<(), Refusal> {
    let taken = obtain(call, input)?;
    if let Some(status) = taken.capture.provenance.http_status.filter(|status| *status >= 400) {
        let message = format!("the server answered with HTTP status {status}");
        return Err(Refusal::new(
            Code::NavigationFailed,
            message,
            "Check the URL, or try again later.",
        ));
    }
    if let Some(kind) = &taken.capture.provenance.obstruction {
        let message = format!("the page shows an obstruction ({kind}), not content");
        let hint = "Find another source, or use `waybill queue run --personal` if you have access.";
        return Err(Refusal::new(Code::Obstructed, message, hint));
    }
    let job = |tx: &Tx| {
        lease.job(tx)?.ok_or_else(|| {
            let message = format!("{} was stopped, or went to another worker", lease.job);
            Refusal::new(Code::AccessDenied, message, "`waybill queue list` shows it.")
        })
    };
    let choose = |tx: &Tx| {
        if let Some(run) =
            tx.batch_run(job(tx)?.batch)?.map(|run| tx.run(&run)).transpose()?.flatten()
        {
            let run = if evidence::has_room(&run) { run } else { tx.new_run(&run.workspace)? };
            tx.set_current_run(&call.session.id, &run.id)?;
        }
        scope::extend(tx, &call.session, None)
    };
    let stored = intake::store(call, taken, choose, |tx, stored| {
        let (capture, due_at) =
            (Some((stored.run.clone(), stored.id.clone())), clock::milliseconds());
        lease.settle(tx, Job { state: JobState::Done, capture, cause: None, due_at, ..job(tx)? })
    });
    stored.map(drop)
}

fn last_response(engine: &Engine, caller: &Caller, origin: &Origin) -> Option<Response> {
    let tab = engine.ledger.read(|tx| Ok(tx.tabs(&caller.session)?)).ok()?.pop()?;
    // What the proxy answers for a site that it could not reach is not that site's answer.
    if engine.browser.isolated().is_some_and(|it| it.network_refusal(origin).is_some()) {
        return None;
    }
    let link = engine.browser.link(&caller.terms.allow).ok()?;
    match link.ask(Command::LastResponse { tab: tab.number }) {
        Ok(Outcome::Response(response)) => Some(response),
        _ => None,
    }
}
