//! The kinds of request that the person lets pass without a question.

use rusqlite::params;
use waybill_shared::act::Kind;
use waybill_shared::id::SessionId;
use waybill_shared::person::Allowance;

use super::column::{Json, json, optional};
use super::{Result, Tx};

impl Tx<'_> {
    /// Oldest first.
    pub fn allowances(&self) -> Result<Vec<Allowance>> {
        self.all("SELECT * FROM allowances ORDER BY id", [], |row| {
            Ok(Allowance {
                id: row.get("id")?,
                kind: json(row, "kind")?,
                session: optional(row, "session")?,
            })
        })
    }

    /// Those that hold for one session.
    pub fn allowed_kinds(&self, session: &SessionId) -> Result<Vec<Kind>> {
        let sql = "SELECT kind FROM allowances WHERE session IS NULL OR session = ? ORDER BY id";
        self.all(sql, [session.as_str()], |row| json(row, "kind"))
    }

    /// Without a session, it is for all of them.
    pub fn add_allowance(&self, kind: &Kind, session: Option<&SessionId>) -> Result<()> {
        let sql = "INSERT INTO allowances (kind, session) SELECT ?1, ?2 \
            WHERE NOT EXISTS (SELECT 1 FROM allowances WHERE kind = ?1 AND session IS ?2)";
        self.announce(sql, params![Json(kind), session.map(SessionId::as_str)]).map(drop)
    }

    /// Whether it was there.
    pub fn remove_allowance(&self, id: i64) -> Result<bool> {
        Ok(self.announce("DELETE FROM allowances WHERE id = ?", [id])? > 0)
    }
}
