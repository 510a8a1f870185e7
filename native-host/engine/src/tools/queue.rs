//! `waybill_queue`.

use waybill_capture::parts::check_parts;
use waybill_ledger::{Batch, Tx};
use waybill_shared::catalogue::bulk::{JobState, Queue, Queued};
use waybill_shared::id::JobId;
use waybill_shared::net::WebUrl;
use waybill_shared::refusal::{Code, Refusal};

use crate::call::ask::not_allowed;
use crate::call::{Call, Work};
use crate::queue;
use crate::session::Session;

/// Their ids fit in one result.
const MAX_URLS: usize = 500;

impl Work for Queue {
    fn run(self, call: &Call) -> Result<Queued, Refusal> {
        let session = &call.session;
        let invalid = |message, hint| Err(Refusal::new(Code::InvalidInput, message, hint));
        let (urls, parts) = match self {
            Queue { urls: None, parts: None, job } => {
                return call.commit(|tx| report(tx, session, job.as_ref()));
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
            return Err(not_allowed(call, origin, None));
        }
        let batch = Batch {
            workspace: session.terms.workspace.clone(),
            session: Some(session.id.clone()),
            allow,
            strict: call.engine.is_strict(),
            personal: session.profile.is_some(),
            parts,
        };
        call.commit(|tx| {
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
            Ok(Queued::Added { jobs: added.jobs, added: added.new })
        })
    }
}

/// One job's receipt, or else the workspace's counts and its latest dead letters.
fn report(tx: &Tx, session: &Session, id: Option<&JobId>) -> Result<Queued, Refusal> {
    let workspace = &session.terms.workspace;
    tx.expire_jobs()?;
    let Some(id) = id else {
        let count = |state| tx.count_jobs(workspace, state);
        return Ok(Queued::Counts {
            pending: count(JobState::Pending)?,
            running: count(JobState::Running)?,
            done: count(JobState::Done)?,
            dead: count(JobState::Dead)?,
            dead_jobs: tx.dead_jobs(workspace, MAX_URLS)?,
        });
    };
    match tx.job(id)? {
        Some(job) if tx.batch(job.batch)?.workspace == *workspace => {
            Ok(Queued::Job(Box::new(queue::receipt(tx, &job)?)))
        }
        _ => {
            let message = format!("there is no job {id} in this workspace");
            Err(Refusal::new(Code::NotFound, message, "Use an id that waybill_queue returned."))
        }
    }
}
