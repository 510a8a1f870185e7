//! The platform and the environment as a value, so that any platform's paths can be worked out on any.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use waybill_shared::refusal::{Code, Refusal};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    Linux,
    MacOs,
    Windows,
}

pub struct Machine {
    pub platform: Platform,
    /// The user's home folder.
    pub user: PathBuf,
    /// Where the file system starts.
    pub root: PathBuf,
    variables: HashMap<OsString, OsString>,
}

impl Machine {
    pub fn current() -> Result<Self, Refusal> {
        let platform = match std::env::consts::OS {
            "macos" => Platform::MacOs,
            "windows" => Platform::Windows,
            _ => Platform::Linux,
        };
        let user = std::env::home_dir().and_then(|user| std::path::absolute(user).ok());
        let user = user.ok_or_else(|| {
            Refusal::new(Code::StorageFailed, "this user has no home folder", "Set HOME.")
        })?;
        // Windows ignores the case of a variable's name.
        let variables = std::env::vars_os().map(|(name, value)| {
            (if cfg!(windows) { name.to_ascii_uppercase() } else { name }, value)
        });
        Ok(Self { platform, user, root: "/".into(), variables: variables.collect() })
    }

    /// An empty variable counts as unset.
    pub fn variable(&self, name: &str) -> Option<&OsStr> {
        self.variables.get(OsStr::new(name)).map(OsString::as_os_str).filter(|v| !v.is_empty())
    }

    /// The folder that a variable names. A relative one is ignored, as the XDG specification asks.
    pub fn folder(&self, name: &str) -> Option<PathBuf> {
        self.variable(name).map(PathBuf::from).filter(|path| path.is_absolute())
    }

    /// Where applications keep their settings.
    pub fn settings(&self) -> PathBuf {
        match self.platform {
            Platform::Linux => {
                self.folder("XDG_CONFIG_HOME").unwrap_or_else(|| self.user.join(".config"))
            }
            Platform::MacOs => self.user.join("Library/Application Support"),
            Platform::Windows => {
                self.folder("APPDATA").unwrap_or_else(|| self.user.join("AppData").join("Roaming"))
            }
        }
    }

    /// A machine inside `root`, whose user lives in `me`. Each variable names a folder in `root`.
    #[cfg(test)]
    pub fn inside(root: &std::path::Path, platform: Platform, folders: &[(&str, &str)]) -> Self {
        let variables = folders.iter().map(|(name, path)| (name.into(), root.join(path).into()));
        Self { platform, user: root.join("me"), root: root.into(), variables: variables.collect() }
    }
}
