//! The queue's rows. Times are milliseconds since 1970.

use rusqlite::{Row, params};
use serde::{Deserialize, Serialize};
use waybill_shared::catalogue::bulk::JobState;
use waybill_shared::id::{CaptureId, JobId, RunId, SessionId};
use waybill_shared::net::{AllowList, Origin, WebUrl, redact};
use waybill_shared::parts::Part;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::session::Workspace;
use waybill_system::{clock, random};

use super::column::{Json, json, optional, parsed, variant};
use super::{Result, Tx};

const JOBS: &str = "SELECT jobs.*, captures.run FROM jobs JOIN batches ON batches.id = batch \
    LEFT JOIN captures ON captures.id = capture";

/// The terms of jobs that were added together. They outlive the session that gave them.
#[derive(Clone, Serialize, Deserialize)]
pub struct Batch {
    pub workspace: Workspace,
    /// None if the person added them.
    pub session: Option<SessionId>,
    pub allow: AllowList,
    pub strict: bool,
    /// Whether whoever added them could have used the personal browser.
    pub personal: bool,
    pub parts: Option<Vec<Part>>,
}

pub struct Job {
    pub id: JobId,
    pub batch: i64,
    pub url: WebUrl,
    pub state: JobState,
    pub attempts: u32,
    pub added_at: i64,
    /// When it may next be tried, when its lease runs out, or when it ended.
    pub due_at: i64,
    /// While it runs: the name of its worker's presence.
    pub worker: Option<String>,
    pub lease: Option<String>,
    pub capture: Option<(RunId, CaptureId)>,
    /// Why its last attempt failed.
    pub cause: Option<Refusal>,
    /// The other cells of the row that its URL was in, each with its heading.
    pub columns: Vec<(String, String)>,
}

impl Tx<'_> {
    /// Unlike the other times here, `expires_at` is in seconds, as a session's is.
    pub fn add_batch(&self, batch: &Batch, expires_at: Option<i64>) -> Result<i64> {
        let sql = "INSERT INTO batches (workspace, session, personal, expires_at, terms) VALUES (?, ?, ?, ?, ?)";
        let session = batch.session.as_ref().map(SessionId::as_str);
        self.execute(
            sql,
            params![batch.workspace.as_str(), session, batch.personal, expires_at, Json(batch)],
        )?;
        Ok(self.connection.last_insert_rowid())
    }

    pub fn batch(&self, id: i64) -> Result<Batch> {
        self.only("SELECT terms FROM batches WHERE id = ?", [id], |row| json(row, "terms"))
    }

    /// The run that its captures join.
    pub fn batch_run(&self, id: i64) -> Result<Option<RunId>> {
        Ok(self
            .one("SELECT run FROM batches WHERE id = ?", [id], |row| optional(row, "run"))?
            .flatten())
    }

    pub fn add_job(&self, batch: i64, url: &WebUrl) -> Result<JobId> {
        let (id, origin) = (JobId::from_random(random::bytes()), url.origin().to_string());
        let sql = "INSERT INTO jobs (id, batch, url, origin, added_at, due_at) VALUES (?1, ?2, ?3, ?4, ?5, ?5)";
        self.announce(
            sql,
            params![id.as_str(), batch, url.as_str(), origin, clock::milliseconds()],
        )?;
        self.pace(url.origin(), 0).map(|()| id)
    }

    pub fn set_columns(&self, id: &JobId, columns: &[(String, String)]) -> Result<()> {
        self.execute(
            "UPDATE jobs SET columns = ? WHERE id = ?",
            params![Json(columns), id.as_str()],
        )
        .map(drop)
    }

    /// Ends the waits that last beyond `latest`, which only a wrong clock can have set.
    pub fn end_waits_beyond(&self, latest: i64, now: i64) -> Result<()> {
        self.announce(
            "UPDATE jobs SET due_at = ?2 WHERE state IN ('pending', 'running') AND due_at > ?1",
            [latest, now],
        )?;
        self.announce("UPDATE paces SET free_at = ?2 WHERE free_at > ?1", [latest, now]).map(drop)
    }

    pub fn job(&self, id: &JobId) -> Result<Option<Job>> {
        self.one(&format!("{JOBS} WHERE jobs.id = ?"), [id.as_str()], job)
    }

    /// In the order added.
    pub fn jobs(&self, state: Option<JobState>) -> Result<Vec<Job>> {
        let filter = if state.is_some() { "state = ? ->> '$'" } else { "? IS NULL" };
        self.all(&format!("{JOBS} WHERE {filter} ORDER BY jobs.rowid"), [state.map(Json)], job)
    }

    /// How many of a workspace's jobs are in `state`.
    pub fn count_jobs(&self, workspace: &Workspace, state: JobState) -> Result<u32> {
        let sql = "SELECT count(*) FROM batches CROSS JOIN jobs ON batch = batches.id \
            WHERE workspace = ? AND state = ? ->> '$'";
        let values = params![workspace.as_str(), Json(state)];
        Ok(self.one(sql, values, |row| row.get(0))?.unwrap_or(0))
    }

    /// The last added first.
    pub fn dead_jobs(&self, workspace: &Workspace, limit: usize) -> Result<Vec<JobId>> {
        let sql = "SELECT jobs.id FROM batches CROSS JOIN jobs ON batch = batches.id \
            WHERE workspace = ? AND state = 'dead' ORDER BY jobs.rowid DESC LIMIT ?";
        self.all(sql, params![workspace.as_str(), limit as i64], |row| parsed(row, "id"))
    }

    /// The unfinished jobs for a URL, each with its batch.
    pub fn open_jobs_for(&self, url: &WebUrl) -> Result<Vec<(JobId, i64)>> {
        let sql = "SELECT id, batch FROM jobs WHERE url = ? AND +state IN ('pending', 'running')";
        self.all(sql, [url.as_str()], |row| Ok((parsed(row, "id")?, row.get("batch")?)))
    }

    /// How many jobs are unfinished for each site; if `personal`, of those that may use that browser.
    pub fn open_jobs(&self, personal: bool) -> Result<Vec<(Origin, u32)>> {
        let sql = "SELECT origin, count(*) FROM jobs WHERE state IN ('pending', 'running') \
            AND (NOT ? OR batch IN (SELECT id FROM batches WHERE personal)) GROUP BY origin";
        self.all(sql, [personal], |row| Ok((parsed(row, "origin")?, row.get(1)?)))
    }

    /// The sites that may be visited now, the one left alone longest first.
    pub fn free_sites(&self, now: i64) -> Result<Vec<Origin>> {
        let sql = "SELECT origin FROM paces WHERE free_at <= ? ORDER BY free_at, rowid";
        self.all(sql, [now], |row| parsed(row, "origin"))
    }

    /// Leaves a site alone until `time` at least.
    pub fn pace(&self, origin: &Origin, time: i64) -> Result<()> {
        let sql = "INSERT INTO paces VALUES (?1, ?2) ON CONFLICT DO UPDATE SET free_at = max(free_at, ?2)";
        self.execute(sql, params![origin.to_string(), time]).map(drop)
    }

    pub fn forget_idle_sites(&self, now: i64) -> Result<()> {
        let sql = "DELETE FROM paces WHERE free_at <= ? AND NOT EXISTS \
            (SELECT 1 FROM jobs WHERE state IN ('pending', 'running') AND origin = paces.origin)";
        self.execute(sql, [now]).map(drop)
    }

    pub fn due_job(&self, origin: &Origin, personal: bool, now: i64) -> Result<Option<Job>> {
        let sql = format!(
            "{JOBS} WHERE state = 'pending' AND origin = ? AND (NOT ? OR personal) AND due_at <= ? \
            ORDER BY jobs.rowid LIMIT 1"
        );
        self.one(&sql, params![origin.to_string(), personal, now], job)
    }

    /// Writes back what can change. A job that is done keeps no credential of its URL.
    pub fn update_job(&self, job: &Job) -> Result<()> {
        let sql = "UPDATE jobs SET url = ?, state = ? ->> '$', attempts = ?, due_at = ?, worker = ?, \
            lease = ?, capture = ?, cause = ? WHERE id = ?";
        let url = job.url.as_str();
        let url = if job.state == JobState::Done { redact(url) } else { url.into() };
        // Redacting can make it too long to be read back.
        let url = url.parse::<WebUrl>().map_or_else(|_| job.url.origin().to_string(), String::from);
        let capture = job.capture.as_ref().map(|(_, capture)| capture.as_str());
        let Job { state, attempts, due_at, worker, lease, cause, id, .. } = job;
        self.announce(
            sql,
            params![
                url,
                Json(state),
                attempts,
                due_at,
                worker,
                lease,
                capture,
                Json(cause),
                id.as_str()
            ],
        )?;
        if let Some((run, _)) = &job.capture {
            self.execute(
                "UPDATE batches SET run = ? WHERE id = ?",
                params![run.as_str(), job.batch],
            )?;
        }
        Ok(())
    }

    /// Ends the waiting jobs whose sessions' time is up, and has not been renewed.
    pub fn expire_jobs(&self) -> Result<()> {
        let batches = "SELECT id FROM batches WHERE expires_at <= ?3 \
            AND NOT EXISTS (SELECT 1 FROM sessions WHERE id = session AND sessions.expires_at > ?3)";
        let why = "the time of the session that added this job is up";
        self.end_jobs(
            &format!("state = 'pending' AND batch IN ({batches})"),
            &clock::seconds(),
            why,
        )
    }

    /// Ends a session's jobs. One that is under way loses its lease, and so its capture.
    pub(super) fn stop_jobs(&self, session: &SessionId) -> Result<()> {
        let filter = "state IN ('pending', 'running') AND batch IN (SELECT id FROM batches WHERE session = ?3)";
        self.end_jobs(
            filter,
            &session.as_str(),
            "the person stopped the session that added this job",
        )
    }

    /// The person has taken a batch on, so its session's time no longer limits it.
    pub fn lift_expiry(&self, batch: i64) -> Result<()> {
        self.execute("UPDATE batches SET expires_at = NULL WHERE id = ?", [batch]).map(drop)
    }

    /// Whether there was one.
    pub fn delete_job(&self, id: &JobId) -> Result<bool> {
        Ok(self.execute("DELETE FROM jobs WHERE id = ?", [id.as_str()])? == 1)
    }

    /// Deletes the jobs that ended before `time`, and the batches that have none left.
    pub fn prune_jobs(&self, time: i64) -> Result<()> {
        self.execute("DELETE FROM jobs WHERE state IN ('done', 'dead') AND due_at <= ?", [time])?;
        self.execute("DELETE FROM batches WHERE id NOT IN (SELECT batch FROM jobs)", []).map(drop)
    }

    fn end_jobs(&self, filter: &str, key: &dyn rusqlite::ToSql, why: &str) -> Result<()> {
        let cause =
            Refusal::new(Code::SessionExpired, why, "The person can run `waybill queue retry`.");
        let sql = format!(
            "UPDATE jobs INDEXED BY jobs_by_batch SET state = 'dead', worker = NULL, lease = NULL, cause = ?1, due_at = ?2 WHERE {filter}"
        );
        self.announce(&sql, params![Json(cause), clock::milliseconds(), key]).map(drop)
    }
}

fn job(row: &Row) -> rusqlite::Result<Job> {
    Ok(Job {
        id: parsed(row, "id")?,
        batch: row.get("batch")?,
        url: parsed(row, "url")?,
        state: variant(row, "state")?,
        attempts: row.get("attempts")?,
        added_at: row.get("added_at")?,
        due_at: row.get("due_at")?,
        worker: row.get("worker")?,
        lease: row.get("lease")?,
        capture: optional(row, "run")?.zip(optional(row, "capture")?),
        cause: json(row, "cause")?,
        columns: json(row, "columns")?,
    })
}
