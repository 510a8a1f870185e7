//! Content by its SHA-256: kept once however many captures hold it, and compressed if it is text.

use std::io::Read;

use flate2::Compression;
use flate2::bufread::{DeflateDecoder, DeflateEncoder};
use rusqlite::types::FromSqlError;
use rusqlite::{Row, params};
use waybill_shared::digest::Sha256;

use super::{Result, Tx};

/// A capture waits for this. Higher levels take twice as long, and save a tenth.
const LEVEL: Compression = Compression::new(2);

impl Tx<'_> {
    /// Returns its hash. A copy that has been damaged is replaced.
    pub(super) fn add_blob(&self, content: &[u8]) -> Result<String> {
        let hash = Sha256::of(content).to_string();
        if !self.blob(&hash).is_ok_and(|kept| kept.as_deref() == Some(content)) {
            let mut deflated = Vec::new();
            let is_deflated = !content.contains(&0)
                && DeflateEncoder::new(content, LEVEL)
                    .read_to_end(&mut deflated)
                    .is_ok_and(|size| size < content.len());
            self.execute(
                "REPLACE INTO blobs VALUES (?, ?, ?)",
                params![hash, if is_deflated { &deflated } else { content }, is_deflated],
            )?;
        }
        Ok(hash)
    }

    pub(super) fn blob(&self, hash: &str) -> Result<Option<Vec<u8>>> {
        self.one("SELECT content, is_deflated FROM blobs WHERE hash = ?", [hash], content)
    }

    /// Moves one artifact's content out of its own row, where format 1 had it. False if none is left.
    pub(super) fn move_into_blob(&self) -> Result<bool> {
        let found: Option<(i64, Vec<u8>)> = self.one(
            "SELECT rowid, content FROM artifacts WHERE hash IS NULL LIMIT 1",
            [],
            |row| row.try_into(),
        )?;
        let Some((row, content)) = found else { return Ok(false) };
        self.execute(
            "UPDATE artifacts SET content = x'', hash = ? WHERE rowid = ?",
            params![self.add_blob(&content)?, row],
        )
        .map(|_| true)
    }
}

/// Of a row with the columns `content` and `is_deflated`.
pub(super) fn content(row: &Row) -> rusqlite::Result<Vec<u8>> {
    let (stored, mut plain): (Vec<u8>, _) = (row.get("content")?, Vec::new());
    if row.get("is_deflated").ok() != Some(true) {
        return Ok(stored);
    }
    DeflateDecoder::new(&stored[..]).read_to_end(&mut plain).map_err(FromSqlError::other)?;
    Ok(plain)
}
