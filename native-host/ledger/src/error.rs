//! How the ledger fails, and what to do then.

use rusqlite::ErrorCode::{DatabaseCorrupt, DiskFull, NotADatabase, SystemIoFailure};
use waybill_shared::refusal::{Code, Refusal};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the ledger failed: {0}")]
    Sqlite(rusqlite::Error),
    #[error("the ledger is damaged: {0}")]
    Damaged(rusqlite::Error),
    #[error("the ledger has schema version {0}, which is newer than this Waybill knows")]
    Newer(u32),
    #[error("the ledger file holds another program's database")]
    Foreign,
    #[error("another program has kept the ledger busy for a minute")]
    Busy,
}

const SALVAGE: &str = "`waybill doctor` names the runs that are hurt, and `waybill recover` saves all that can be read. Or restore a backup.";

impl Error {
    /// Whether a refusal comes of damage to the ledger.
    pub fn is_damage(refusal: &Refusal) -> bool {
        refusal.hint.starts_with(SALVAGE)
    }

    pub(super) fn is_of_the_disk(&self) -> bool {
        matches!(self, Self::Sqlite(error) if matches!(error.sqlite_error_code(), Some(DiskFull | SystemIoFailure)))
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        let is_unreadable = matches!(error, rusqlite::Error::FromSqlConversionFailure(..));
        if is_unreadable
            || matches!(error.sqlite_error_code(), Some(DatabaseCorrupt | NotADatabase))
        {
            Self::Damaged(error)
        } else {
            Self::Sqlite(error)
        }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let hint = match error {
            Error::Sqlite(_) => {
                "Check that the disk has room, and that the ledger in WAYBILL_HOME is writable."
            }
            Error::Damaged(_) => SALVAGE,
            Error::Busy => "Close that program.",
            Error::Newer(_) => "Upgrade Waybill. The ledger was left untouched.",
            Error::Foreign => "Move that file away, or set WAYBILL_HOME to another folder.",
        };
        Self::new(Code::StorageFailed, error.to_string(), hint)
    }
}
