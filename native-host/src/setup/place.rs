//! One place where a browser looks for Waybill's host, and what it would find there.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use waybill_browser::extension::{host_manifest, host_manifest_path, register_host};
use waybill_browser::registry;
use waybill_shared::wire::HOST_NAME;
use waybill_system::home;
use waybill_system::home::Home;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    /// A user data folder, which holds the host's manifest.
    Folder(PathBuf),
    /// A key under `HKEY_CURRENT_USER`, which names a manifest kept in Waybill's home.
    Registry(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case", tag = "state", content = "detail")]
pub enum State {
    Missing,
    /// The browser would start this home's binary.
    Fine,
    /// It names a binary that is not there.
    MissingBinary(PathBuf),
    /// It names a binary other than this home's.
    OtherBinary(PathBuf),
    /// The browser could not use it, for this reason.
    Damaged(String),
}

impl Place {
    pub(super) fn registry(browser_key: &str) -> Self {
        Self::Registry(format!(r"{browser_key}\NativeMessagingHosts\{HOST_NAME}"))
    }

    pub(super) fn register(&self, home: &Home) -> io::Result<()> {
        match self {
            Self::Folder(folder) => register_host(folder, &home.binary()),
            Self::Registry(key) => {
                register_host(home.path(), &home.binary())?;
                registry::write(key, &host_manifest_path(home.path()))
            }
        }
    }

    pub(super) fn remove(&self) -> io::Result<()> {
        match self {
            Self::Folder(folder) => fs::remove_file(host_manifest_path(folder)),
            Self::Registry(key) => registry::remove(key),
        }
    }

    pub(super) fn state(&self, binary: &Path) -> State {
        let manifest = match self {
            Self::Folder(folder) => fs::read(host_manifest_path(folder)),
            Self::Registry(key) => registry::read(key).and_then(|path| {
                let lost = |error| io::Error::other(format!("{}: {error}", path.display()));
                fs::read(&path).map_err(lost)
            }),
        };
        match manifest {
            Ok(manifest) => judge(&manifest, binary).unwrap_or_else(State::Damaged),
            Err(error) => match error.kind() {
                ErrorKind::NotFound | ErrorKind::NotADirectory => State::Missing,
                _ => State::Damaged(error.to_string()),
            },
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder(folder) => host_manifest_path(folder).display().fmt(f),
            Self::Registry(key) => write!(f, r"HKCU\{key}"),
        }
    }
}

fn judge(manifest: &[u8], binary: &Path) -> Result<State, String> {
    let manifest = manifest.strip_prefix("\u{feff}".as_bytes()).unwrap_or(manifest);
    let found: Value = serde_json::from_slice(manifest).map_err(|error| error.to_string())?;
    let named = PathBuf::from(found["path"].as_str().ok_or("it names no binary")?);
    if !named.is_file() {
        return Ok(State::MissingBinary(named));
    }
    if home::resolved(&named) != home::resolved(binary) {
        return Ok(State::OtherBinary(named));
    }
    let wanted = host_manifest(binary);
    match ["name", "type", "allowed_origins"].into_iter().find(|key| found[key] != wanted[key]) {
        Some(key) => Err(format!("its `{key}` is not {}", wanted[key])),
        None => Ok(State::Fine),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_state_is_told_apart() {
        let folder = tempfile::tempdir().unwrap();
        let [ours, other] = ["ours", "other"].map(|name| folder.path().join(name));
        let place = Place::Folder(folder.path().into());
        assert_eq!(place.state(&ours), State::Missing);

        register_host(folder.path(), &other).unwrap();
        assert_eq!(place.state(&ours), State::MissingBinary(other.clone()));
        fs::write(&other, "").unwrap();
        assert_eq!(place.state(&ours), State::OtherBinary(other.clone()));
        assert_eq!(place.state(&other), State::Fine);

        let foreign = host_manifest(&other).to_string().replace("://", "://x");
        for (text, reason) in [(&*foreign, "allowed_origins"), ("{", "line 1"), ("[]", "no binary")]
        {
            fs::write(host_manifest_path(folder.path()), text).unwrap();
            assert!(matches!(place.state(&other), State::Damaged(why) if why.contains(reason)));
        }
    }
}
