//! `waybill_queue`, and the capture that a worker makes for a job.

use serde::Deserialize;
use serde_json::{Value, json};
use waybill_browser::Isolated;
use waybill_capture::parts::check_parts;
use waybill_ledger::{Batch, Job, JobState, Tx};
use waybill_shared::catalogue::bulk::Queue;
use waybill_shared::catalogue::{Call, Tool};
use waybill_shared::id::JobId;
use waybill_shared::net::{Origin, WebUrl};
use waybill_shared::refusal::{Answer, Code, Refusal};
use waybill_shared::wire::{Command, Outcome, Response};
use waybill_system::clock;

use super::tabs::unexpected;
use super::{Caller, Dispatcher, Finish, Plan, Session};
use crate::evidence;
use crate::queue::lease::Lease;
use crate::queue::{self};

/// Their ids fit in one result.
const MAX_URLS: usize = 500;
const CAPTURE: &str = "waybill_capture";

impl Dispatcher {
    pub(super) fn queue(&self, session: &Session, input: Queue) -> Result<Finish<'_>, Refusal> {
        let invalid = |message, hint| Err(Refusal::new(Code::InvalidInput, message, hint));
        let (urls, parts) = match input {
            Queue { urls: None, parts: None, job } => {
                return Ok(Box::new(move |tx, session| report(tx, session, job.as_ref())));
            }
            Queue { urls: Some(urls), parts, job: None } if !urls.is_empty() => (urls, parts),
            _ => return invalid("give either some urls or a job", "parts goes only with urls."),
        };
        check_parts(parts.as_deref())?;
        if urls.len() > MAX_URLS {
            let message = format!("a call may add at most {MAX_URLS} URLs");
            return Err(Refusal::new(Code::TooLarge, message, "Add them in several calls."));
        }
        let allow = session.allowed();
        if let Some(origin) = urls.iter().map(WebUrl::origin).find(|it| !allow.admits(it)) {
            return Err(self.not_allowed(session, origin, None));
        }
        let batch = Batch {
            workspace: session.terms.workspace.clone(),
            session: Some(session.id.clone()),
            allow,
            strict: self.browser.isolated().is_some_and(Isolated::is_strict),
            personal: session.profile.is_some(),
            parts,
        };
        Ok(Box::new(move |tx, session| {
            // They are paid for now, since their session may have ended when they run.
            let added = queue::add(tx, &batch, &urls, Some(session.expires_at))?;
            let left =
                tx.session(&session.id)?.map_or(0, |now| now.left.calls.min(now.left.navigations));
            if added.new > left {
                let message =
                    format!("this session has budget for {left} more pages, not {}", added.new);
                return Err(Refusal::new(
                    Code::BudgetExhausted,
                    message,
                    "Add fewer, or ask the person to renew it.",
                ));
            }
            (0..added.new).try_for_each(|_| tx.spend(&session.id, true))?;
            Ok(json!({ "jobs": added.jobs, "added": added.new }))
        }))
    }

    /// Makes one attempt at a leased job, as a call like any other, and records what came of it.
    ///
    /// A refusal is about the worker, not the job.
    pub fn work(&self, caller: &Caller, lease: &Lease) -> Result<(), Refusal> {
        let leased = self
            .ledger
            .read(|tx| lease.job(tx)?.map(|job| Ok((tx.batch(job.batch)?, job))).transpose())?;
        let Some((batch, job)) = leased else { return Ok(()) };
        let is_within_terms =
            (&caller.terms.workspace, &caller.terms.allow) == (&batch.workspace, &batch.allow);
        if !is_within_terms || (self.browser.profile().is_some() && !batch.personal) {
            let message = format!("{} was added on other terms", job.id);
            return Err(Refusal::new(Code::AccessDenied, message, "Run `waybill queue run`."));
        }
        // A browser that cannot start must not cost every job its attempts.
        self.browser.link(&batch.allow)?;
        let attempt = |mut input: Value| {
            let tool = Tool::named(caller.terms.surface, CAPTURE);
            let call = tool.and_then(|tool| tool.parse(&input));
            input["job"] = json!(job.id);
            self.carry_out(caller, &caller.line(CAPTURE, &input), call, Some(lease))
        };
        let outcome = match attempt(json!({ "url": job.url, "parts": batch.parts })) {
            Err(refusal) if is_about_a_pdf(&refusal) => {
                attempt(json!({ "url": job.url, "via": "fetch" }))
            }
            outcome => outcome,
        };
        let Err(refusal) = outcome else { return Ok(()) };
        if matches!(refusal.code, Code::SessionExpired | Code::StorageFailed | Code::InvalidConfig)
        {
            return Err(refusal);
        }
        let response = self.last_response(caller, job.url.origin()).unwrap_or_default();
        self.ledger.write(|tx| lease.fail(tx, refusal, &response))?;
        // The page may have hung its tab.
        self.close_tab(caller);
        Ok(())
    }

    /// Ends one of the sessions that share a browser.
    pub fn leave(&self, caller: &Caller) {
        self.close_tab(caller);
        // A session that is left behind is swept up by the next.
        let _ = self.ledger.write(|tx| Ok(tx.end_session(&caller.session)?));
    }

    /// With a lease, the job is completed in the commit that stores its capture.
    pub(super) fn plan_for<'a>(
        &'a self,
        caller: &'a Caller,
        session: &Session,
        call: Call,
        lease: Option<&'a Lease>,
    ) -> Plan<'a> {
        match (self.plan(caller, session, call), lease) {
            (Plan::Outside(work), Some(lease)) => Plan::Outside(Box::new(move |session| {
                let store = work(session)?;
                Ok(Box::new(move |tx, session| complete(tx, session, lease, store)))
            })),
            (plan, _) => plan,
        }
    }

    fn last_response(&self, caller: &Caller, origin: &Origin) -> Option<Response> {
        let tab = self.ledger.read(|tx| Ok(tx.tabs(&caller.session)?)).ok()?.pop()?;
        // What the proxy answers for a site that it could not reach is not that site's answer.
        if self.browser.isolated().is_some_and(|it| it.network_refusal(origin).is_some()) {
            return None;
        }
        let link = self.browser.link(&caller.terms.allow).ok()?;
        match link.ask(Command::LastResponse { tab: tab.number }) {
            Ok(Outcome::Response(response)) => Some(response),
            _ => None,
        }
    }

    fn close_tab(&self, caller: &Caller) {
        if self.ledger.read(|tx| Ok(tx.tabs(&caller.session)?)).is_ok_and(|tabs| !tabs.is_empty()) {
            let _ = self.call(caller, "waybill_close", &Value::Null);
        }
    }
}

/// A browser reads no text from one.
fn is_about_a_pdf(refusal: &Refusal) -> bool {
    let is_download = refusal.untrusted.iter().any(|(_, kind)| kind == "application/pdf");
    refusal.code == Code::UnsupportedContent && (is_download || refusal.message.contains("PDF"))
}

/// A refusal here undoes the capture.
fn complete(tx: &Tx, session: &Session, lease: &Lease, store: Finish) -> Answer {
    let job = lease.job(tx)?.ok_or_else(|| {
        let message = format!("{} was stopped, or went to another worker", lease.job);
        Refusal::new(Code::AccessDenied, message, "`waybill queue list` shows it.")
    })?;
    if let Some(run) = tx.batch_run(job.batch)?.map(|run| tx.run(&run)).transpose()?.flatten() {
        let run = if evidence::has_room(&run) { run } else { tx.new_run(&run.workspace)? };
        tx.set_current_run(&session.id, &run.id)?;
    }
    let result = store(tx, session)?;
    if let Some(status) = result["http_status"].as_u64().filter(|status| *status >= 400) {
        let message = format!("the server answered with HTTP status {status}");
        return Err(Refusal::new(
            Code::NavigationFailed,
            message,
            "Check the URL, or try again later.",
        ));
    }
    if let Some(kind) = result["obstruction"]["kind"].as_str().filter(|kind| *kind != "consent") {
        let message = format!("the page shows an obstruction ({kind}), not content");
        let hint = "Find another source, or use `waybill queue run --personal` if you have access.";
        return Err(Refusal::new(Code::Obstructed, message, hint));
    }
    let ids = Deserialize::deserialize(&result["run"])
        .ok()
        .zip(Deserialize::deserialize(&result["capture"]).ok());
    let (capture, due_at) = (Some(ids.ok_or_else(unexpected)?), clock::milliseconds());
    lease.settle(tx, Job { state: JobState::Done, capture, cause: None, due_at, ..job })?;
    Ok(result)
}

/// One job's receipt, or else the workspace's counts and its latest dead letters.
fn report(tx: &Tx, session: &Session, id: Option<&JobId>) -> Answer {
    let workspace = &session.terms.workspace;
    tx.expire_jobs()?;
    let Some(id) = id else {
        let mut counts = queue::counts(tx, workspace)?;
        counts["dead_jobs"] = json!(tx.dead_jobs(workspace, MAX_URLS)?);
        return Ok(counts);
    };
    match tx.job(id)? {
        Some(job) if tx.batch(job.batch)?.workspace == *workspace => queue::receipt(tx, &job),
        _ => {
            let message = format!("there is no job {id} in this workspace");
            Err(Refusal::new(Code::NotFound, message, "Use an id that waybill_queue returned."))
        }
    }
}
