//! Fingerprints of what agents have sent to sites.

use rusqlite::params;
use waybill_system::clock;

use super::{Result, Tx};

impl Tx<'_> {
    /// Without a site, they count on every one. Returns the id by which to take them back.
    pub fn add_phrases(&self, site: Option<&str>, prints: &[u8]) -> Result<i64> {
        let sql = "INSERT INTO phrases (site, noted_at, prints) VALUES (?, ?, ?)";
        self.execute(sql, params![site.unwrap_or_default(), clock::seconds(), prints])?;
        Ok(self.connection.last_insert_rowid())
    }

    pub fn remove_phrases(&self, id: i64) -> Result<()> {
        self.execute("DELETE FROM phrases WHERE id = ?", [id]).map(drop)
    }

    pub fn phrases(&self, site: Option<&str>, since: i64) -> Result<Vec<u8>> {
        let sql = "SELECT prints FROM phrases WHERE site = ? AND noted_at >= ?";
        let rows =
            self.all(sql, params![site.unwrap_or_default(), since], |row| row.get::<_, Vec<u8>>(0));
        Ok(rows?.concat())
    }

    pub fn prune_phrases(&self, time: i64) -> Result<()> {
        self.execute("DELETE FROM phrases WHERE noted_at <= ?", [time]).map(drop)
    }
}
