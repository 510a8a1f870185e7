//! Which tabs belong to which session.

use rusqlite::params;
use waybill_shared::id::{SessionId, TabId};
use waybill_shared::tab::{BrowserTab, PageInfo};
use waybill_system::random;

use super::column::{Json, json, parsed};
use super::{Result, Tx};

pub struct TabRow {
    pub id: TabId,
    /// The run of the browser to which `number` means this tab.
    pub browser: String,
    pub number: BrowserTab,
    /// The person's own tab, given to the session.
    pub shared: bool,
    /// As last seen.
    pub url: String,
    pub title: String,
    /// The sites that were typed into since its session last opened a page in it.
    pub typed_on: Vec<String>,
}

impl Tx<'_> {
    pub fn add_tab(
        &self,
        session: &SessionId,
        browser: &str,
        number: BrowserTab,
        shared: bool,
    ) -> Result<TabRow> {
        let id = TabId::from_random(random::bytes());
        let sql = "INSERT INTO tabs (id, session, browser, number, shared, turn) \
            SELECT ?, ?, ?, ?, ?, 1 + coalesce(max(turn), 0) FROM tabs";
        self.execute(sql, params![id.as_str(), session.as_str(), browser, number.0, shared])?;
        Ok(TabRow {
            id,
            browser: browser.to_owned(),
            number,
            shared,
            url: String::new(),
            title: String::new(),
            typed_on: Vec::new(),
        })
    }

    /// The one used last comes first.
    pub fn tabs(&self, session: &SessionId) -> Result<Vec<TabRow>> {
        self.all(
            "SELECT * FROM tabs WHERE session = ? ORDER BY turn DESC",
            [session.as_str()],
            |row| {
                Ok(TabRow {
                    id: parsed(row, "id")?,
                    browser: row.get("browser")?,
                    number: BrowserTab(row.get("number")?),
                    shared: row.get("shared")?,
                    url: row.get("url")?,
                    title: row.get("title")?,
                    typed_on: json(row, "typed_on")?,
                })
            },
        )
    }

    pub fn used_tab(&self, id: &TabId, page: &PageInfo) -> Result<()> {
        let sql = "UPDATE tabs SET url = ?, title = ?, turn = 1 + (SELECT max(turn) FROM tabs) WHERE id = ?";
        self.execute(sql, params![page.url, page.title, id.as_str()]).map(drop)
    }

    pub fn set_typed_on(&self, id: &TabId, sites: &[String]) -> Result<()> {
        self.execute("UPDATE tabs SET typed_on = ? WHERE id = ?", params![Json(sites), id.as_str()])
            .map(drop)
    }

    /// Takes a tab from whichever session has it.
    pub fn take_tab(&self, browser: &str, number: BrowserTab) -> Result<()> {
        self.execute(
            "DELETE FROM tabs WHERE browser = ? AND number = ?",
            params![browser, number.0],
        )
        .map(drop)
    }

    pub fn remove_tab(&self, id: &TabId) -> Result<()> {
        self.execute("DELETE FROM tabs WHERE id = ?", [id.as_str()]).map(drop)
    }
}
