//! The files that sessions may upload.

use rusqlite::params;
use waybill_shared::id::SessionId;

use super::column::parsed;
use super::{Result, Tx};

impl Tx<'_> {
    /// It replaces one of the same name.
    pub fn attach(
        &self,
        session: &SessionId,
        name: &str,
        media_type: &str,
        content: &[u8],
    ) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO attachments VALUES (?, ?, ?, ?)";
        self.execute(sql, params![session.as_str(), name, media_type, content]).map(drop)
    }

    pub fn attachment_names(&self, session: &SessionId) -> Result<Vec<String>> {
        let sql = "SELECT name FROM attachments WHERE session = ? ORDER BY name";
        self.all(sql, [session.as_str()], |row| row.get(0))
    }

    /// Its media type and content.
    pub fn attachment(&self, session: &SessionId, name: &str) -> Result<Option<(String, Vec<u8>)>> {
        let sql = "SELECT media_type, content FROM attachments WHERE session = ? AND name = ?";
        self.one(sql, [session.as_str(), name], |row| row.try_into())
    }

    pub fn detach(&self, session: &SessionId, name: &str) -> Result<()> {
        self.execute(
            "DELETE FROM attachments WHERE session = ? AND name = ?",
            [session.as_str(), name],
        )
        .map(drop)
    }

    pub fn detach_all(&self, session: &SessionId) -> Result<()> {
        self.execute("DELETE FROM attachments WHERE session = ?", [session.as_str()]).map(drop)
    }

    /// Sessions that have attachments, and have not started.
    pub fn early_attachers(&self) -> Result<Vec<SessionId>> {
        let sql = "SELECT DISTINCT session FROM attachments WHERE session NOT IN (SELECT id FROM sessions)";
        self.all(sql, [], |row| parsed(row, "session"))
    }
}
