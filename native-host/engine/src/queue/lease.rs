//! Who may work on a job, and when it is tried again. Several processes share the queue by these rules.

use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use waybill_ledger::{Job, Tx};
use waybill_shared::catalogue::bulk::JobState;
use waybill_shared::id::JobId;
use waybill_shared::net::{AllowList, Origin};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::wire::Response;
use waybill_system::home::Home;
use waybill_system::presence::Presence;
use waybill_system::{clock, random};

// All in milliseconds.
/// Longer than any capture. It is for a worker that hangs: one that dies is noticed at once.
const LEASE: i64 = 10 * 60_000;
const LONGEST_BACKOFF: i64 = 10 * 60_000;
const LONGEST_RETRY_AFTER: i64 = 60 * 60_000;

/// How a worker treats sites. Times are in milliseconds.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Manners {
    /// Between one page of a site and the next. Without one, several may load at once.
    pub delay: i64,
    pub attempts: u32,
    /// Before the second attempt. It doubles from there.
    pub backoff: i64,
}

/// The jobs that a worker takes.
pub struct Scope {
    pub personal: bool,
    /// Each must admit a job's origin.
    pub limits: Vec<AllowList>,
}

impl Scope {
    pub fn admits(&self, origin: &Origin) -> bool {
        self.limits.iter().all(|limit| limit.admits(origin))
    }
}

/// The right to one attempt at a job.
#[derive(Clone, Serialize, Deserialize)]
pub struct Lease {
    pub job: JobId,
    token: String,
    manners: Manners,
}

impl Lease {
    /// Leases the next job that is due to the worker whose presence is `worker`.
    pub fn take(
        tx: &Tx,
        home: &Home,
        worker: &str,
        scope: &Scope,
        manners: Manners,
    ) -> Result<Option<(Self, Job)>, Refusal> {
        let (now, mut busy) = (clock::milliseconds(), Vec::new());
        for job in tx.jobs(Some(JobState::Running))? {
            match &job.worker {
                Some(holder) if !Presence::is_held(home, holder) => Presence::clear(home, holder),
                _ if job.due_at > now => {
                    busy.push(job.url.origin().clone());
                    continue;
                }
                _ => {}
            }
            orphaned(tx, job, manners)?;
        }
        tx.expire_jobs()?;
        for origin in tx.free_sites(now)? {
            if !scope.admits(&origin) || (manners.delay > 0 && busy.contains(&origin)) {
                continue;
            }
            let Some(mut job) = tx.due_job(&origin, scope.personal, now)? else { continue };
            let lease = Self { job: job.id.clone(), token: random::token(), manners };
            (job.state, job.attempts, job.due_at) =
                (JobState::Running, job.attempts + 1, now + LEASE);
            (job.worker, job.lease) = (Some(worker.to_owned()), Some(lease.token.clone()));
            tx.update_job(&job)?;
            tx.pace(&origin, now + manners.delay)?;
            return Ok(Some((lease, job)));
        }
        tx.end_waits_beyond(now + 2 * LONGEST_RETRY_AFTER.max(manners.delay), now)?;
        tx.forget_idle_sites(now)?;
        Ok(None)
    }

    /// Its job, unless that has been stopped, or has gone to another worker.
    pub fn job(&self, tx: &Tx) -> Result<Option<Job>, Refusal> {
        Ok(tx.job(&self.job)?.filter(|job| job.lease.as_ref() == Some(&self.token)))
    }

    /// Ends the attempt as `job` now says.
    pub fn settle(&self, tx: &Tx, job: Job) -> Result<(), Refusal> {
        tx.pace(job.url.origin(), clock::milliseconds() + self.manners.delay)?;
        Ok(tx.update_job(&Job { worker: None, lease: None, ..job })?)
    }

    /// Has the job tried again if that may help, and otherwise gives it up.
    pub fn fail(&self, tx: &Tx, mut cause: Refusal, response: &Response) -> Result<(), Refusal> {
        let Some(job) = self.job(tx)? else { return Ok(()) };
        let (now, is_passing) = (clock::milliseconds(), may_pass(cause.code, response.status));
        let asked = response.retry_after.as_deref().filter(|_| is_passing);
        let asked = asked.and_then(|header| retry_after(header, SystemTime::now())).unwrap_or(0);
        if asked > LONGEST_RETRY_AFTER {
            cause.message.push_str(", and asks for a wait of over an hour");
        } else {
            tx.pace(job.url.origin(), now + asked)?;
        }
        let (state, due_at) =
            if is_passing && asked <= LONGEST_RETRY_AFTER && job.attempts < self.manners.attempts {
                (JobState::Pending, now + asked.max(backoff(self.manners.backoff, job.attempts)))
            } else {
                (JobState::Dead, now)
            };
        self.settle(tx, Job { state, due_at, cause: Some(cause), ..job })
    }

    /// For a failure that is the worker's, not the job's.
    pub fn give_up(&self, tx: &Tx) -> Result<(), Refusal> {
        self.job(tx)?.map_or(Ok(()), |job| put_back(tx, job))
    }
}

/// Its worker died or hung. Once that is chance, but a page may be what kills each one.
fn orphaned(tx: &Tx, job: Job, manners: Manners) -> Result<(), Refusal> {
    let job = Job { due_at: clock::milliseconds(), worker: None, lease: None, ..job };
    if job.attempts < manners.attempts.max(3) {
        return Ok(tx.update_job(&Job { state: JobState::Pending, ..job })?);
    }
    let message = "its worker ended or hung while capturing it";
    let cause = Refusal::new(Code::Timeout, message, "Try it alone, with `waybill capture`.");
    Ok(tx.update_job(&Job { state: JobState::Dead, cause: Some(cause), ..job })?)
}

/// The attempt does not count.
fn put_back(tx: &Tx, job: Job) -> Result<(), Refusal> {
    let (attempts, due_at) = (job.attempts.saturating_sub(1), clock::milliseconds());
    let job = Job { state: JobState::Pending, attempts, due_at, worker: None, lease: None, ..job };
    Ok(tx.update_job(&job)?)
}

fn may_pass(code: Code, status: Option<u16>) -> bool {
    match code {
        Code::NavigationFailed => status.is_none_or(|status| {
            !(400..500).contains(&status) || [408, 425, 429].contains(&status)
        }),
        // The last is a tab that was closed under the job.
        Code::Timeout | Code::BrowserUnavailable | Code::NotFound => true,
        _ => false,
    }
}

/// With up to a quarter more, so that jobs that failed together do not return together.
fn backoff(first: i64, attempts: u32) -> i64 {
    let wait = first.saturating_mul(1 << attempts.saturating_sub(1).min(30)).min(LONGEST_BACKOFF);
    wait + wait * i64::from(random::bytes::<1>()[0]) / 1024
}

/// The header holds seconds or a date.
fn retry_after(header: &str, now: SystemTime) -> Option<i64> {
    let header = header.trim();
    if !header.is_empty() && header.bytes().all(|byte| byte.is_ascii_digit()) {
        return Some(header.parse::<i64>().unwrap_or(i64::MAX).saturating_mul(1000));
    }
    let wait = httpdate::parse_http_date(header).ok()?.duration_since(now).ok()?;
    wait.as_millis().try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        let now = httpdate::parse_http_date("Sun, 01 Mar 2026 12:00:00 GMT").unwrap();
        for (header, wait) in [
            (" 120", Some(120_000)),
            ("Sun, 01 Mar 2026 12:00:30 GMT", Some(30_000)),
            ("Sun, 01 Mar 2026 11:00:00 GMT", None),
            ("99999999999999999999", Some(i64::MAX)),
            ("-1", None),
            ("soon", None),
        ] {
            assert_eq!(retry_after(header, now), wait, "{header}");
        }
    }

    #[test]
    fn the_backoff_doubles_up_to_its_limit() {
        for (attempts, least) in [(1, 2000), (2, 4000), (3, 8000), (500, LONGEST_BACKOFF)] {
            assert!((least..least * 5 / 4).contains(&backoff(2000, attempts)));
        }
    }
}
