//! What of a home is the person's, and the folders in which a new state of it is made ready.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use waybill_ledger::{Damage, Ledger};
use waybill_shared::refusal::{Code, Refusal};
use waybill_system::home::{self, Home};
use waybill_system::{clock, random};

/// What `install` makes again, and what only running processes need.
const PASSING: &[&str] = &[
    "bin",
    "extension",
    "NativeMessagingHosts",
    "waybill-install.json",
    "diagnostics.log",
    "hosts",
    "live",
];
const STAGE: &str = ".staging-";
const ASIDE: &str = "set-aside";

/// A home inside `home`, from which files can be moved without copying. It goes when this is dropped.
pub struct Stage {
    pub home: Home,
    _held: fs::File,
    _folder: TempDir,
}

impl Stage {
    /// Sweeps away those that a kill has left.
    pub fn within(home: &Home) -> Result<Self, Refusal> {
        home.create()?;
        let make = || {
            let turn = home::private_file(&home.path().join("staging.lock"))?;
            turn.lock()?;
            for old in fs::read_dir(home.path())?
                .flatten()
                .filter(|entry| entry.file_name().to_string_lossy().starts_with(STAGE))
            {
                if home::private_file(&old.path().join("stage.lock"))
                    .is_ok_and(|held| held.try_lock().is_ok())
                {
                    fs::remove_dir_all(old.path())?;
                }
            }
            let _folder = tempfile::Builder::new().prefix(STAGE).tempdir_in(home.path())?;
            let _held = home::private_file(&_folder.path().join("stage.lock"))?;
            _held.lock().map(|()| Self {
                home: Home::at(_folder.path().to_owned()),
                _held,
                _folder,
            })
        };
        make().map_err(|error| home::failed("write in", home.path(), &error))
    }
}

/// The names of the person's files and folders in `home`.
pub fn names(home: &Home) -> Result<Vec<PathBuf>, Refusal> {
    let entries = fs::read_dir(home.path()).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let entries = entries.map_err(|error| home::failed("read", home.path(), &error))?;
    Ok(entries
        .iter()
        .map(|entry| PathBuf::from(entry.file_name()))
        .filter(|name| is_kept(name))
        .collect())
}

/// `path` is from the home's top.
pub fn is_kept(path: &Path) -> bool {
    let top = path.iter().next().unwrap_or_default().to_string_lossy();
    !(PASSING.contains(&&*top)
        || top == ASIDE
        || top.starts_with('.')
        || path.extension().is_some_and(|ending| ending == "lock"))
}

/// The database, or one of the files that SQLite keeps beside it.
pub fn is_of_ledger(name: &Path) -> bool {
    name.to_string_lossy().starts_with("ledger.sqlite")
}

/// Moves files of `home` into a new folder in it, which it returns. Nothing ever deletes that.
pub fn set_aside(home: &Home, names: &[PathBuf]) -> Result<PathBuf, Refusal> {
    let folder = home.path().join(ASIDE).join(format!(
        "{}-{}",
        &clock::rfc3339()[..10],
        &random::token()[..6]
    ));
    folder
        .ancestors()
        .take(2)
        .try_for_each(home::private_folder)
        .map_err(|error| home::failed("create", &folder, &error))?;
    shift(names, home.path(), &folder).map(|()| folder)
}

pub fn shift(names: &[PathBuf], from: &Path, to: &Path) -> Result<(), Refusal> {
    names.iter().try_for_each(|name| {
        fs::rename(from.join(name), to.join(name))
            .map_err(|error| home::failed("move", &from.join(name), &error))
    })?;
    home::sync_folder(to).map_err(|error| home::failed("write", to, &error))
}

/// Reads all of a ledger, and refuses with the runs that are damaged.
pub fn ensure_whole(ledger: &Ledger) -> Result<(), Refusal> {
    let Damage { structure, runs } = ledger.examine()?;
    let runs = Vec::from_iter(runs.iter().map(ToString::to_string)).join(", ");
    let hurt = if runs.is_empty() {
        "no run is known to be hurt".to_owned()
    } else {
        format!("these runs cannot be read whole: {runs}")
    };
    match structure {
        Some(fault) => Err(Refusal::new(
            Code::StorageFailed,
            format!("the ledger is damaged ({fault}); {hurt}"),
            "Restore a backup, or run `waybill recover` to save all that can be read.",
        )),
        None if runs.is_empty() => Ok(()),
        None => Err(Refusal::new(
            Code::StorageFailed,
            hurt,
            "Restore a backup. Or `waybill recover` copies what is whole of each into a new run, and `waybill runs rm` removes it.",
        )),
    }
}
