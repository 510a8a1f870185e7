//! Everything that Waybill remembers, in one SQLite file that several processes share.

mod allowances;
mod answers;
mod attachments;
mod blobs;
mod captures;
mod claims;
mod column;
mod connection;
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
mod tx;

use std::fs::File;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

pub use captures::{CaptureRow, Leaf};
pub use custody::Custody;
pub use damage::Damage;
pub use error::Error;
pub use head::LogFault;
pub use jobs::{Batch, Job};
pub use requests::RequestRow;
pub use runs::{Run, Sealed};
use rusqlite::{Connection, TransactionBehavior};
pub use search::Match;
pub use sessions::SessionRow;
pub use tabs::TabRow;
pub use tx::Tx;
use waybill_shared::refusal::{Code, Refusal};
use waybill_system::doorbell::Doorbell;
use waybill_system::home::Home;
use waybill_system::sync::{Bell, Ear, lock};
use waybill_system::{home, keys};

use self::connection::{BUSY_PAUSE, connect_reader, connect_writer};
use self::head::HeadFile;
use self::setback::Bearing;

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
