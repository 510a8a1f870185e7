//! The resources of saved pages.

use rusqlite::params;
use waybill_shared::id::{CaptureId, RunId};
use waybill_shared::resource::Resource;

use super::{Result, Tx};

impl Tx<'_> {
    /// Counts against the run only those that are new to it.
    pub(super) fn add_resources(
        &self,
        run: &RunId,
        capture: &CaptureId,
        resources: &[Resource],
    ) -> Result<()> {
        for Resource { name, content } in resources {
            let sql = "UPDATE runs SET resources = resources + 1, capture_bytes = capture_bytes + ?3 WHERE id = ?1 AND NOT EXISTS \
                (SELECT 1 FROM resources CROSS JOIN captures ON capture = captures.id WHERE hash = ?2 AND run = ?1)";
            self.execute(sql, params![run.as_str(), hash_of(name), content.len() as i64])?;
            self.add_blob(content)?;
            self.execute(
                "INSERT OR IGNORE INTO resources VALUES (?, ?, ?)",
                [capture.as_str(), name, hash_of(name)],
            )?;
        }
        Ok(())
    }

    /// Gives back to the run those that none of its other captures has.
    pub(super) fn uncount_resources(&self, run: &str, capture: &str) -> Result<()> {
        let sql = "SELECT DISTINCT hash FROM resources AS own WHERE capture = ?2 AND NOT EXISTS (SELECT 1 FROM resources \
            CROSS JOIN captures ON capture = captures.id WHERE hash = own.hash AND run = ?1 AND capture != ?2)";
        for hash in self.all(sql, [run, capture], |row| row.get::<_, String>(0))? {
            // Damage must not keep a capture from being removed.
            let bytes = self.blob(&hash).ok().flatten().map_or(0, |content| content.len() as i64);
            let sql = "UPDATE runs SET resources = resources - 1, capture_bytes = capture_bytes - ? WHERE id = ?";
            self.execute(sql, params![bytes, run])?;
        }
        Ok(())
    }

    pub fn resource_names(&self, capture: &CaptureId) -> Result<Vec<String>> {
        self.all(
            "SELECT name FROM resources WHERE capture = ? ORDER BY rowid",
            [capture.as_str()],
            |row| row.get(0),
        )
    }

    pub fn resource(&self, name: &str) -> Result<Option<Resource>> {
        Ok(self.blob(hash_of(name))?.map(|content| Resource { name: name.to_owned(), content }))
    }

    pub fn resources(&self, capture: &CaptureId) -> Result<Vec<Resource>> {
        self.resource_names(capture)?
            .iter()
            .filter_map(|name| self.resource(name).transpose())
            .collect()
    }
}

fn hash_of(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}
