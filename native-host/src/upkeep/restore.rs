//! A backup put back. It is unpacked and checked before anything in the home is touched.

use std::fs::File;
use std::path::{Path, PathBuf};

use serde_json::json;
use waybill_engine::Person;
use waybill_ledger::{Custody, Ledger};
use waybill_shared::refusal::{Code, Refusal};
use waybill_system::home::{self, Home};
use waybill_system::keys;

use super::archive::{self, Archive};
use super::contents::{self, Stage};

pub struct Restored {
    pub made_at: String,
    pub runs: usize,
    /// Where what was in the home is now.
    pub set_aside: Option<PathBuf>,
    /// Whether later seals and nonces were taken over from there, so that nothing is forgotten.
    pub has_caught_up: bool,
    /// Whether the home had another signing key.
    pub changes_key: bool,
    /// What was wrong with the ledger when it was backed up.
    pub fault: Option<Refusal>,
}

/// `passphrase` is called if the backup has one.
pub fn put_back(
    home: &Home,
    backup: &Path,
    replaces: bool,
    passphrase: impl FnOnce() -> Result<String, Refusal>,
) -> Result<Restored, Refusal> {
    let unusable = |error| {
        Refusal::new(
            Code::InvalidInput,
            format!("cannot restore {}: {error}", backup.display()),
            "Nothing was changed. Give a file that `waybill backup` wrote, and check that the disk has room.",
        )
    };
    let is_encrypted = archive::is_encrypted(backup).map_err(unusable)?;
    let _custody = Custody::take(home)?;
    let mut present = contents::names(home)?;
    present.retain(|name| home::resolved(&home.path().join(name)) != home::resolved(backup));
    if !present.is_empty() && !replaces {
        let hint = "Give --replace, which sets that aside and deletes nothing. Or set WAYBILL_HOME to an empty folder.";
        return Err(Refusal::new(
            Code::InvalidInput,
            format!("{} is not empty", home.path().display()),
            hint,
        ));
    }
    let (passphrase, stage) = (is_encrypted.then(passphrase).transpose()?, Stage::within(home)?);
    let mut archive = File::open(backup)
        .and_then(|file| Archive::open(file, passphrase.as_deref()))
        .map_err(unusable)?;
    archive
        .unpack(|name| contents::is_kept(name).then(|| stage.home.path().join(name)))
        .map_err(unusable)?;

    let person = Person::open(stage.home.clone())?;
    let fault = contents::ensure_whole(&person.ledger).err();
    let changes_key = keys::inherit(&stage.home, home)?;
    let set_aside =
        (!present.is_empty()).then(|| contents::set_aside(home, &present)).transpose()?;
    let earlier = set_aside.clone().map(Home::at).filter(|earlier| earlier.ledger().exists());
    let has_caught_up = earlier.is_some_and(|earlier| {
        Ledger::open(&earlier)
            .and_then(|newer| person.ledger.catch_up_with(&newer))
            .unwrap_or(false)
    });
    let runs = person.act("restore", &json!({ "made_at": archive.label.made_at }), |tx| {
        tx.end_all_sessions()?;
        if !has_caught_up {
            tx.note_restore()?;
        }
        Ok(tx.runs(0, u32::MAX)?.len())
    })?;
    drop(person);
    // After a kill from here on, the ledger is found missing, and nothing passes for whole.
    let mut names = contents::names(&stage.home)?;
    names.sort_by_key(|name| (name != Path::new("log.head"), contents::is_of_ledger(name)));
    contents::shift(&names, stage.home.path(), home.path())?;
    Ok(Restored {
        made_at: archive.label.made_at,
        runs,
        set_aside,
        has_caught_up,
        changes_key,
        fault,
    })
}
