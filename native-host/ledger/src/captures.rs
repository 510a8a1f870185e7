//! Captures and their artifacts.

use rusqlite::{Row, params};
use waybill_shared::capture::{File, NewCapture};
use waybill_shared::digest::Salt;
use waybill_shared::id::{CaptureId, RunId};
use waybill_shared::record::{Artifact, Provenance};
use waybill_shared::session::Workspace;
use waybill_shared::text::{Mark, PageText};
use waybill_system::random;

use super::column::{Json, json, parsed};
use super::{Result, Run, Tx};
use crate::blobs;

const FILES: &str = "SELECT description, coalesce(blobs.content, artifacts.content) AS content, is_deflated \
    FROM artifacts LEFT JOIN blobs USING (hash) WHERE capture = ?";

#[derive(Clone)]
pub struct CaptureRow {
    pub id: CaptureId,
    pub run: RunId,
    pub provenance: Provenance,
}

/// A capture as it was sealed: the exact text of its two records.
pub struct Leaf {
    pub salt: Salt,
    pub record: String,
    pub contents: String,
}

impl Tx<'_> {
    pub fn add_capture(
        &self,
        run: &Run,
        capture: &NewCapture,
        is_private: bool,
    ) -> Result<CaptureId> {
        let id = CaptureId::from_random(random::bytes());
        let sql = "INSERT INTO captures (id, run, position, provenance) VALUES (?, ?, ?, ?)";
        self.execute(
            sql,
            params![id.as_str(), run.id.as_str(), run.captures, Json(&capture.provenance)],
        )?;
        let PageText { marks, hidden, outline, .. } = &capture.page;
        let sql = "INSERT INTO annotations VALUES (?, ?, ?, ?)";
        self.execute(sql, params![id.as_str(), Json(marks), hidden, Json(outline)])?;
        for File { artifact, content } in &capture.files {
            let sql = "INSERT INTO artifacts VALUES (?, ?, ?, x'', ?)";
            self.execute(
                sql,
                params![id.as_str(), artifact.name, Json(artifact), self.add_blob(content)?],
            )?;
        }
        self.add_resources(&run.id, &id, &capture.resources)?;
        self.index_capture(run, &id, &capture.provenance, &capture.files)?;
        let bytes: i64 = capture.files.iter().map(|file| file.content.len() as i64).sum();
        let sql = "UPDATE runs SET captures = captures + 1, capture_bytes = capture_bytes + ?, \
            personal = personal OR ? WHERE id = ?";
        self.execute(sql, params![bytes, is_private, run.id.as_str()])?;
        Ok(id)
    }

    pub fn capture(&self, id: &CaptureId) -> Result<Option<CaptureRow>> {
        self.one("SELECT id, run, provenance FROM captures WHERE id = ?", [id.as_str()], capture)
    }

    /// In the order taken.
    pub fn captures(&self, run: &RunId) -> Result<Vec<CaptureRow>> {
        self.all(
            "SELECT id, run, provenance FROM captures WHERE run = ? ORDER BY position",
            [run.as_str()],
            capture,
        )
    }

    /// A workspace's captures of `url` within a period, latest first.
    pub fn recent_captures(
        &self,
        workspace: &Workspace,
        url: &str,
        [from, to]: &[String; 2],
    ) -> Result<Vec<CaptureRow>> {
        let sql = "SELECT captures.id, run, provenance FROM captures CROSS JOIN runs ON run = runs.id \
            WHERE workspace = ? AND hidden_by IS NULL AND ? IN (provenance ->> 'url', provenance ->> '$.obtained.requested_url') \
            AND provenance ->> 'captured_at' BETWEEN ? AND ? \
            ORDER BY provenance ->> 'captured_at' DESC, captures.rowid DESC";
        self.all(sql, [workspace.as_str(), url, from, to], capture)
    }

    pub fn first_capture(&self, run: &RunId) -> Result<Option<CaptureRow>> {
        let sql =
            "SELECT id, run, provenance FROM captures WHERE run = ? ORDER BY position LIMIT 1";
        self.one(sql, [run.as_str()], capture)
    }

    pub fn artifacts(&self, capture: &CaptureId) -> Result<Vec<Artifact>> {
        let sql = "SELECT description FROM artifacts WHERE capture = ? ORDER BY rowid";
        self.all(sql, [capture.as_str()], |row| json(row, "description"))
    }

    pub fn files(&self, capture: &CaptureId) -> Result<Vec<File>> {
        self.all(&format!("{FILES} ORDER BY artifacts.rowid"), [capture.as_str()], file)
    }

    pub fn file(&self, capture: &CaptureId, name: &str) -> Result<Option<File>> {
        self.one(&format!("{FILES} AND name = ?"), [capture.as_str(), name], file)
    }

    /// The capture's `text`, with what is known about it.
    pub fn annotated(&self, capture: &CaptureId, text: String) -> Result<PageText> {
        let sql = "SELECT marks, hidden, outline FROM annotations WHERE capture = ?";
        let row = |row: &Row| Ok((json(row, "marks")?, row.get("hidden")?, json(row, "outline")?));
        let (marks, hidden, outline) = self.one(sql, [capture.as_str()], row)?.unwrap_or_default();
        Ok(PageText { text, marks, hidden, outline })
    }

    pub fn marks(&self, capture: &CaptureId) -> Result<Vec<Mark>> {
        let sql = "SELECT marks FROM annotations WHERE capture = ?";
        Ok(self.one(sql, [capture.as_str()], |row| json(row, "marks"))?.unwrap_or_default())
    }

    /// A capture keeps its first leaf, so two processes that seal one run sign the same.
    pub fn set_leaf(&self, capture: &CaptureId, leaf: &Leaf) -> Result<()> {
        let sql =
            "UPDATE captures SET salt = ?, record = ?, contents = ? WHERE id = ? AND salt IS NULL";
        self.execute(sql, params![Json(leaf.salt), leaf.record, leaf.contents, capture.as_str()])
            .map(drop)
    }

    /// The salt and the record of a capture's leaf.
    pub fn leaf_record(&self, capture: &CaptureId) -> Result<Option<(Salt, String)>> {
        let sql = "SELECT salt, record FROM captures WHERE id = ?";
        self.one(sql, [capture.as_str()], |row| Ok((json(row, "salt")?, row.get("record")?)))
    }

    /// The `contents.json` of a capture, once it has a leaf.
    pub fn leaf_contents(&self, capture: &CaptureId) -> Result<Option<String>> {
        let sql = "SELECT contents FROM captures WHERE id = ? AND salt IS NOT NULL";
        self.one(sql, [capture.as_str()], |row| row.get("contents"))
    }

    /// The leaves of a sealed run, in order.
    pub fn leaves(&self, run: &RunId) -> Result<Vec<Leaf>> {
        let sql = "SELECT salt, record, contents FROM captures WHERE run = ? ORDER BY position";
        self.all(sql, [run.as_str()], |row| {
            Ok(Leaf {
                salt: json(row, "salt")?,
                record: row.get("record")?,
                contents: row.get("contents")?,
            })
        })
    }
}

fn capture(row: &Row) -> rusqlite::Result<CaptureRow> {
    Ok(CaptureRow {
        id: parsed(row, "id")?,
        run: parsed(row, "run")?,
        provenance: json(row, "provenance")?,
    })
}

fn file(row: &Row) -> rusqlite::Result<File> {
    Ok(File { artifact: json(row, "description")?, content: blobs::content(row)? })
}
