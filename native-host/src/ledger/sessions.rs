//! Sessions: what each caller may do, and how much of it is left.

use std::fmt;
use std::str::FromStr;

use rusqlite::{Row, params};
use serde::{Deserialize, Serialize};
use waybill_shared::catalogue::{Access, Surface};
use waybill_shared::id::{RunId, SessionId};
use waybill_shared::net::AllowList;

use super::column::{Json, json, optional, parsed};
use super::{Result, Tx};
use crate::clock;

/// Who owns a run. It outlives sessions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Workspace(String);

#[derive(Debug, thiserror::Error)]
#[error("a workspace's name has 1 to 64 letters, digits, '.', '_' or '-'")]
pub struct BadWorkspace;

impl Workspace {
    pub(super) fn stored(name: String) -> Self {
        Self(name)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Workspace {
    type Err = BadWorkspace;

    fn from_str(name: &str) -> Result<Self, BadWorkspace> {
        let plain = name.chars().all(|c| c.is_alphanumeric() || "._-".contains(c));
        if plain && (1..=64).contains(&name.chars().count()) {
            Ok(Self(name.to_owned()))
        } else {
            Err(BadWorkspace)
        }
    }
}

impl fmt::Display for Workspace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// What a session is given at its start.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Terms {
    pub surface: Surface,
    pub workspace: Workspace,
    pub access: Access,
    pub allow: AllowList,
    pub budget: Budget,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Budget {
    pub calls: u32,
    pub navigations: u32,
    pub seconds: u32,
}

impl Default for Budget {
    fn default() -> Self {
        Self { calls: 5000, navigations: 500, seconds: 4 * 60 * 60 }
    }
}

pub struct Session {
    pub id: SessionId,
    pub terms: Terms,
    pub left: Budget,
    /// The current run.
    pub run: Option<RunId>,
}

impl Tx<'_> {
    /// The session, whose clock starts now if this is its first call.
    pub fn session_or_start(&self, id: &SessionId, terms: &Terms) -> Result<Session> {
        if let Some(session) =
            self.one("SELECT * FROM sessions WHERE id = ?", [id.as_str()], session)?
        {
            return Ok(session);
        }
        let Budget { calls, navigations, seconds } = terms.budget;
        let expires_at = clock::seconds() + i64::from(seconds);
        let sql = "INSERT INTO sessions (id, terms, calls_left, navigations_left, expires_at) VALUES (?, ?, ?, ?, ?)";
        self.execute(sql, params![id.as_str(), Json(terms), calls, navigations, expires_at])?;
        Ok(Session { id: id.clone(), terms: terms.clone(), left: terms.budget, run: None })
    }

    /// Takes one call, and perhaps one navigation, from the budget.
    pub fn spend(&self, id: &SessionId, navigates: bool) -> Result<()> {
        let sql = "UPDATE sessions SET calls_left = calls_left - 1, navigations_left = navigations_left - ? WHERE id = ?";
        self.execute(sql, params![navigates, id.as_str()]).map(drop)
    }

    /// Read afresh, since a parallel call may have started a run.
    pub fn current_run(&self, id: &SessionId) -> Result<Option<RunId>> {
        Ok(self
            .one("SELECT run FROM sessions WHERE id = ?", [id.as_str()], |row| {
                optional(row, "run")
            })?
            .flatten())
    }

    pub fn set_current_run(&self, id: &SessionId, run: &RunId) -> Result<()> {
        self.execute("UPDATE sessions SET run = ? WHERE id = ?", [run.as_str(), id.as_str()])
            .map(drop)
    }

    pub fn end_session(&self, id: &SessionId) -> Result<()> {
        self.execute("DELETE FROM sessions WHERE id = ?", [id.as_str()]).map(drop)
    }
}

fn session(row: &Row) -> rusqlite::Result<Session> {
    let seconds = u32::try_from(row.get::<_, i64>("expires_at")? - clock::seconds()).unwrap_or(0);
    Ok(Session {
        id: parsed(row, "id")?,
        terms: json(row, "terms")?,
        left: Budget {
            calls: row.get("calls_left")?,
            navigations: row.get("navigations_left")?,
            seconds,
        },
        run: optional(row, "run")?,
    })
}
