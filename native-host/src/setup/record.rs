//! What `install` has registered, so that `uninstall` finds it under any flags and environment.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use waybill_shared::refusal::Refusal;
use waybill_system::home;
use waybill_system::home::{Draft, Home};

use super::agent::Agent;
use super::browsers::Browser;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    /// What the registrations start. It differs from the home's own once the home has been moved.
    pub binary: Option<PathBuf>,
    pub browsers: Vec<Browser>,
    pub agents: Vec<Agent>,
}

impl Record {
    /// A damaged record counts as empty, and the refusal says what that loses.
    pub fn load(home: &Home) -> (Self, Option<Refusal>) {
        let path = home.install_record();
        match fs::read(&path).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)) {
            Ok(record) => (record, None),
            Err(error) if error.kind() == io::ErrorKind::NotFound => (Self::default(), None),
            Err(error) => {
                let hint = "Folders given with --user-data-dir are forgotten; name them again.";
                let damage = Refusal { hint: hint.into(), ..home::failed("read", &path, &error) };
                (Self::default(), Some(damage))
            }
        }
    }

    pub fn save(&self, home: &Home) -> Result<(), Refusal> {
        let path = home.install_record();
        let write = || Draft::with_bytes(&path, &serde_json::to_vec_pretty(self)?)?.replace();
        write().map_err(|error| home::failed("write", &path, &error))
    }

    /// Whether `command` is this home's binary at a place where the home was, and not `binary`.
    pub fn is_stale(&self, command: &Path, binary: &Path) -> bool {
        let is_gone = !command.exists()
            && command.ends_with(Path::new("bin").join(binary.file_name().unwrap_or_default()));
        command != binary && (is_gone || self.binary.as_deref() == Some(command))
    }

    pub fn forget(&mut self, browser: &Browser) {
        let folder = home::resolved(&browser.user_data_dir);
        self.browsers.retain(|known| home::resolved(&known.user_data_dir) != folder);
    }
}
