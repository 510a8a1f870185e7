//! What `install` has registered, so that `uninstall` finds it under any flags and environment.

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

    pub fn forget(&mut self, browser: &Browser) {
        let folder = home::resolved(&browser.user_data_dir);
        self.browsers.retain(|known| home::resolved(&known.user_data_dir) != folder);
    }
}
