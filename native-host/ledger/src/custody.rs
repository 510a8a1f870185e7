//! The ledger as a file: who has it open, whether it has gone, and copies of it.

use std::fs::{File, TryLockError};
use std::path::PathBuf;

use rusqlite::params;
use waybill_shared::refusal::{Code, Refusal};
use waybill_system::home::{self, Draft, Home};
use waybill_system::presence::Presence;

use super::connection::connect;
use super::head::{self, Head, logged_rows};
use super::{Error, Ledger, Result, Tx};

/// While this is kept, no other process has the ledger open, and none can open it.
pub struct Custody {
    _lock: File,
}

impl Custody {
    pub fn take(home: &Home) -> Result<Self, Refusal> {
        let (file, path) = lock_file(home)?;
        match file.try_lock() {
            // The first release takes no lock on the ledger.
            Ok(()) if !Presence::is_anyone_there(home) => Ok(Self { _lock: file }),
            Err(TryLockError::Error(error)) => Err(home::failed("lock", &path, &error)),
            _ => Err(Refusal::new(
                Code::AccessDenied,
                format!("a running Waybill is using {}", home.path().display()),
                "Close your browser, your agents, and any `waybill serve` or `queue run`. Then run this again.",
            )),
        }
    }
}

/// Every process that has the ledger open holds this.
pub(super) fn share(home: &Home) -> Result<File, Refusal> {
    let (file, path) = lock_file(home)?;
    file.lock_shared().map(|()| file).map_err(|error| home::failed("lock", &path, &error))
}

impl Ledger {
    /// Whether this home has had a ledger with something in it, and has none now.
    pub fn is_lost(home: &Home) -> bool {
        // In this order, since another process may be making the first.
        logged_rows(home) > 0
            && home.ledger().metadata().map_or_else(
                |error| error.kind() == std::io::ErrorKind::NotFound,
                |file| file.len() == 0,
            )
    }

    /// Copies the ledger as it is at one instant, and its log's head, into a new home. Others can go on.
    pub fn copy(&self, from: &Home, to: &Home) -> Result<(), Refusal> {
        // The head goes first, since it must never be ahead of the log.
        let (path, head) = (to.ledger(), head::lock(&from.log_head()).map(|(_, bytes)| bytes));
        head.and_then(|bytes| Draft::with_bytes(&to.log_head(), &bytes)?.create())
            .and_then(|()| home::private_file(&path))
            .map_err(|error| home::failed("write in", to.path(), &error))?;
        connect(&self.0.path)?
            .execute("VACUUM INTO ?", [path.to_string_lossy()])
            .map(drop)
            .map_err(|error| Error::from(error).into())
    }

    /// Takes over the seals and the spent nonces of `newer`, if that is this ledger at a later time.
    pub fn catch_up_with(&self, newer: &Self) -> Result<bool, Refusal> {
        newer.read(|theirs| {
            self.write(|own| {
                let last = own.last_link()?;
                let is_later = last != Head::default().end && theirs.holds(&last)?;
                for nonce in
                    theirs.all("SELECT hash FROM nonces", [], |row| row.get::<_, String>(0))?
                {
                    own.execute("INSERT OR IGNORE INTO nonces VALUES (?)", [nonce])?;
                }
                if is_later {
                    theirs
                        .log_entries()?
                        .iter()
                        .skip(own.log_entries()?.len())
                        .try_for_each(|entry| own.add_log_entry(entry))?;
                    for restored in theirs.restores()?.iter().skip(own.restores()?.len()) {
                        own.execute(
                            "INSERT INTO restores VALUES (?, ?)",
                            params![restored.size as i64, restored.time],
                        )?;
                    }
                }
                Ok(is_later)
            })
        })
    }
}

impl Tx<'_> {
    /// Ends every session, with its grants and its jobs.
    pub fn end_all_sessions(&self) -> Result<()> {
        self.sessions()?.iter().try_for_each(|session| {
            self.stop_session(&session.id).and_then(|()| self.end_session(&session.id))
        })?;
        self.execute("DELETE FROM attachments", []).map(drop)
    }
}

fn lock_file(home: &Home) -> Result<(File, PathBuf), Refusal> {
    home.create()?;
    let path = home.path().join("ledger.lock");
    Ok((home::private_file(&path).map_err(|error| home::failed("lock", &path, &error))?, path))
}
