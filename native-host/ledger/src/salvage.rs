//! Copying every row that can still be read out of a damaged ledger.

use std::path::Path;

use rusqlite::types::Value;
use rusqlite::{Connection, Row, params_from_iter};
use waybill_shared::refusal::Refusal;
use waybill_shared::session::Workspace;
use waybill_system::clock;
use waybill_system::sync::lock;

use super::connection::connect_reader;
use super::{Error, Ledger, Result, Tx};

/// The search index is made afresh.
const TABLES: &str = "SELECT name, wr FROM pragma_table_list WHERE schema = 'main' AND type = 'table' \
    AND name NOT LIKE 'sqlite%' AND name NOT IN ('entries', 'vectors')";
/// After this many unreadable places in a row, the rest of a table is read from its end.
const PATIENCE: u32 = 50_000;

impl Ledger {
    /// Fills this ledger, which is new, from the file at `damaged`. Returns the tables that lost rows.
    pub fn salvage(&self, damaged: &Path) -> Result<Vec<String>, Refusal> {
        let check_keys = |is_on: bool| {
            lock(&self.0.writer).0.pragma_update(None, "foreign_keys", is_on).map_err(Error::from)
        };
        let source = connect_reader(damaged)?;
        // So that SQLite passes over the part of the schema that it cannot read.
        source.execute_batch("PRAGMA writable_schema = ON").map_err(Error::from)?;
        source.prepare("SELECT * FROM runs").map_err(Error::from)?;
        check_keys(false)?;
        let short = self.write(|tx| {
            let mut short = Vec::new();
            for (table, is_keyed) in tx.all(TABLES, [], |row| <(String, bool)>::try_from(row))? {
                short.extend((!tx.copy(&source, &table, is_keyed)?).then_some(table));
            }
            tx.mend_references()?;
            Ok(short)
        })?;
        check_keys(true)?;
        for run in self.read(|tx| Ok(tx.runs(0, u32::MAX)?))? {
            self.jot(|tx| {
                for capture in tx.captures(&run.id)? {
                    tx.index_capture(
                        &run,
                        &capture.id,
                        &capture.provenance,
                        &tx.files(&capture.id).unwrap_or_default(),
                    )?;
                }
                Ok(tx
                    .claims(&run.id)?
                    .iter()
                    .try_for_each(|row| tx.index_claim(&run, &row.claim))?)
            })?;
        }
        Ok(short)
    }
}

impl Tx<'_> {
    /// Whether it got every row. `is_keyed` if the table has no rowid.
    fn copy(&self, source: &Connection, table: &str, is_keyed: bool) -> Result<bool> {
        // An older ledger has fewer tables, and fewer columns.
        let Ok(all) = source.prepare(&format!("SELECT * FROM {table}")) else {
            return Ok(source
                .query_row("SELECT max(sql) FROM sqlite_schema", [], |_| Ok(()))
                .is_ok());
        };
        let key = if is_keyed { all.column_name(0)? } else { "rowid" };
        let (columns, places) =
            (Vec::from_iter(all.column_names()).join(", "), ", ?".repeat(all.column_count()));
        let insert = format!("INSERT OR IGNORE INTO {table} ({key}, {columns}) VALUES (?{places})");
        // The last rowid that it read, and whether it came to the end.
        let scan = |rest: &str| {
            let (mut statement, mut last) =
                (source.prepare(&format!("SELECT {key}, * FROM {table} {rest}"))?, None);
            let values = |row: &Row| {
                (0..=all.column_count())
                    .map(|index| row.get(index))
                    .collect::<Result<Vec<Value>, _>>()
            };
            for row in statement.query_map([], values)? {
                let Ok(row) = row else { return Ok((last, false)) };
                last = if let Value::Integer(rowid) = row[0] { Some(rowid) } else { None };
                match self.execute(&insert, params_from_iter(row)) {
                    Err(error) if error.is_of_the_disk() => return Err(error),
                    Err(_) => return Ok((last, false)),
                    Ok(_) => {}
                }
            }
            Ok((last, true))
        };
        let (mut next, mut misses, mut is_whole) = (0, 0, true);
        while misses < if is_keyed { 1 } else { PATIENCE } {
            match scan(&format!(
                "WHERE {key} >= {} ORDER BY {key}",
                if is_keyed { "''".to_owned() } else { next.to_string() }
            ))? {
                (_, true) => return Ok(is_whole),
                (Some(last), false) => (next, misses) = (last.saturating_add(1), 0),
                (None, false) => (next, misses) = (next.saturating_add(1), misses + 1),
            }
            is_whole = false;
        }
        scan(&format!("ORDER BY {key} DESC")).map(|_| false)
    }

    /// Captures whose run is lost get a new one under its id. Whatever else belongs to nothing goes.
    fn mend_references(&self) -> Result<()> {
        self.execute("DELETE FROM captures WHERE NOT json_valid(provenance)", [])?;
        self.execute("DELETE FROM claims WHERE NOT json_valid(record)", [])?;
        self.execute(
            "UPDATE runs SET seal = NULL, seal_signature = NULL WHERE NOT json_valid(seal)",
            [],
        )?;
        let sql = "INSERT INTO runs (id, workspace, created_at, personal, captures, claims) \
            SELECT run, ?, ?, 1, max(position) + 1, (SELECT coalesce(max(position) + 1, 0) FROM claims WHERE run = captures.run) \
            FROM captures WHERE run NOT IN (SELECT id FROM runs) GROUP BY run";
        self.execute(sql, [Workspace::person().as_str(), &clock::rfc3339()])?;
        loop {
            let orphans =
                self.all("SELECT \"table\", rowid FROM pragma_foreign_key_check", [], |row| {
                    <(String, i64)>::try_from(row)
                })?;
            if orphans.is_empty() {
                let sql = "DELETE FROM blobs WHERE hash NOT IN \
                    (SELECT hash FROM holders WHERE hash IS NOT NULL)";
                return self.execute(sql, []).map(drop);
            }
            orphans.iter().try_for_each(|(table, row)| {
                self.execute(&format!("DELETE FROM {table} WHERE rowid = ?"), [row]).map(drop)
            })?;
        }
    }
}
