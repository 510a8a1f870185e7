//! Which sessions still have a process behind them. Each holds a lock that ends with it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use waybill_shared::digest::Sha256;
use waybill_shared::refusal::Refusal;

use crate::home::{self, Home};

pub struct Presence {
    lock: File,
    path: PathBuf,
}

impl Presence {
    pub fn hold(home: &Home, holder: &str) -> Result<Self, Refusal> {
        Self::at(home, path(home, holder))
    }

    pub(crate) fn at(home: &Home, path: PathBuf) -> Result<Self, Refusal> {
        home.create()?;
        let lock = home::private_folder(&folder(home))
            .and_then(|()| home::private_file(&path))
            .and_then(|file| file.lock_shared().map(|()| file));
        Ok(Self { lock: lock.map_err(|error| home::failed("lock", &path, &error))?, path })
    }

    pub fn is_held(home: &Home, holder: &str) -> bool {
        is_locked(&path(home, holder))
    }

    pub fn is_anyone_there(home: &Home) -> bool {
        fs::read_dir(folder(home))
            .into_iter()
            .flatten()
            .flatten()
            .any(|entry| is_locked(&entry.path()))
    }

    /// Removes what a killed holder left.
    pub fn clear(home: &Home, holder: &str) {
        let _ = fs::remove_file(path(home, holder));
    }
}

impl Drop for Presence {
    fn drop(&mut self) {
        // A host's successor may hold it too.
        if self.lock.try_lock().is_ok() {
            let _ = fs::remove_file(&self.path);
        }
    }
}

pub(crate) fn folder(home: &Home) -> PathBuf {
    home.path().join("live")
}

fn path(home: &Home, holder: &str) -> PathBuf {
    folder(home).join(&Sha256::of(holder).to_string()[..32])
}

pub(crate) fn is_locked(path: &Path) -> bool {
    match File::open(path) {
        Ok(file) => file.try_lock().is_err(),
        // Running out of descriptors says nothing of the holder.
        Err(error) => error.kind() != std::io::ErrorKind::NotFound,
    }
}
