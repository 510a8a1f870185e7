//! Everything that Waybill remembers, in one SQLite file that several processes share.

mod allowances;
mod answers;
mod attachments;
mod blobs;
mod captures;
mod claims;
mod column;
mod custody;
mod damage;
mod editing;
mod error;
mod head;
mod jobs;
mod log;
mod migrations;
pub mod passages;
mod phrases;
mod plans;
mod purge;
mod requests;
mod resources;
mod runs;
mod salvage;
mod seals;
mod search;
mod sessions;
mod setback;
mod sites;
mod space;
mod stats;
mod tabs;
pub mod terms;

use std::cell::Cell;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

pub use captures::{CaptureRow, Leaf};
pub use custody::Custody;
pub use damage::Damage;
pub use error::Error;
pub use head::LogFault;
pub use jobs::{Batch, Job};
pub use requests::RequestRow;
pub use runs::{Run, Sealed};
use rusqlite::{Connection, ErrorCode, OptionalExtension, Params, Row, TransactionBehavior};
pub use search::{Entry, Match};
pub use sessions::SessionRow;
pub use tabs::TabRow;
use waybill_shared::refusal::{Code, Refusal};
use waybill_system::doorbell::Doorbell;
use waybill_system::home::Home;
use waybill_system::sync::{Bell, Ear, lock};
use waybill_system::{home, keys};

use self::head::{Head, HeadFile};
use self::setback::Bearing;

/// How long to wait for another process's transaction.
const BUSY_LIMIT: Duration = Duration::from_secs(60);
/// How often to try for it.
const BUSY_PAUSE: Duration = Duration::from_millis(1);
/// How many idle connections are kept for readers.
const READERS: usize = 4;

/// Rung by each commit of this process that changes a request, a job or a session's standing.
static NEWS: Bell = Bell::new();

type Result<T, E = Error> = std::result::Result<T, E>;

/// One writer, and a connection for each reader. Its clones share them.
#[derive(Clone)]
pub struct Ledger(Arc<Connections>);

struct Connections {
    home: Home,
    path: PathBuf,
    // These close first, so that the writer is left to tidy up the write-ahead log.
    readers: Mutex<Vec<Connection>>,
    writer: Mutex<(Connection, Option<Bearing>)>,
    head: Mutex<HeadFile>,
    _share: File,
}

impl Ledger {
    pub fn open(home: &Home) -> Result<Self, Refusal> {
        let (_share, path) = (custody::share(home)?, home.ledger());
        if Self::is_lost(home) {
            let message = format!(
                "the ledger {} is missing or empty, though this home has had one; it held every run and the log of seals",
                path.display()
            );
            return Err(Refusal::new(
                Code::StorageFailed,
                message,
                "Put it back, or run `waybill restore BACKUP --replace`. To go on without it, run `waybill recover`.",
            ));
        }
        // SQLite gives its journal files the mode of the database. Closing a descriptor drops this
        // process's locks on the file, so an existing one is left to SQLite alone.
        if !path.exists() {
            home::private_file(&path).map_err(|error| home::failed("create", &path, &error))?;
        }
        let writer = connect_writer(&path).map_err(|error| Refusal {
            message: format!("{error} ({})", path.display()),
            ..error.into()
        })?;
        let (writer, head) = (Mutex::new((writer, None)), Mutex::new(HeadFile::open(home)?));
        let ledger = Self(Arc::new(Connections {
            home: home.clone(),
            path,
            readers: Mutex::default(),
            writer,
            head,
            _share,
        }));
        // The first row must find a head before it.
        ledger.update_head(|_| {})?;
        // The first release kept no record of the signing key but its seals.
        if !home.signing_key().exists()
            && let Ok(Some((_, signer))) =
                ledger.read(|tx| Ok(tx.last_log_entry()?.and_then(|last| last.proof())))
        {
            keys::expect(home, &signer);
        }
        Ok(ledger)
    }

    /// Runs `work` in a transaction that is on disk when this returns, or not made at all.
    pub fn write<T>(&self, work: impl FnOnce(&Tx) -> Result<T, Refusal>) -> Result<T, Refusal> {
        self.commit("FULL", work)
    }

    /// Like [`Ledger::write`], but it is sure to be on disk only after the next of those.
    pub fn jot<T>(&self, work: impl FnOnce(&Tx) -> Result<T, Refusal>) -> Result<T, Refusal> {
        self.commit("NORMAL", work)
    }

    /// Runs `work` on one consistent view. It waits for no writer, and none waits for it.
    pub fn read<T>(&self, work: impl FnOnce(&Tx) -> Result<T, Refusal>) -> Result<T, Refusal> {
        self.view(|tx| {
            migrations::version(tx.connection)?;
            work(tx)
        })
    }

    /// For waiting on a request, a job or a session. Another process's changes ring no bell, so
    /// each wait needs a limit.
    pub fn news(&self) -> Ear<'static> {
        NEWS.listen()
    }

    /// Between the commits of long work: lets whoever waits for the lock take it.
    pub fn give_way(&self) {
        std::thread::sleep(3 * BUSY_PAUSE);
    }

    /// Empties the write-ahead log, which may still hold pages of deleted rows.
    pub fn scrub(&self) -> Result<()> {
        // SQLite would keep writers out for as long as it waited for a reader.
        let (connection, started) = (connect(&self.0.path)?, Instant::now());
        connection.busy_timeout(Duration::ZERO)?;
        let is_busy = |mode: &str| {
            connection.query_row(&format!("PRAGMA wal_checkpoint({mode})"), [], |row| row.get(0))
        };
        while is_busy("PASSIVE")? || is_busy("TRUNCATE")? {
            if started.elapsed() > BUSY_LIMIT {
                return Err(Error::Busy);
            }
            self.give_way();
        }
        Ok(())
    }

    /// How many rows the audit log has, or what is wrong with it.
    pub fn check_log(&self) -> Result<Result<i64, LogFault>, Refusal> {
        self.view(|tx| {
            let head = lock(&self.0.head).update(tx, |_| {})?;
            let end = tx.follow_chain(&head.start)?;
            let rows = end
                .and_then(|end| head.damage.map_or(Ok(end.seq - head.start.seq), Err))
                .map_err(LogFault::Changed);
            Ok(rows
                .and_then(|rows| if head.is_key_lost { Err(LogFault::KeyLost) } else { Ok(rows) }))
        })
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
        self.update_head(|head| {
            (head.start, head.damage, head.is_key_lost) = (head.end.clone(), None, false)
        })
    }

    pub fn accept_new_log_key(&self) -> Result<(), Refusal> {
        self.update_head(|head| head.is_key_lost = false)
    }

    fn update_head(&self, change: impl FnOnce(&mut Head)) -> Result<(), Refusal> {
        self.view(|tx| lock(&self.0.head).update(tx, change).map(drop))
    }

    /// The view is taken when `work` first reads.
    fn view<T>(&self, work: impl FnOnce(&Tx) -> Result<T, Refusal>) -> Result<T, Refusal> {
        let idle = lock(&self.0.readers).pop();
        let mut reader = idle.map_or_else(|| connect_reader(&self.0.path), Ok)?;
        let outcome = work(&Tx::new(&*reader.transaction().map_err(Error::from)?));
        let mut idle = lock(&self.0.readers);
        if idle.len() < READERS {
            idle.push(reader);
        }
        outcome
    }

    fn commit<T>(
        &self,
        synchronous: &str,
        work: impl FnOnce(&Tx) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let mut turn = lock(&self.0.writer);
        let (writer, bearing) = &mut *turn;
        writer.pragma_update(None, "synchronous", synchronous).map_err(Error::from)?;
        let transaction = writer
            .transaction_with_behavior(TransactionBehavior::Immediate)
            .map_err(Error::from)?;
        // A newer Waybill may have migrated the file since this process opened it.
        migrations::version(&transaction)?;
        let tx = Tx::new(&transaction);
        let now = tx.take_bearing(*bearing)?;
        let (value, has_logged, has_news) = (work(&tx)?, tx.has_logged.get(), tx.has_news.get());
        transaction.commit().map_err(Error::from)?;
        *bearing = Some(now);
        drop(turn);
        if has_news {
            NEWS.ring();
            Doorbell::ring_all(&self.0.home);
        }
        if has_logged {
            // The work is done and must be answered for. The next head will cover these rows.
            let _ = self.update_head(|_| {});
        }
        Ok(value)
    }
}

fn connect(path: &Path) -> Result<Connection> {
    let mut connection = Connection::open(path)?;
    // SQLite's own handler backs off to 100 ms, and so misses the gaps in another's long work.
    connection.busy_handler(Some(|tries: i32| {
        std::thread::sleep(BUSY_PAUSE);
        BUSY_PAUSE * tries.unsigned_abs() < BUSY_LIMIT
    }))?;
    connection.set_prepared_statement_cache_capacity(128);
    connection.execute_batch("PRAGMA fullfsync = ON")?;
    Ok(connection)
}

fn connect_reader(path: &Path) -> Result<Connection> {
    let connection = connect(path)?;
    connection.execute_batch("PRAGMA query_only = ON")?;
    Ok(connection)
}

fn connect_writer(path: &Path) -> Result<Connection> {
    let mut connection = connect(path)?;
    if migrations::version(&connection)? == 0 {
        // So that the file can shrink. It counts only before the first table.
        connection.execute_batch("PRAGMA auto_vacuum = INCREMENTAL")?;
    }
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
        "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON",
    )?;
    migrations::apply(&mut connection)?;
    Ok(connection)
}

/// An open transaction. The other files of this module add its queries.
pub struct Tx<'a> {
    connection: &'a Connection,
    has_logged: Cell<bool>,
    has_news: Cell<bool>,
}

impl<'a> Tx<'a> {
    fn new(connection: &'a Connection) -> Self {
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

    fn execute(&self, sql: &str, parameters: impl Params) -> Result<usize> {
        Ok(self.connection.prepare_cached(sql)?.execute(parameters)?)
    }

    /// Like [`Tx::execute`], for a change that somebody may be waiting for.
    fn announce(&self, sql: &str, parameters: impl Params) -> Result<usize> {
        let changed = self.execute(sql, parameters)?;
        self.has_news.update(|has_news| has_news || changed > 0);
        Ok(changed)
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
