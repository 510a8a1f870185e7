//! Sessions: what each caller may do, and how much of it is left.

use rusqlite::{Row, params};
use waybill_shared::id::{RunId, SessionId, TabId};
use waybill_shared::net::Origin;
use waybill_shared::session::{Budget, Terms};
use waybill_system::clock;

use super::column::{Json, json, optional, parsed};
use super::{Result, Tx};

pub struct SessionRow {
    pub id: SessionId,
    pub terms: Terms,
    /// The personal browser's profile; none for an isolated browser.
    pub profile: Option<String>,
    /// The name of its caller's presence.
    pub holder: String,
    pub stopped: bool,
    pub left: Budget,
    pub expires_at: i64,
    /// The current run.
    pub run: Option<RunId>,
}

impl Tx<'_> {
    pub fn session(&self, id: &SessionId) -> Result<Option<SessionRow>> {
        self.one("SELECT * FROM sessions WHERE id = ?", [id.as_str()], session)
    }

    /// Whether it has neither ended nor been stopped.
    pub fn is_session_live(&self, id: &SessionId) -> Result<bool> {
        Ok(self.session(id)?.is_some_and(|session| !session.stopped))
    }

    /// Oldest first.
    pub fn sessions(&self) -> Result<Vec<SessionRow>> {
        self.all("SELECT * FROM sessions ORDER BY rowid", [], session)
    }

    /// Its clock starts now.
    pub fn start_session(
        &self,
        id: &SessionId,
        terms: &Terms,
        profile: Option<&str>,
        holder: &str,
        budget: Budget,
    ) -> Result<SessionRow> {
        let sql = "INSERT INTO sessions (id, terms, profile, holder, calls_left, navigations_left, expires_at) \
            VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING *";
        let Budget { calls, navigations, .. } = budget;
        let values =
            params![id.as_str(), Json(terms), profile, holder, calls, navigations, end_of(budget)];
        self.only(sql, values, session)
    }

    /// Takes one call, and perhaps one navigation, from the budget.
    pub fn spend(&self, id: &SessionId, navigates: bool) -> Result<()> {
        let sql = "UPDATE sessions SET calls_left = calls_left - 1, navigations_left = navigations_left - ? WHERE id = ?";
        self.execute(sql, params![navigates, id.as_str()]).map(drop)
    }

    /// For a call that has turned out to load a page.
    pub fn spend_navigation(&self, id: &SessionId) -> Result<()> {
        let sql =
            "UPDATE sessions SET navigations_left = max(navigations_left - 1, 0) WHERE id = ?";
        self.execute(sql, [id.as_str()]).map(drop)
    }

    pub fn renew_session(&self, id: &SessionId, budget: Budget) -> Result<()> {
        let sql = "UPDATE sessions SET stopped = 0, calls_left = ?, navigations_left = ?, expires_at = ? WHERE id = ?";
        self.announce(sql, params![budget.calls, budget.navigations, end_of(budget), id.as_str()])
            .map(drop)
    }

    /// Takes away all that the person gave it.
    pub fn stop_session(&self, id: &SessionId) -> Result<()> {
        self.stop_jobs(id)?;
        self.announce("UPDATE sessions SET stopped = 1 WHERE id = ?", [id.as_str()])?;
        self.execute("DELETE FROM session_origins WHERE session = ?", [id.as_str()])?;
        self.execute("DELETE FROM allowances WHERE session = ?", [id.as_str()])?;
        self.detach_all(id)?;
        self.lapse_requests(id)
    }

    pub fn end_session(&self, id: &SessionId) -> Result<()> {
        self.execute("DELETE FROM sessions WHERE id = ?", [id.as_str()])?;
        self.detach_all(id)?;
        self.lapse_requests(id)
    }

    /// Read afresh, since a parallel call may have started a run.
    pub fn current_run(&self, id: &SessionId) -> Result<Option<RunId>> {
        Ok(self.session(id)?.and_then(|session| session.run))
    }

    pub fn set_current_run(&self, id: &SessionId, run: &RunId) -> Result<()> {
        self.execute("UPDATE sessions SET run = ? WHERE id = ?", [run.as_str(), id.as_str()])
            .map(drop)
    }

    /// Those that the person allowed for this session alone.
    pub fn session_origins(&self, id: &SessionId) -> Result<Vec<Origin>> {
        let sql = "SELECT origin FROM session_origins WHERE session = ? ORDER BY rowid";
        self.all(sql, [id.as_str()], |row| parsed(row, "origin"))
    }

    /// Those of them that came with the tab `with`, or else with none.
    pub fn origins_with(&self, id: &SessionId, with: Option<&TabId>) -> Result<Vec<Origin>> {
        let sql = "SELECT DISTINCT origin FROM session_origins WHERE session = ? AND tab IS ?";
        self.all(sql, params![id.as_str(), with.map(TabId::as_str)], |row| parsed(row, "origin"))
    }

    /// It lasts as long as the session has the tab `with`, or else as long as the session.
    pub fn add_session_origin(
        &self,
        id: &SessionId,
        origin: &Origin,
        with: Option<&TabId>,
    ) -> Result<()> {
        let sql = "INSERT INTO session_origins VALUES (?, ?, ?)";
        self.execute(sql, params![id.as_str(), origin.to_string(), with.map(TabId::as_str)])
            .map(drop)
    }

    pub fn remove_session_origin(&self, id: &SessionId, origin: &Origin) -> Result<()> {
        let sql = "DELETE FROM session_origins WHERE session = ? AND origin = ?";
        self.execute(sql, [id.as_str(), &origin.to_string()]).map(drop)
    }
}

fn end_of(budget: Budget) -> i64 {
    clock::seconds() + i64::from(budget.seconds)
}

fn session(row: &Row) -> rusqlite::Result<SessionRow> {
    let expires_at: i64 = row.get("expires_at")?;
    Ok(SessionRow {
        id: parsed(row, "id")?,
        terms: json(row, "terms")?,
        profile: row.get("profile")?,
        holder: row.get("holder")?,
        stopped: row.get("stopped")?,
        left: Budget {
            calls: row.get("calls_left")?,
            navigations: row.get("navigations_left")?,
            seconds: (expires_at - clock::seconds()).clamp(0, u32::MAX.into()) as u32,
        },
        expires_at,
        run: optional(row, "run")?,
    })
}
