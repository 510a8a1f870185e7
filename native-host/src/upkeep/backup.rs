//! The whole home in one file, made while others work.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use waybill_ledger::Ledger;
use waybill_shared::refusal::{Code, Refusal};
use waybill_system::home::{self, Draft, Home};
use waybill_system::{clock, keys};

use super::archive::{self, Archive};
use super::contents::{self, Stage};

pub struct Made {
    pub runs: usize,
    pub bytes: u64,
    /// What is wrong with the home, and so with its backup.
    pub fault: Option<Refusal>,
}

/// In the home it could replace what it is to keep, and would be lost with it.
pub fn ensure_outside(home: &Home, output: &Path) -> Result<(), Refusal> {
    let output = std::path::absolute(output).unwrap_or_else(|_| output.to_owned());
    if output
        .ancestors()
        .any(|place| home::resolved(place).starts_with(home::resolved(home.path())))
    {
        let message = format!("{} is inside Waybill's home", output.display());
        return Err(Refusal::new(
            Code::InvalidInput,
            message,
            "Name a file outside it, best on another disk.",
        ));
    }
    Ok(())
}

/// The file gets its name only once it has been read back whole.
pub fn make(
    home: &Home,
    ledger: &Ledger,
    draft: Draft,
    passphrase: Option<&str>,
) -> Result<Made, Refusal> {
    let (stage, made_at, output) =
        (Stage::within(home)?, clock::rfc3339(), draft.path().to_owned());
    ledger.copy(home, &stage.home)?;
    let mut files = Vec::new();
    let entries = WalkDir::new(home.path()).follow_links(true).min_depth(1).into_iter();
    let name = |entry: &walkdir::DirEntry| {
        PathBuf::from(entry.path().strip_prefix(home.path()).unwrap_or(entry.path()))
    };
    for entry in entries.filter_entry(|entry| contents::is_kept(&name(entry))) {
        let entry = match entry.map_err(std::io::Error::from) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => continue,
            entry => entry.map_err(|error| home::failed("read", home.path(), &error))?,
        };
        let (name, staged) = (name(&entry), stage.home.path().join(name(&entry)));
        if entry.file_type().is_file() && (staged.exists() || !contents::is_of_ledger(&name)) {
            let parts = Vec::from_iter(name.iter().map(|part| part.to_string_lossy()));
            files.push((parts.join("/"), if staged.exists() { staged } else { entry.into_path() }));
        }
    }
    let write = || {
        archive::write(draft.file.as_file(), &files, made_at, passphrase)?;
        Archive::open(draft.file.as_file().try_clone()?, passphrase)?.unpack(|_| None)?;
        draft.file.as_file().metadata()
    };
    let bytes = write().map_err(|error| home::failed("write", &output, &error))?.len();
    let copy = Ledger::open(&stage.home)?;
    let lost_key = keys::lost(home).and_then(|_| keys::SigningKey::load(home).err());
    let (runs, fault) = (
        copy.read(|tx| Ok(tx.runs(0, u32::MAX)?.len()))?,
        contents::ensure_whole(&copy).err().or(lost_key),
    );
    // An earlier file may be the last good backup.
    match fault {
        None if runs == 0 && output.metadata().is_ok_and(|earlier| earlier.len() > 2 * bytes) => {
            Err(Refusal::new(
                Code::InvalidInput,
                format!(
                    "{} was not replaced, since it is much larger and {} has no runs",
                    output.display(),
                    home.path().display()
                ),
                "Check WAYBILL_HOME, or name another file. `waybill restore` puts a backup back.",
            ))
        }
        Some(fault) if output.exists() => Err(Refusal {
            message: format!("{} was not replaced, since {}", output.display(), fault.message),
            ..fault
        }),
        fault => draft
            .replace()
            .map(|()| Made { runs, bytes, fault })
            .map_err(|error| home::failed("write", &output, &error)),
    }
}
