//! Claims.

use rusqlite::{Row, params};
use waybill_shared::digest::Salt;
use waybill_shared::id::{ClaimId, RunId};
use waybill_shared::record::ClaimRecord;
use waybill_system::random;

use super::column::{Json, json, parsed};
use super::{Result, Run, Tx};

pub struct ClaimRow {
    pub run: RunId,
    pub claim: ClaimRecord,
    pub salt: Salt,
    /// The stored text of `claim`, which is what a seal covers.
    pub json: String,
}

impl Tx<'_> {
    pub fn add_claim(&self, run: &Run, claim: &ClaimRecord) -> Result<()> {
        let id = claim.id.as_str();
        let sql = "INSERT INTO claims VALUES (?, ?, ?, ?, ?)";
        self.execute(
            sql,
            params![id, run.id.as_str(), run.claims, Json(random::salt()), Json(claim)],
        )?;
        self.index_claim(run, claim)?;
        let sql = "UPDATE runs SET claims = claims + 1, \
            claim_bytes = claim_bytes + (SELECT octet_length(record) FROM claims WHERE id = ?) WHERE id = ?";
        self.execute(sql, [id, run.id.as_str()]).map(drop)
    }

    pub fn update_claim(&self, claim: &ClaimRecord) -> Result<()> {
        if claim.withdrawn_at.is_some() {
            self.unindex_claim(&claim.id)?;
        }
        self.execute(
            "UPDATE claims SET record = ? WHERE id = ?",
            params![Json(claim), claim.id.as_str()],
        )
        .map(drop)
    }

    pub fn claim(&self, id: &ClaimId) -> Result<Option<ClaimRow>> {
        self.one("SELECT * FROM claims WHERE id = ?", [id.as_str()], claim)
    }

    /// In the order made, withdrawn ones included.
    pub fn claims(&self, run: &RunId) -> Result<Vec<ClaimRow>> {
        self.all("SELECT * FROM claims WHERE run = ? ORDER BY position", [run.as_str()], claim)
    }
}

fn claim(row: &Row) -> rusqlite::Result<ClaimRow> {
    Ok(ClaimRow {
        run: parsed(row, "run")?,
        claim: json(row, "record")?,
        salt: json(row, "salt")?,
        json: row.get("record")?,
    })
}
