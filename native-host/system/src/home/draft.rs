//! An owner-only file that appears at its path only once it is complete and on disk.
//!
//! On Linux it has no name until then, so that a kill leaves nothing. Elsewhere it has a hidden
//! one, and what a kill leaves is swept by a later write to the same folder.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::{Builder, NamedTempFile};

const PREFIX: &str = ".waybill-draft-";
/// A draft that has not been written to for this long has no owner any more.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

pub struct Draft {
    /// This process can open its path, even if it has no name in the folder.
    pub file: NamedTempFile,
    is_named: bool,
    path: PathBuf,
}

impl Draft {
    pub fn new(path: &Path) -> io::Result<Self> {
        let path = std::path::absolute(path)?;
        if path.is_dir() {
            return Err(ErrorKind::IsADirectory.into());
        } else if path.exists() && !path.is_file() {
            return Err(io::Error::other("it is a device or a pipe, not a file"));
        }
        if let Ok(file) = nameless::create(folder_of(&path)) {
            return Ok(Self { file, is_named: false, path });
        }
        // The temporary file's own error would name that file, which the user never asked for.
        let file = Builder::new().prefix(PREFIX).tempfile_in(folder_of(&path));
        Ok(Self { file: file.map_err(|error| error.kind())?, is_named: true, path })
    }

    pub fn with_bytes(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        let draft = Self::new(path)?;
        draft.file.as_file().write_all(bytes)?;
        Ok(draft)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn replace(self) -> io::Result<()> {
        self.file.as_file().sync_all()?;
        let folder = folder_of(&self.path).to_owned();
        self.replace_unsynced()?;
        sync_folder(&folder)
    }

    /// Does not wait for the disk, so a power cut can leave the file empty.
    pub fn replace_unsynced(self) -> io::Result<()> {
        let Self { file, is_named, path } = self;
        if is_named {
            file.persist(&path)?;
        } else {
            match nameless::link(&file, &path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                linked => return linked,
            }
            // Only a rename replaces a file, so for an instant the whole draft has a hidden name.
            let link = |name: &Path| nameless::link(&file, name);
            Builder::new().prefix(PREFIX).make_in(folder_of(&path), link)?.persist(&path)?;
        }
        sweep(folder_of(&path));
        Ok(())
    }

    /// Fails with `AlreadyExists` if another process was first.
    pub fn create(self) -> io::Result<()> {
        self.file.as_file().sync_all()?;
        if self.is_named {
            self.file.persist_noclobber(&self.path)?;
        } else {
            nameless::link(&self.file, &self.path)?;
        }
        sync_folder(folder_of(&self.path))
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// Waits until the names in it are on disk.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}

fn sweep(folder: &Path) {
    let age = |entry: &fs::DirEntry| entry.metadata().ok()?.modified().ok()?.elapsed().ok();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(PREFIX)
            && age(&entry).is_some_and(|age| age > ABANDONED_AFTER)
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(target_os = "linux")]
mod nameless {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};
    use tempfile::TempPath;

    use super::*;

    /// Fails on a file system without `O_TMPFILE`, and where `/proc` is not mounted.
    pub fn create(folder: &Path) -> io::Result<NamedTempFile> {
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::RUSR | Mode::WUSR)?);
        let mut path = TempPath::try_from_path(format!("/proc/self/fd/{}", file.as_raw_fd()))?;
        path.disable_cleanup(true);
        fs::metadata(&path)?;
        Ok(NamedTempFile::from_parts(file, path))
    }

    pub fn link(file: &NamedTempFile, name: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, file.path(), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod nameless {
    use super::*;

    pub fn create(_folder: &Path) -> io::Result<NamedTempFile> {
        Err(ErrorKind::Unsupported.into())
    }

    pub fn link(_file: &NamedTempFile, _name: &Path) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }
}
