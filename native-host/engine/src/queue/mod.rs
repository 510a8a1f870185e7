//! A durable queue of pages to capture. A job is one URL, and those added together share a run.

pub mod lease;

use std::collections::HashMap;

use waybill_ledger::{Batch, Job, Tx};
use waybill_shared::catalogue::bulk::{Cause, JobReceipt, JobState};
use waybill_shared::id::JobId;
use waybill_shared::net::{WebUrl, redact};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::text::shorten;
use waybill_system::clock;

pub struct Added {
    /// One for each URL, in order.
    pub jobs: Vec<JobId>,
    /// How many of them are new.
    pub new: u32,
}

/// Adds a job for each URL, unless the same caller has one waiting for it on the same terms.
pub fn add(
    tx: &Tx,
    terms: &Batch,
    urls: &[WebUrl],
    expires_at: Option<i64>,
) -> Result<Added, Refusal> {
    let (mut added, mut alike) = (Added { jobs: Vec::new(), new: 0 }, HashMap::new());
    let mut batch = None;
    for url in urls {
        let mut waiting = None;
        for (job, other) in tx.open_jobs_for(url)? {
            let known = alike.get(&other).copied();
            let is_alike =
                known.map_or_else(|| tx.batch(other).map(|it| are_alike(&it, terms)), Ok)?;
            alike.insert(other, is_alike);
            waiting = waiting.or(is_alike.then_some(job));
        }
        added.jobs.push(match waiting {
            Some(job) => job,
            None => {
                let id = batch.map_or_else(|| tx.add_batch(terms, expires_at), Ok)?;
                (batch, added.new) = (Some(id), added.new + 1);
                tx.add_job(id, url)?
            }
        });
    }
    Ok(added)
}

/// Gives dead jobs a fresh start: those named, or else all. Returns how many.
pub fn retry(tx: &Tx, named: &[JobId]) -> Result<usize, Refusal> {
    let mut jobs = tx.jobs(Some(JobState::Dead))?;
    if let Some(id) = named.iter().find(|id| jobs.iter().all(|job| job.id != **id)) {
        let hint = "`waybill queue list --state dead` lists them.";
        return Err(Refusal::new(Code::NotFound, format!("there is no dead job {id}"), hint));
    }
    jobs.retain(|job| named.is_empty() || named.contains(&job.id));
    for job in &mut jobs {
        (job.state, job.attempts, job.due_at) = (JobState::Pending, 0, clock::milliseconds());
        tx.update_job(job)?;
        tx.lift_expiry(job.batch)?;
        tx.pace(job.url.origin(), 0)?;
    }
    Ok(jobs.len())
}

/// Deletes the jobs named, and those in `state`. Returns how many.
pub fn remove(tx: &Tx, mut named: Vec<JobId>, state: Option<JobState>) -> Result<usize, Refusal> {
    if state.is_some() {
        named.extend(tx.jobs(state)?.into_iter().map(|job| job.id));
    }
    for id in &named {
        if !tx.delete_job(id)? {
            let hint = "`waybill queue list` lists them.";
            return Err(Refusal::new(Code::NotFound, format!("there is no job {id}"), hint));
        }
    }
    Ok(named.len())
}

/// Where a job stands, and what came of it.
pub fn receipt(tx: &Tx, job: &Job) -> Result<JobReceipt, Refusal> {
    let at = |milliseconds: i64| clock::at(milliseconds / 1000);
    let (run, capture) = job.capture.clone().unzip();
    let row = capture.as_ref().map(|capture| tx.capture(capture)).transpose()?.flatten();
    Ok(JobReceipt {
        job: job.id.clone(),
        state: job.state,
        url: shown_url(job),
        attempts: job.attempts,
        added_at: at(job.added_at),
        due_at: (job.state == JobState::Pending).then(|| at(job.due_at)),
        ended_at: matches!(job.state, JobState::Done | JobState::Dead).then(|| at(job.due_at)),
        artifacts: capture.as_ref().map(|capture| tx.artifacts(capture)).transpose()?,
        warnings: row.map(|row| row.provenance.warnings),
        run,
        capture,
        cause: job.cause.clone().map(|Refusal { code, message, .. }| Cause { code, message }),
    })
}

pub fn shown_url(job: &Job) -> String {
    shorten(&redact(job.url.as_str()), 2000)
}

fn are_alike(one: &Batch, other: &Batch) -> bool {
    (&one.workspace, &one.session, one.strict, &one.parts)
        == (&other.workspace, &other.session, other.strict, &other.parts)
}
