//! The default values of keys under `HKEY_CURRENT_USER`.

pub use system::{read, remove, write};

#[cfg(windows)]
mod system {
    use std::ffi::OsString;
    use std::io;
    use std::path::{Path, PathBuf};

    use winreg::HKCU;

    pub fn read(key: &str) -> io::Result<PathBuf> {
        HKCU.open_subkey(key)?.get_value::<OsString, _>("").map(PathBuf::from)
    }

    pub fn write(key: &str, value: &Path) -> io::Result<()> {
        HKCU.create_subkey(key)?.0.set_value("", &value.as_os_str())
    }

    pub fn remove(key: &str) -> io::Result<()> {
        HKCU.delete_subkey(key)
    }
}

/// A home folder carried over from Windows may still name keys. Here none of them exists.
#[cfg(not(windows))]
mod system {
    use std::io::{self, ErrorKind};
    use std::path::{Path, PathBuf};

    pub fn read(_key: &str) -> io::Result<PathBuf> {
        Err(ErrorKind::NotFound.into())
    }

    pub fn write(_key: &str, _value: &Path) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }

    pub fn remove(_key: &str) -> io::Result<()> {
        Err(ErrorKind::NotFound.into())
    }
}
