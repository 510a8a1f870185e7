//! The transparency log's entries, and authorities' timestamps.

use rusqlite::{Row, params};
use waybill_shared::digest::Sha256;
use waybill_shared::id::RunId;
use waybill_system::clock;
use waybill_verifier::time::log::{Entry, Restored};

use super::column::{Json, json, parsed};
use super::{Result, Tx};

impl Tx<'_> {
    pub fn add_log_entry(&self, entry: &Entry) -> Result<()> {
        let Entry { root, seal, inclusion, checkpoint, signature } = entry;
        let sql = "INSERT INTO seals (root, seal, inclusion, checkpoint, signature) \
            VALUES (?, ?, ?, ?, ?)";
        let (root, seal) = (root.to_string(), seal.to_string());
        self.execute(sql, params![root, seal, Json(inclusion), checkpoint, signature]).map(drop)
    }

    pub fn last_log_entry(&self) -> Result<Option<Entry>> {
        self.one("SELECT * FROM seals ORDER BY seq DESC LIMIT 1", [], entry)
    }

    /// By the hash of a `seal.json`.
    pub fn log_entry(&self, seal: Sha256) -> Result<Option<Entry>> {
        self.one("SELECT * FROM seals WHERE seal = ?", [seal.to_string()], entry)
    }

    /// Oldest first.
    pub fn log_entries(&self) -> Result<Vec<Entry>> {
        self.all("SELECT * FROM seals ORDER BY seq", [], entry)
    }

    /// Notes that the log goes on from here, though it may once have been longer.
    pub fn note_restore(&self) -> Result<()> {
        let size = self.last_log_entry()?.map_or(0, |last| last.inclusion.index + 1);
        self.execute("INSERT INTO restores VALUES (?, ?)", params![size as i64, clock::rfc3339()])
            .map(drop)
    }

    /// Oldest first.
    pub fn restores(&self) -> Result<Vec<Restored>> {
        self.all("SELECT * FROM restores ORDER BY rowid", [], |row| {
            Ok(Restored { size: row.get::<_, i64>(0)?.unsigned_abs(), time: row.get(1)? })
        })
    }

    /// A run keeps its first timestamp, which is the earliest.
    pub fn add_timestamp(&self, run: &RunId, reply: &[u8]) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO timestamps VALUES (?, ?)";
        self.execute(sql, params![run.as_str(), reply]).map(drop)
    }

    pub fn timestamp(&self, run: &RunId) -> Result<Option<Vec<u8>>> {
        self.one("SELECT reply FROM timestamps WHERE run = ?", [run.as_str()], |row| row.get(0))
    }
}

fn entry(row: &Row) -> rusqlite::Result<Entry> {
    Ok(Entry {
        root: parsed(row, "root")?,
        seal: parsed(row, "seal")?,
        inclusion: json(row, "inclusion")?,
        checkpoint: row.get("checkpoint")?,
        signature: row.get("signature")?,
    })
}
