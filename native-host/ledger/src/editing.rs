//! What the person does to put their runs in order.

use rusqlite::params;
use waybill_shared::id::{CaptureId, ClaimId, RunId};

use super::column::parsed;
use super::{Result, Tx};

impl Tx<'_> {
    pub fn name_run(&self, run: &RunId, name: Option<&str>) -> Result<()> {
        self.execute("UPDATE runs SET name = ? WHERE id = ?", params![name, run.as_str()]).map(drop)
    }

    /// With none, the next capture by hand starts a run.
    pub fn set_next_run(&self, run: Option<&RunId>) -> Result<()> {
        self.execute(
            "UPDATE runs SET is_next = id IS ?1 WHERE is_next OR id = ?1",
            [run.map(RunId::as_str)],
        )
        .map(drop)
    }

    pub fn next_run(&self) -> Result<Option<RunId>> {
        self.one(
            "SELECT id FROM runs WHERE is_next AND seal IS NULL AND hidden_by IS NULL",
            [],
            |row| parsed(row, "id"),
        )
    }

    /// Moves captures and claims out of `from` into an empty run, and closes the gaps.
    pub fn move_out(
        &self,
        from: &RunId,
        to: &RunId,
        captures: &[CaptureId],
        claims: &[ClaimId],
    ) -> Result<()> {
        let (from, to) = (from.as_str(), to.as_str());
        for capture in captures.iter().map(CaptureId::as_str) {
            let sql = "UPDATE runs SET captures = captures - 1, removals = removals + 1, capture_bytes = capture_bytes - \
                (SELECT coalesce(sum(description ->> 'bytes'), 0) FROM artifacts WHERE capture = ?) WHERE id = ?";
            self.execute(sql, [capture, from])?;
            self.uncount_resources(from, capture)?;
            self.execute("UPDATE captures SET run = ? WHERE id = ?", [to, capture])?;
            self.execute(
                "UPDATE entries SET run = ? WHERE run = ? AND capture = ?",
                [to, from, capture],
            )?;
        }
        for claim in claims.iter().map(ClaimId::as_str) {
            let sql = "UPDATE runs SET claims = claims - 1, claim_bytes = max(0, claim_bytes - \
                (SELECT octet_length(record) FROM claims WHERE id = ?)) WHERE id = ?";
            self.execute(sql, [claim, from])?;
            self.execute("UPDATE claims SET run = ? WHERE id = ?", [to, claim])?;
        }
        for table in ["captures", "claims"] {
            // By way of negative numbers, since no two may be equal at any moment.
            let ranked = format!(
                "SELECT id, row_number() OVER (ORDER BY position) AS rank FROM {table} WHERE run = ?1"
            );
            let sql = format!(
                "UPDATE {table} SET position = -rank FROM ({ranked}) AS ranked WHERE {table}.id = ranked.id"
            );
            self.execute(&sql, [from])?;
            self.execute(
                &format!("UPDATE {table} SET position = -position - 1 WHERE run = ?"),
                [from],
            )?;
        }
        Ok(())
    }

    /// The other runs that have a copy of one of this run's captures.
    pub fn runs_sharing(&self, run: &RunId) -> Result<Vec<RunId>> {
        let sql = "SELECT DISTINCT other.run FROM captures AS own CROSS JOIN captures AS other CROSS JOIN runs \
            WHERE own.run = ?1 AND other.provenance ->> 'captured_at' = own.provenance ->> 'captured_at' \
            AND other.run != ?1 AND runs.id = other.run AND hidden_by IS NULL \
            AND other.provenance ->> 'url' IS own.provenance ->> 'url' AND other.provenance ->> 'timings' IS own.provenance ->> 'timings' \
            AND (SELECT description FROM artifacts WHERE capture = other.id ORDER BY name LIMIT 1) \
            = (SELECT description FROM artifacts WHERE capture = own.id ORDER BY name LIMIT 1)";
        self.all(sql, [run.as_str()], |row| parsed(row, "run"))
    }

    pub fn note_save(&self, run: &RunId, path: &str) -> Result<()> {
        self.execute(
            "INSERT OR IGNORE INTO saves SELECT id, ? FROM runs WHERE id = ?",
            [path, run.as_str()],
        )
        .map(drop)
    }

    pub fn saves(&self, run: &RunId) -> Result<Vec<String>> {
        self.all("SELECT path FROM saves WHERE run = ? ORDER BY rowid", [run.as_str()], |row| {
            row.get(0)
        })
    }
}
