//! The throw-away folder of an isolated browser, which goes however its owner ends.
//!
//! The owner and the browser share a lock on a file in the folder. A small sweeper process waits
//! for that lock, and then deletes the folder. If the sweeper is killed too, the next launch does.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use waybill_system::home;

/// The first argument that makes `waybill` a sweeper.
pub const SWEEP: &str = "--sweep-browser-folder";
const PREFIX: &str = "waybill-browser-";
const LOCK: &str = "lock";

pub struct Scratch {
    pub path: PathBuf,
    lock: File,
    sweeper: Child,
}

impl Scratch {
    pub fn create() -> io::Result<Self> {
        for entry in fs::read_dir(std::env::temp_dir())?.flatten() {
            if lock_of(&entry.path()).is_some_and(|lock| lock.try_lock().is_ok()) {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
        let folder = tempfile::Builder::new().prefix(PREFIX).tempdir()?;
        home::private_folder(folder.path())?;
        // The file gets its name only once locked, so that another launch cannot take it for stale.
        let unnamed = folder.path().join("lock.new");
        let lock = home::private_file(&unnamed)?;
        lock.lock()?;
        fs::rename(unnamed, folder.path().join(LOCK))?;

        let mut sweeper = Command::new(std::env::current_exe()?);
        sweeper
            .arg(SWEEP)
            .arg(folder.path())
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let sweeper = detached(&mut sweeper).spawn()?;
        Ok(Self { path: folder.keep(), lock, sweeper })
    }

    /// As the browser's standard input, this holds the lock for as long as the browser lives.
    pub fn lock_share(&self) -> io::Result<File> {
        self.lock.try_clone()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove(&self.path);
        let _ = self.sweeper.kill();
        let _ = self.sweeper.wait();
    }
}

/// The sweeper's whole work.
pub fn sweep(folder: &Path) {
    if lock_of(folder).is_some_and(|lock| lock.lock().is_ok()) {
        remove(folder);
    }
}

/// Keeps a Ctrl-C at the terminal from reaching the process, which must end in its own way.
pub(super) fn detached(command: &mut Command) -> &mut Command {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(command, 0x200); // CREATE_NEW_PROCESS_GROUP
    command
}

/// None for a folder that is not one of these.
fn lock_of(folder: &Path) -> Option<File> {
    let lock = folder.join(LOCK);
    let is_ours = folder.file_name()?.to_str()?.starts_with(PREFIX)
        && fs::symlink_metadata(&lock).ok()?.is_file();
    is_ours.then(|| File::open(lock).ok())?
}

/// The browser's helper processes may write for a moment after it has ended.
fn remove(folder: &Path) {
    for _ in 0..100 {
        if fs::remove_dir_all(folder).is_ok() || !folder.exists() {
            return;
        }
        std::thread::sleep(Duration::from_millis(50));
    }
}
