//! What checking an answer, or rechecking a run, came to.

use rusqlite::params;
use serde::Serialize;
use serde::de::DeserializeOwned;
use waybill_shared::id::RunId;
use waybill_shared::record::Answer;

use super::column::{Json, json};
use super::{Result, Tx};

impl Tx<'_> {
    pub fn set_answer(&self, run: &RunId, answer: &Answer, document: &[u8]) -> Result<()> {
        let sql = "INSERT INTO answers VALUES (?1, 1, ?2, ?3) \
            ON CONFLICT DO UPDATE SET edition = edition + 1, record = ?2, document = ?3";
        self.execute(sql, params![run.as_str(), Json(answer), document]).map(drop)
    }

    pub fn answer(&self, run: &RunId) -> Result<Option<Answer>> {
        let sql = "SELECT record FROM answers WHERE run = ?";
        self.one(sql, [run.as_str()], |row| json(row, "record"))
    }

    pub fn answer_document(&self, run: &RunId) -> Result<Option<Vec<u8>>> {
        self.one("SELECT document FROM answers WHERE run = ?", [run.as_str()], |row| row.get(0))
    }

    pub fn set_recheck(&self, run: &RunId, record: &impl Serialize) -> Result<()> {
        let sql = "INSERT INTO rechecks VALUES (?, ?)";
        self.execute(sql, params![run.as_str(), Json(record)]).map(drop)
    }

    pub fn recheck<Record: DeserializeOwned>(&self, run: &RunId) -> Result<Option<Record>> {
        let sql = "SELECT record FROM rechecks WHERE run = ?";
        self.one(sql, [run.as_str()], |row| json(row, "record"))
    }
}
