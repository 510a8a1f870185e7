//! The search index: words, and vectors.

use rusqlite::{Row, params};
use waybill_shared::capture::File;
use waybill_shared::id::{CaptureId, ClaimId, RunId};
use waybill_shared::record::{ClaimRecord, Provenance, TEXT_ARTIFACT};
use waybill_shared::session::Workspace;

use super::column::{Json, optional, parsed};
use super::{Result, Run, Tx};
use crate::passages::passages;
use crate::terms;

const HIDDEN_RUNS: &str = "SELECT id FROM runs WHERE hidden_by IS NOT NULL";

struct Entry {
    title: String,
    /// One passage a line.
    body: String,
    /// For a capture: where each passage is in its text.
    ranges: Vec<(usize, usize)>,
}

pub struct Match {
    pub entry: i64,
    pub workspace: Workspace,
    pub capture: CaptureId,
    pub claim: Option<ClaimId>,
}

impl Match {
    /// These stand around each match in a marked body.
    pub const START: char = '\u{1}';
    pub const END: char = '\u{2}';
}

impl Tx<'_> {
    pub(super) fn index_capture(
        &self,
        run: &Run,
        id: &CaptureId,
        provenance: &Provenance,
        files: &[File],
    ) -> Result<()> {
        let file = files.iter().find(|file| file.artifact.name == TEXT_ARTIFACT);
        // A hit must be quotable, and a wall is not.
        let Some(file) = file.filter(|_| provenance.obstruction.is_none()) else { return Ok(()) };
        let text = String::from_utf8_lossy(&file.content);
        let passages = passages(&text);
        let lines: Vec<_> =
            passages.iter().map(|range| terms::indexed(&text[range.clone()])).collect();
        let ranges = passages.into_iter().map(|range| (range.start, range.end)).collect();
        let title = terms::indexed(&provenance.title);
        self.index(run, id, None, &Entry { title, body: lines.join("\n"), ranges })
    }

    /// Its statement is the title, and each part of each quote a line.
    pub(super) fn index_claim(&self, run: &Run, claim: &ClaimRecord) -> Result<()> {
        let Some(first) = claim.evidence.first().filter(|_| claim.withdrawn_at.is_none()) else {
            return Ok(());
        };
        let parts = claim.evidence.iter().flat_map(|quote| &quote.passages);
        let lines: Vec<_> = parts.map(|part| terms::indexed(&part.text)).collect();
        let title = terms::indexed(&claim.statement);
        let entry = Entry { title, body: lines.join("\n"), ranges: Vec::new() };
        self.index(run, &first.capture, Some(&claim.id), &entry)
    }

    fn index(
        &self,
        run: &Run,
        capture: &CaptureId,
        claim: Option<&ClaimId>,
        entry: &Entry,
    ) -> Result<()> {
        if entry.body.is_empty() {
            return Ok(());
        }
        let sql = "INSERT INTO entries (workspace, run, capture, claim) VALUES (?, ?, ?, ?)";
        let (workspace, claim) = (run.workspace.as_str(), claim.map(ClaimId::as_str));
        self.execute(sql, params![workspace, run.id.as_str(), capture.as_str(), claim])?;
        let id = self.connection.last_insert_rowid();
        let sql = "INSERT INTO words (rowid, title, body, ranges) VALUES (?, ?, ?, ?)";
        self.execute(sql, params![id, entry.title, entry.body, Json(&entry.ranges)]).map(drop)
    }

    pub(super) fn unindex_claim(&self, claim: &ClaimId) -> Result<()> {
        self.execute("DELETE FROM entries WHERE claim = ?", [claim.as_str()]).map(drop)
    }

    /// Best first, and of equals the newest.
    pub fn matches(
        &self,
        expression: &str,
        workspace: Option<&Workspace>,
        run: Option<&RunId>,
        skip: u32,
        limit: u32,
    ) -> Result<Vec<Match>> {
        // The plus keeps SQLite from asking FTS5 about each of the workspace's entries in turn.
        let sql = format!(
            "SELECT * FROM (\
                SELECT rowid AS id, bm25(words, 3.0, 1.0) AS score FROM words WHERE words MATCH ?1 \
                AND (?2 IS NULL OR +rowid IN (SELECT id FROM entries WHERE workspace = ?2)) \
                AND (?5 IS NULL OR +rowid IN (SELECT id FROM entries WHERE run = ?5)) \
                AND +rowid NOT IN (SELECT id FROM entries WHERE run IN ({HIDDEN_RUNS})) \
                ORDER BY score, rowid DESC LIMIT ?3 OFFSET ?4\
            ) CROSS JOIN entries USING (id) ORDER BY score, id DESC"
        );
        self.all(
            &sql,
            params![
                expression,
                workspace.map(Workspace::as_str),
                limit,
                skip,
                run.map(RunId::as_str)
            ],
            entry,
        )
    }

    pub fn entry(&self, id: i64) -> Result<Option<Match>> {
        self.one("SELECT * FROM entries WHERE id = ?", [id], entry)
    }

    /// Whether it is a claim's, its title, and its body.
    pub fn entry_text(&self, id: i64) -> Result<Option<(bool, String, String)>> {
        let sql = "SELECT claim IS NOT NULL, title, body FROM entries JOIN words ON words.rowid = id WHERE id = ?";
        self.one(sql, [id], |row| row.try_into())
    }

    /// The entries without vectors from this model, newest first.
    pub fn unembedded(&self, model: &str, workspace: Option<&Workspace>) -> Result<Vec<i64>> {
        let sql = "SELECT id FROM entries WHERE (?2 IS NULL OR workspace = ?2) \
            AND id NOT IN (SELECT entry FROM vectors WHERE model = ?1) ORDER BY id DESC";
        self.all(sql, params![model, workspace.map(Workspace::as_str)], |row| row.get(0))
    }

    /// Does nothing unless the entry still has this body: a deleted entry's id is used again.
    pub fn set_vectors(&self, entry: i64, body: &str, model: &str, vectors: &[u8]) -> Result<()> {
        let sql = "REPLACE INTO vectors SELECT rowid, ?, ? FROM words WHERE rowid = ? AND body = ?";
        self.execute(sql, params![model, vectors, entry, body]).map(drop)
    }

    pub fn each_vectors(
        &self,
        model: &str,
        workspace: Option<&Workspace>,
        run: Option<&RunId>,
        mut visit: impl FnMut(i64, &[u8]),
    ) -> Result<()> {
        let sql = format!(
            "SELECT entry, passages FROM vectors JOIN entries ON id = entry \
            WHERE model = ?1 AND (?2 IS NULL OR workspace = ?2) AND (?3 IS NULL OR run = ?3) AND run NOT IN ({HIDDEN_RUNS})"
        );
        let visit = |row: &Row| {
            visit(row.get(0)?, row.get_ref(1)?.as_blob()?);
            Ok(())
        };
        self.all(
            &sql,
            params![model, workspace.map(Workspace::as_str), run.map(RunId::as_str)],
            visit,
        )
        .map(drop)
    }

    pub fn marked_body(&self, expression: &str, entry: i64) -> Result<String> {
        let sql = "SELECT highlight(words, 1, char(1), char(2)) FROM words WHERE words MATCH ? AND rowid = ?";
        Ok(self.one(sql, params![expression, entry], |row| row.get(0))?.unwrap_or_default())
    }

    /// The capture's own words for a line of its entry.
    pub fn passage(&self, found: &Match, line: usize) -> Result<Option<String>> {
        let span = self.one(
            "SELECT ranges -> ? AS span FROM words WHERE rowid = ?",
            [line as i64, found.entry],
            |row| row.get::<_, Option<Json<(usize, usize)>>>(0),
        )?;
        let words = |(Json((start, end)), text): (_, File)| {
            Some(String::from_utf8_lossy(text.content.get(start..end)?).into_owned())
        };
        Ok(span.flatten().zip(self.file(&found.capture, TEXT_ARTIFACT)?).and_then(words))
    }
}

fn entry(row: &Row) -> rusqlite::Result<Match> {
    Ok(Match {
        entry: row.get("id")?,
        workspace: Workspace::stored(row.get("workspace")?),
        capture: parsed(row, "capture")?,
        claim: optional(row, "claim")?,
    })
}
