//! The user's Waybill folder, and how files are written: owner-only, and whole or not at all.

mod draft;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use waybill_shared::refusal::{Code, Refusal};

pub use self::draft::{Draft, sync_folder};

/// Where the ledger, the keys and sealed bundles are kept. Finding it creates nothing.
#[derive(Clone)]
pub struct Home(PathBuf);

impl Home {
    /// A browser or an agent starts the installed binary without the environment that installed it,
    /// so that binary knows its home by where it lies.
    pub fn find() -> Result<Self, Refusal> {
        let path = match variable("WAYBILL_HOME") {
            Some(path) => std::path::absolute(path).ok(),
            None => {
                Self::installed_into().or_else(|| Some(dirs::data_local_dir()?.join("waybill")))
            }
        };
        let homeless = || {
            Refusal::new(Code::StorageFailed, "this user has no home folder", "Set WAYBILL_HOME.")
        };
        path.map(Self).ok_or_else(homeless)
    }

    pub fn at(path: PathBuf) -> Self {
        Self(path)
    }

    fn installed_into() -> Option<PathBuf> {
        let binary = resolved(&std::env::current_exe().ok()?);
        let bin = binary.parent().filter(|folder| folder.ends_with("bin"))?;
        let home = Self(bin.parent()?.to_owned());
        home.install_record().is_file().then_some(home.0)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn ledger(&self) -> PathBuf {
        self.0.join("ledger.sqlite")
    }

    pub fn signing_key(&self) -> PathBuf {
        self.0.join("signing_key")
    }

    /// By this, a lost key is noticed.
    pub fn public_key(&self) -> PathBuf {
        self.0.join("signing_key.pub")
    }

    pub fn log_head(&self) -> PathBuf {
        self.0.join("log.head")
    }

    pub fn allowed_signers(&self) -> PathBuf {
        self.0.join("allowed_signers")
    }

    pub fn bundles(&self) -> PathBuf {
        self.0.join("bundles")
    }

    /// The copy of the binary that browsers and agents start.
    pub fn binary(&self) -> PathBuf {
        self.0.join("bin").join(format!("waybill{}", std::env::consts::EXE_SUFFIX))
    }

    /// The unpacked extension that the personal browser loads.
    pub fn extension(&self) -> PathBuf {
        self.0.join("extension")
    }

    /// What `waybill install` did. It also marks a folder as the home of the binary in it.
    pub fn install_record(&self) -> PathBuf {
        self.0.join("waybill-install.json")
    }

    /// Makes the folder if need be, and closes it to other users.
    pub fn create(&self) -> Result<(), Refusal> {
        private_folder(self.path()).map_err(|error| failed("create", self.path(), &error))
    }
}

/// An environment variable that names a path. An empty one counts as unset.
pub fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// The path without its links, if it exists. Windows keeps it as given, since other programs
/// stumble over its canonical `\\?\` form.
pub fn resolved(path: &Path) -> PathBuf {
    fs::canonicalize(path).ok().filter(|_| cfg!(unix)).unwrap_or_else(|| path.to_owned())
}

pub fn private_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        // A sticky folder, like /tmp, belongs to everyone. The files in it are still owner-only.
        let mode = fs::metadata(path)?.permissions().mode();
        if mode & 0o077 != 0 && mode & 0o1000 == 0 {
            fs::set_permissions(path, fs::Permissions::from_mode(mode & 0o700))?;
        }
    }
    Ok(())
}

/// Opens an owner-only file for appending, creating it if need be.
pub fn private_file(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).read(true).append(true).open(path)
}

/// The refusal for a file that could not be read or written.
pub fn failed(verb: &str, path: &Path, error: &io::Error) -> Refusal {
    let hint = "Check that the folder exists and is yours to write, and that the disk has room.";
    Refusal::new(Code::StorageFailed, format!("cannot {verb} {}: {error}", path.display()), hint)
}
