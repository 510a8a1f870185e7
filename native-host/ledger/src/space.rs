//! Giving the disk back its room.

use std::time::{Duration, Instant};

use waybill_shared::refusal::Refusal;

use super::connection::{BUSY_LIMIT, connect};
use super::{Error, Ledger, Result, Tx};

const PAGES_PER_STEP: usize = 64;
/// Rewriting a ledger that has this many bytes in use keeps others waiting for about a second.
const QUICK_TO_REWRITE: i64 = 64 << 20;

impl Ledger {
    /// Stores what format 1 kept as everything is stored now, a slice at a time. A kill loses nothing.
    pub fn finish_migration(&self) -> Result<(), Refusal> {
        if self.read(|tx| Ok(tx.exists("SELECT 1 FROM artifacts WHERE hash IS NULL", [])?))? {
            self.in_slices(|tx, more| more(&|| tx.move_into_blob()))?;
            self.shrink()?;
        }
        Ok(())
    }

    /// Cuts the free pages off the file. A ledger of format 1 has to be rewritten once before that works.
    pub fn shrink(&self) -> Result<(), Refusal> {
        let sql = "SELECT auto_vacuum, (page_count - freelist_count) * page_size FROM pragma_auto_vacuum, pragma_page_count, pragma_freelist_count, pragma_page_size";
        match self.read(|tx| Ok(tx.one(sql, [], |row| row.try_into())?))? {
            Some((false, ..QUICK_TO_REWRITE)) => Ok(self.rewrite()?),
            Some((false, _)) | None => Ok(()),
            Some((true, _)) => self.in_slices(|tx, more| more(&|| tx.release_pages())),
        }
    }

    /// Makes the file as small as it can be. It needs room for a second copy, and keeps writers waiting.
    pub fn compact(&self) -> Result<(), Refusal> {
        self.finish_migration()?;
        self.rewrite()?;
        Ok(self.scrub()?)
    }

    /// Empties the write-ahead log, which may still hold pages of deleted rows.
    pub fn scrub(&self) -> Result<()> {
        // SQLite would keep writers out for as long as it waited for a reader.
        let (connection, started) = (connect(&self.0.path)?, Instant::now());
        connection.busy_timeout(Duration::ZERO)?;
        let is_busy = |mode: &str| {
            connection.query_row(&format!("PRAGMA wal_checkpoint({mode})"), [], |row| row.get(0))
        };
        while is_busy("PASSIVE")? || is_busy("TRUNCATE")? {
            if started.elapsed() > BUSY_LIMIT {
                return Err(Error::Busy);
            }
            self.give_way();
        }
        Ok(())
    }

    fn rewrite(&self) -> Result<()> {
        Ok(connect(&self.0.path)?.execute_batch("PRAGMA auto_vacuum = INCREMENTAL; VACUUM")?)
    }
}

impl Tx<'_> {
    /// Whether there were any.
    fn release_pages(&self) -> Result<bool> {
        Ok(!self
            .all(&format!("PRAGMA incremental_vacuum({PAGES_PER_STEP})"), [], |_| Ok(()))?
            .is_empty())
    }
}
