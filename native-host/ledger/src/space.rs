//! Giving the disk back its room.

use waybill_shared::refusal::Refusal;

use super::{Ledger, Result, Tx, connect};

const PAGES_PER_STEP: usize = 64;
/// Rewriting a ledger that has this many bytes in use keeps others waiting for about a second.
const QUICK_TO_REWRITE: i64 = 64 << 20;

impl Ledger {
    /// Stores what format 1 kept as everything is stored now, a slice at a time. A kill loses nothing.
    pub fn finish_migration(&self) -> Result<(), Refusal> {
        if self
            .read(|tx| Ok(tx.one("SELECT 1 FROM artifacts WHERE hash IS NULL", [], |_| Ok(()))?))?
            .is_some()
        {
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
