//! A transaction, and the ways to run a statement in it.

use std::cell::Cell;

use rusqlite::{Connection, OptionalExtension, Params, Row};
use waybill_shared::refusal::Refusal;

use super::Result;

/// An open transaction. The other files of this crate add its queries.
pub struct Tx<'a> {
    pub(super) connection: &'a Connection,
    pub(super) has_logged: Cell<bool>,
    pub(super) has_news: Cell<bool>,
}

impl<'a> Tx<'a> {
    pub(super) fn new(connection: &'a Connection) -> Self {
        Self { connection, has_logged: Cell::new(false), has_news: Cell::new(false) }
    }

    /// Runs `work`, and undoes only its own changes if it refuses.
    pub fn attempt<T>(
        &self,
        work: impl FnOnce() -> Result<T, Refusal>,
    ) -> Result<Result<T, Refusal>, Refusal> {
        self.execute("SAVEPOINT attempt", [])?;
        let outcome = work();
        if let Err(refusal) = &outcome {
            // After a full disk SQLite has rolled everything back, so there is nothing to go on with.
            if self.connection.is_autocommit() {
                return Err(refusal.clone());
            }
            self.execute("ROLLBACK TO attempt", [])?;
        }
        self.execute("RELEASE attempt", [])?;
        Ok(outcome)
    }

    pub(super) fn execute(&self, sql: &str, parameters: impl Params) -> Result<usize> {
        Ok(self.connection.prepare_cached(sql)?.execute(parameters)?)
    }

    /// Like [`Tx::execute`], for a change that somebody may be waiting for.
    pub(super) fn announce(&self, sql: &str, parameters: impl Params) -> Result<usize> {
        let changed = self.execute(sql, parameters)?;
        self.has_news.update(|has_news| has_news || changed > 0);
        Ok(changed)
    }

    pub(super) fn one<T>(
        &self,
        sql: &str,
        parameters: impl Params,
        read: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.connection.prepare_cached(sql)?.query_row(parameters, read).optional()?)
    }

    /// Like [`Tx::one`], for a row that must be there.
    pub(super) fn only<T>(
        &self,
        sql: &str,
        parameters: impl Params,
        read: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> Result<T> {
        Ok(self.connection.prepare_cached(sql)?.query_row(parameters, read)?)
    }

    pub(super) fn exists(&self, sql: &str, parameters: impl Params) -> Result<bool> {
        Ok(self.one(sql, parameters, |_| Ok(()))?.is_some())
    }

    pub(super) fn all<T>(
        &self,
        sql: &str,
        parameters: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        Ok(self
            .connection
            .prepare_cached(sql)?
            .query_map(parameters, read)?
            .collect::<rusqlite::Result<_>>()?)
    }
}
