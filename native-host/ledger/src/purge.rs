//! Deletes hidden runs a slice at a time, so that nobody waits for the whole.

use std::time::{Duration, Instant};

use rusqlite::params;
use waybill_shared::refusal::Refusal;

use super::{Ledger, Result, Tx};

/// How long a slice goes on deleting. Its commit takes about as long again.
const SLICE: Duration = Duration::from_millis(10);
/// Erasing an entry word by word costs about as much as writing this many afresh.
const COST_OF_ERASING: i64 = 100;
/// So few are always erased, since that is quick whatever the size of the index.
const FEW: i64 = 10;
/// Erasing an entry of more bytes would take too long for one commit.
const LARGE: i64 = 100_000;
const PAGES_PER_MERGE: i64 = 32;

const RUNS: &str = "SELECT id FROM runs WHERE hidden_by = ?1";

impl Ledger {
    /// Deletes the runs that `holder` hid, and leaves none of their words in the index's pages.
    /// `is_resumed` if another process may have done a part.
    pub fn purge(&self, holder: &str, is_resumed: bool) -> Result<(), Refusal> {
        let rewrites = is_resumed || self.read(|tx| Ok(tx.is_dear_to_erase(holder)?))?;
        let delete = |tx: &Tx, table: &str, owned: &str| {
            let one = format!("SELECT rowid FROM {table} WHERE {owned} LIMIT 1");
            Ok(tx.execute(&format!("DELETE FROM {table} WHERE rowid = ({one})"), [holder])? > 0)
        };
        let of_runs = format!("run IN ({RUNS})");
        let erase_each = "INSERT INTO words (words, rank) VALUES ('secure-delete', ?)";
        self.in_slices(|tx, more| {
            tx.execute(erase_each, [!rewrites])?;
            let is_left = more(&|| delete(tx, "entries", &of_runs))?;
            tx.execute(erase_each, [true]).map(|_| is_left)
        })?;
        if rewrites {
            // A negative count starts a merge of every segment, and positive ones go on with it.
            self.write(|tx| Ok(tx.merge_index(-PAGES_PER_MERGE)?))?;
            self.in_slices(|tx, more| more(&|| tx.merge_index(PAGES_PER_MERGE)))?;
        }
        let files = format!("capture = (SELECT id FROM captures WHERE {of_runs} LIMIT 1)");
        self.in_slices(|tx, more| {
            more(&|| {
                Ok(delete(tx, "artifacts", &files)?
                    || delete(tx, "resources", &files)?
                    || delete(tx, "captures", &of_runs)?
                    || delete(tx, "claims", &of_runs)?
                    || delete(tx, "runs", "hidden_by = ?1")?)
            })
        })
    }

    /// Commits `slice` until it says that nothing is left. It is given a function that repeats a
    /// step for as long as a slice lasts.
    pub(super) fn in_slices(
        &self,
        slice: impl Fn(&Tx, &dyn Fn(Step) -> Result<bool>) -> Result<bool>,
    ) -> Result<(), Refusal> {
        let more = |step: Step| {
            let started = Instant::now();
            while step()? {
                if started.elapsed() > SLICE {
                    return Ok(true);
                }
            }
            Ok(false)
        };
        while self.write(|tx| Ok(slice(tx, &more)?))? {
            self.give_way();
        }
        Ok(())
    }
}

/// Says whether it found anything to do.
pub(super) type Step<'a> = &'a dyn Fn() -> Result<bool>;

impl Tx<'_> {
    fn is_dear_to_erase(&self, holder: &str) -> Result<bool> {
        let sql = format!(
            "SELECT count(*), coalesce(max(octet_length(body)), 0), (SELECT count(*) FROM entries) \
            FROM entries CROSS JOIN words ON words.rowid = id WHERE run IN ({RUNS})"
        );
        let (own, largest, all): (i64, i64, i64) =
            self.one(&sql, params![holder], |row| row.try_into())?.unwrap_or_default();
        Ok(largest > LARGE || (own > FEW && own * COST_OF_ERASING > all))
    }

    /// Whether there was anything to merge.
    fn merge_index(&self, pages: i64) -> Result<bool> {
        let before = self.connection.total_changes();
        self.execute("INSERT INTO words (words, rank) VALUES ('merge', ?)", [pages])?;
        Ok(self.connection.total_changes() - before > 1)
    }
}
