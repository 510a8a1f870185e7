//! Runs and their seals.

use rusqlite::{Row, params};
use waybill_shared::id::RunId;
use waybill_shared::record::Seal;
use waybill_shared::session::Workspace;
use waybill_system::{clock, random};

use super::column::{json, parsed};
use super::{Result, Tx};

pub struct Run {
    pub id: RunId,
    pub workspace: Workspace,
    pub created_at: String,
    pub captures: u32,
    pub claims: u32,
    pub capture_bytes: i64,
    pub claim_bytes: i64,
    pub resources: u32,
    /// How often a capture has been taken out of it.
    pub removals: u32,
    pub name: Option<String>,
    /// Whether any capture is private to the person.
    pub personal: bool,
    pub sealed: Option<Sealed>,
}

/// A seal, with the exact text that was signed.
pub struct Sealed {
    pub seal: Seal,
    pub json: String,
    pub signature: String,
}

impl Tx<'_> {
    pub fn new_run(&self, workspace: &Workspace) -> Result<Run> {
        let id = RunId::from_random(random::bytes());
        let sql = "INSERT INTO runs (id, workspace, created_at) VALUES (?, ?, ?) RETURNING *";
        self.only(sql, params![id.as_str(), workspace.as_str(), clock::rfc3339()], run)
    }

    pub fn run(&self, id: &RunId) -> Result<Option<Run>> {
        self.one("SELECT * FROM runs WHERE id = ? AND hidden_by IS NULL", [id.as_str()], run)
    }

    /// Newest first.
    pub fn runs(&self, skip: u32, limit: u32) -> Result<Vec<Run>> {
        let sql = "SELECT * FROM runs WHERE hidden_by IS NULL ORDER BY rowid DESC LIMIT ? OFFSET ?";
        self.all(sql, [limit, skip], run)
    }

    /// A workspace's latest, and the one for the person's next capture.
    pub fn open_runs(&self, workspace: &Workspace, limit: u32) -> Result<Vec<Run>> {
        let sql = "SELECT * FROM runs WHERE workspace = ? AND seal IS NULL AND hidden_by IS NULL \
            ORDER BY is_next DESC, name IS NULL, rowid DESC LIMIT ?";
        self.all(sql, params![workspace.as_str(), limit], run)
    }

    /// Those to which nothing has been added after `time`.
    pub fn runs_idle_since(&self, time: &str) -> Result<Vec<RunId>> {
        let sql = "SELECT id FROM runs WHERE created_at <= ?1 AND hidden_by IS NULL \
            AND NOT EXISTS (SELECT 1 FROM captures WHERE run = runs.id AND provenance ->> 'captured_at' > ?1) \
            AND NOT EXISTS (SELECT 1 FROM claims WHERE run = runs.id AND record ->> 'claimed_at' > ?1)";
        self.all(sql, [time], |row| parsed(row, "id"))
    }

    /// The bytes of captures and claims in the workspaces whose names match a GLOB pattern.
    pub fn stored_bytes(&self, workspaces: &str) -> Result<i64> {
        let sql =
            "SELECT coalesce(sum(capture_bytes + claim_bytes), 0) FROM runs WHERE workspace GLOB ?";
        Ok(self.one(sql, [workspaces], |row| row.get(0))?.unwrap_or(0))
    }

    pub fn has_personal_run(&self) -> Result<bool> {
        self.exists("SELECT 1 FROM runs WHERE personal LIMIT 1", [])
    }

    pub fn set_seal(&self, sealed: &Sealed) -> Result<()> {
        let sql = "UPDATE runs SET seal = ?, seal_signature = ? WHERE id = ?";
        self.execute(sql, params![sealed.json, sealed.signature, sealed.seal.run.as_str()])
            .map(drop)
    }

    /// Hides a run for as long as `holder` works on it, or with none, shows it. Returns it as it is.
    pub fn hide_run(&self, id: &RunId, holder: Option<&str>) -> Result<Run> {
        let sql = "UPDATE runs SET hidden_by = ? WHERE id = ? RETURNING *";
        self.only(sql, params![holder, id.as_str()], run)
    }

    /// The holders that have runs hidden.
    pub fn hiders(&self) -> Result<Vec<String>> {
        self.all("SELECT DISTINCT hidden_by FROM runs WHERE hidden_by IS NOT NULL", [], |row| {
            row.get(0)
        })
    }

    /// It changes whenever a capture or a claim is added to the run, a claim is withdrawn, or an
    /// answer is checked.
    pub fn run_revision(&self, id: &RunId) -> Result<Option<i64>> {
        let sql = "SELECT captures + (SELECT coalesce(sum(octet_length(record)), 0) FROM claims WHERE run = ?1) \
            + (SELECT coalesce(max(edition), 0) FROM answers WHERE run = ?1) \
            FROM runs WHERE id = ?1 AND hidden_by IS NULL AND seal IS NULL";
        self.one(sql, [id.as_str()], |row| row.get(0))
    }
}

fn run(row: &Row) -> rusqlite::Result<Run> {
    let sealed = |signature| {
        Ok::<_, rusqlite::Error>(Sealed {
            seal: json(row, "seal")?,
            json: row.get("seal")?,
            signature,
        })
    };
    Ok(Run {
        id: parsed(row, "id")?,
        workspace: Workspace::stored(row.get("workspace")?),
        created_at: row.get("created_at")?,
        captures: row.get("captures")?,
        claims: row.get("claims")?,
        capture_bytes: row.get("capture_bytes")?,
        claim_bytes: row.get("claim_bytes")?,
        resources: row.get("resources")?,
        removals: row.get("removals")?,
        name: row.get("name")?,
        personal: row.get("personal")?,
        sealed: row.get::<_, Option<String>>("seal_signature")?.map(sealed).transpose()?,
    })
}
