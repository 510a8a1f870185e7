//! The person's standing list of sites, and the names of their browser profiles.

use rusqlite::params;
use waybill_shared::net::Pattern;
use waybill_shared::person::Site;

use super::column::{parsed, variant};
use super::{Result, Tx};

impl Tx<'_> {
    pub fn sites(&self) -> Result<Vec<Site>> {
        self.all("SELECT * FROM sites ORDER BY pattern", [], |row| {
            Ok(Site {
                pattern: parsed(row, "pattern")?,
                access: variant(row, "access")?,
                wallet: row.get("wallet")?,
                in_config: false,
            })
        })
    }

    pub fn set_site(&self, site: &Site) -> Result<()> {
        let values = params![site.pattern.to_string(), site.access.to_string(), site.wallet];
        self.execute("INSERT OR REPLACE INTO sites VALUES (?, ?, ?)", values).map(drop)
    }

    /// Whether it was there.
    pub fn remove_site(&self, pattern: &Pattern) -> Result<bool> {
        Ok(self.execute("DELETE FROM sites WHERE pattern = ?", [pattern.to_string()])? > 0)
    }

    pub fn profile_name(&self, id: &str) -> Result<Option<String>> {
        self.one("SELECT name FROM profiles WHERE id = ?", [id], |row| row.get(0))
    }

    /// False if another profile has that name.
    pub fn name_profile(&self, id: &str, name: &str) -> Result<bool> {
        let sql = "INSERT OR REPLACE INTO profiles SELECT ?1, ?2 \
            WHERE NOT EXISTS (SELECT 1 FROM profiles WHERE name = ?2 AND id <> ?1)";
        Ok(self.execute(sql, [id, name])? > 0)
    }
}
