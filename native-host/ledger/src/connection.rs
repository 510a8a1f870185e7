//! Connections to the file, and how they wait for each other.

use std::path::Path;
use std::time::{Duration, Instant};

use rusqlite::{Connection, ErrorCode};

use super::{Result, migrations};

/// How long to wait for another process's transaction.
pub(super) const BUSY_LIMIT: Duration = Duration::from_secs(60);
/// How often to try for it.
pub(super) const BUSY_PAUSE: Duration = Duration::from_millis(1);

pub(super) fn connect(path: &Path) -> Result<Connection> {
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

pub(super) fn connect_reader(path: &Path) -> Result<Connection> {
    let connection = connect(path)?;
    connection.execute_batch("PRAGMA query_only = ON")?;
    Ok(connection)
}

pub(super) fn connect_writer(path: &Path) -> Result<Connection> {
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
