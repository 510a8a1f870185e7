//! Everything that Waybill remembers, in one SQLite file that several processes share.

mod attachments;
mod captures;
mod claims;
mod column;
mod head;
mod jobs;
mod log;
mod migrations;
pub mod passages;
mod plans;
mod requests;
mod runs;
mod seals;
mod search;
mod sessions;
mod sites;
mod stats;
mod tabs;
pub mod terms;

use std::cell::Cell;
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

pub use captures::{CaptureRow, Leaf};
pub use jobs::{Batch, Job, JobState};
pub use requests::RequestRow;
pub use runs::{Run, Sealed};
use rusqlite::{Connection, ErrorCode, OptionalExtension, Params, Row, TransactionBehavior};
pub use search::{Entry, Match};
pub use sessions::SessionRow;
pub use tabs::TabRow;
use waybill_shared::refusal::{Code, Refusal};
use waybill_system::home;
use waybill_system::home::Home;
use waybill_system::sync::lock;

use self::head::{Head, HeadFile};

/// How long to wait for another process's transaction.
const BUSY_LIMIT: Duration = Duration::from_secs(60);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the ledger failed: {0}")]
    Sqlite(#[from] rusqlite::Error),
    #[error("the ledger has schema version {0}, which is newer than this Waybill knows")]
    Newer(u32),
    #[error("the ledger file holds another program's database")]
    Foreign,
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let hint = match error {
            Error::Sqlite(_) => {
                "Check that the disk has room, and that the ledger in WAYBILL_HOME is writable and whole."
            }
            Error::Newer(_) => "Upgrade Waybill. The ledger was left untouched.",
            Error::Foreign => "Move that file away, or set WAYBILL_HOME to another folder.",
        };
        Self::new(Code::StorageFailed, error.to_string(), hint)
    }
}

type Result<T, E = Error> = std::result::Result<T, E>;

pub struct Ledger {
    connection: Mutex<Connection>,
    head: Mutex<HeadFile>,
}

impl Ledger {
    pub fn open(home: &Home) -> Result<Self, Refusal> {
        home.create()?;
        let path = home.ledger();
        // SQLite gives its journal files the mode of the database. Closing a descriptor drops this
        // process's locks on the file, so an existing one is left to SQLite alone.
        if !path.exists() {
            home::private_file(&path).map_err(|error| home::failed("create", &path, &error))?;
        }
        let connection = connect(&path).map_err(|error| Refusal {
            message: format!("{error} ({})", path.display()),
            ..error.into()
        })?;
        let ledger =
            Self { connection: Mutex::new(connection), head: Mutex::new(HeadFile::open(home)?) };
        // The first row must find a head before it.
        ledger.update_head(|_| {})?;
        Ok(ledger)
    }

    /// Runs `work` in a transaction that is on disk when this returns, or not made at all.
    pub fn write<T>(&self, work: impl FnOnce(&Tx) -> Result<T, Refusal>) -> Result<T, Refusal> {
        let (value, has_logged) = self
            .transact(TransactionBehavior::Immediate, |tx| Ok((work(tx)?, tx.has_logged.get())))?;
        if has_logged {
            // The work is done and must be answered for. The next head will cover these rows.
            let _ = self.update_head(|_| {});
        }
        Ok(value)
    }

    /// Runs `work` on one consistent view.
    pub fn read<T>(&self, work: impl FnOnce(&Tx) -> Result<T, Refusal>) -> Result<T, Refusal> {
        self.transact(TransactionBehavior::Deferred, work)
    }

    /// Empties the write-ahead log, which may still hold pages of deleted rows.
    pub fn scrub(&self) -> Result<()> {
        Ok(lock(&self.connection).execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?)
    }

    /// How many rows the audit log has, or what is wrong with it.
    pub fn check_log(&self) -> Result<Result<i64, String>, Refusal> {
        let connection = lock(&self.connection);
        let transaction = connection.unchecked_transaction().map_err(Error::from)?;
        let tx = Tx::new(&transaction);
        let head = lock(&self.head).update(&tx, |_| {})?;
        let end = tx.follow_chain(&head.start)?;
        Ok(end.and_then(|end| head.damage.map_or(Ok(end.seq - head.start.seq), Err)))
    }

    /// Deletes the log's rows up to `time`, and returns how many. The chain then starts after them.
    pub fn prune_log(&self, time: &str) -> Result<usize, Refusal> {
        let Some(start) = self.read(|tx| Ok(tx.last_link_before(time)?))? else { return Ok(0) };
        let through = start.seq;
        self.update_head(|head| {
            if head.start.seq < start.seq {
                head.start = start;
            }
        })?;
        self.write(|tx| Ok(tx.cut_log(through)?))
    }

    /// Gives up on a damaged log. Its rows stay, and only later ones are checked.
    pub fn restart_log(&self) -> Result<(), Refusal> {
        self.update_head(|head| (head.start, head.damage) = (head.end.clone(), None))
    }

    fn update_head(&self, change: impl FnOnce(&mut Head)) -> Result<(), Refusal> {
        let connection = lock(&self.connection);
        let transaction = connection.unchecked_transaction().map_err(Error::from)?;
        lock(&self.head).update(&Tx::new(&transaction), change).map(drop)
    }

    fn transact<T>(
        &self,
        behavior: TransactionBehavior,
        work: impl FnOnce(&Tx) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let mut connection = lock(&self.connection);
        let transaction = connection.transaction_with_behavior(behavior).map_err(Error::from)?;
        // A newer Waybill may have migrated the file since this process opened it.
        migrations::version(&transaction)?;
        let value = work(&Tx::new(&transaction))?;
        transaction.commit().map_err(Error::from)?;
        Ok(value)
    }
}

fn connect(path: &Path) -> Result<Connection> {
    let mut connection = Connection::open(path)?;
    connection.busy_timeout(BUSY_LIMIT)?;
    connection.set_prepared_statement_cache_capacity(128);
    migrations::version(&connection)?;
    // SQLite does not wait when two processes switch a new file to WAL at once.
    let started = Instant::now();
    while let Err(error) = connection.execute_batch("PRAGMA journal_mode = WAL") {
        if error.sqlite_error_code() != Some(ErrorCode::DatabaseBusy)
            || started.elapsed() > BUSY_LIMIT
        {
            return Err(error.into());
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    connection.execute_batch(
        "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON",
    )?;
    migrations::apply(&mut connection)?;
    Ok(connection)
}

/// An open transaction. The other files of this module add its queries.
pub struct Tx<'a> {
    connection: &'a Connection,
    has_logged: Cell<bool>,
}

impl<'a> Tx<'a> {
    fn new(connection: &'a Connection) -> Self {
        Self { connection, has_logged: Cell::new(false) }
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

    fn execute(&self, sql: &str, parameters: impl Params) -> Result<usize> {
        Ok(self.connection.prepare_cached(sql)?.execute(parameters)?)
    }

    fn one<T>(
        &self,
        sql: &str,
        parameters: impl Params,
        read: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.connection.prepare_cached(sql)?.query_row(parameters, read).optional()?)
    }

    fn all<T>(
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
