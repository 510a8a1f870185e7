//! Puts Waybill into the person's own browsers and agents, and takes it out again.

mod agent;
mod binary;
mod browsers;
mod install;
mod machine;
mod place;
mod record;
mod uninstall;

use std::fs::File;
use std::path::{Path, PathBuf};

use serde::Serialize;
use waybill_shared::refusal::{Code, Refusal};
use waybill_system::home;
use waybill_system::home::Home;

pub use self::agent::Kind as AgentKind;
pub use self::install::Installed;
use self::machine::Machine;
use self::place::Place;
pub use self::place::State;
use self::record::Record;
use crate::built::EXTENSION;

/// One Waybill home on this machine.
pub struct Setup {
    home: Home,
    machine: Machine,
}

/// What the person named on the command line.
pub struct Selection {
    pub user_data_dir: Option<PathBuf>,
    pub agents: Vec<AgentKind>,
}

/// What one browser finds in one of the places where it looks for the host.
pub struct Registration {
    pub browser: String,
    pub place: Place,
    pub state: State,
    pub was_installed: bool,
}

/// One part's failure does not stop the others.
#[derive(Default, Serialize)]
pub struct Troubles {
    pub warnings: Vec<Refusal>,
    /// What was asked for and not done.
    pub problems: Vec<Refusal>,
}

impl Setup {
    pub fn new(home: Home) -> Result<Self, Refusal> {
        Ok(Self { home, machine: Machine::current()? })
    }

    /// Every browser that is found now or was registered earlier. Changes nothing.
    pub fn registrations(&self) -> Vec<Registration> {
        let mut all: Vec<Registration> = Vec::new();
        let recorded = Record::load(&self.home).0.browsers;
        let installed: Vec<_> = recorded.iter().flat_map(|one| one.places.clone()).collect();
        for browser in browsers::found(&self.machine).into_iter().chain(recorded) {
            for place in browser.places {
                if !all.iter().any(|seen| seen.browser == browser.name && seen.place == place) {
                    let state = place.state(&self.home.binary());
                    let (browser, was_installed) =
                        (browser.name.clone(), installed.contains(&place));
                    all.push(Registration { browser, place, state, was_installed });
                }
            }
        }
        all
    }

    /// The browsers that cannot start a host however it is registered, each with its remedy.
    pub fn sandboxed_browsers(&self) -> Vec<Refusal> {
        let explain = |(name, package)| {
            let message = format!(
                "{name} is installed as a {package} package, whose sandbox keeps it from starting Waybill's host"
            );
            let hint = "Install it from a .deb, an .rpm or its maker's repository instead, \
                then run `waybill install` again.";
            Refusal::new(Code::BrowserUnavailable, message, hint)
        };
        browsers::sandboxed(&self.machine).into_iter().map(explain).collect()
    }

    /// Whether `bin` and `extension` are Waybill's to delete: WAYBILL_HOME may name any folder.
    fn is_installed(&self) -> bool {
        self.home.install_record().exists() || EXTENSION.installed_stamp(&self.home).is_some()
    }

    /// Makes installs and uninstalls take turns.
    fn lock(&self) -> Result<File, Refusal> {
        let path = self.lock_path();
        let lock = home::private_file(&path).and_then(|file| file.lock().map(|()| file));
        lock.map_err(|error| home::failed("lock", &path, &error))
    }

    fn lock_path(&self) -> PathBuf {
        self.home.install_record().with_extension("lock")
    }

    /// A shell leaves the `~` in `--user-data-dir=~/x` as it is.
    fn absolute(&self, given: &Path) -> Result<PathBuf, Refusal> {
        let path =
            given.strip_prefix("~").map_or(given.to_owned(), |rest| self.machine.user.join(rest));
        let path =
            std::path::absolute(path).map_err(|error| home::failed("find", given, &error))?;
        Ok(home::resolved(&path))
    }
}

impl Troubles {
    fn attempt<T>(&mut self, result: Result<T, Refusal>) -> Option<T> {
        result.map_err(|problem| self.problems.push(problem)).ok()
    }
}
