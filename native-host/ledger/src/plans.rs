//! Runs' plans, each with its lens as it stood then.

use rusqlite::params;
use serde::Serialize;
use serde::de::DeserializeOwned;
use waybill_shared::id::RunId;
use waybill_shared::record::Plan;

use super::column::{Json, json};
use super::{Result, Tx};

impl Tx<'_> {
    pub fn set_plan(&self, run: &RunId, plan: &Plan, lens: Option<&impl Serialize>) -> Result<()> {
        let sql = "INSERT INTO plans VALUES (?, ?, ?)";
        self.execute(sql, params![run.as_str(), Json(plan), Json(lens)]).map(drop)
    }

    pub fn plan(&self, run: &RunId) -> Result<Option<Plan>> {
        self.one("SELECT plan FROM plans WHERE run = ?", [run.as_str()], |row| json(row, "plan"))
    }

    pub fn lens<Lens: DeserializeOwned>(&self, run: &RunId) -> Result<Option<Lens>> {
        let sql = "SELECT lens FROM plans WHERE run = ?";
        Ok(self.one(sql, [run.as_str()], |row| json(row, "lens"))?.flatten())
    }
}
