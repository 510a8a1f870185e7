//! Installing, which is also upgrading and repairing.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
use waybill_browser::extension;
use waybill_shared::refusal::{Code, Refusal};
use waybill_system::home;

use super::agent::Agent;
use super::browsers::{self, Browser};
use super::record::Record;
use super::{Place, Selection, Setup, State, Troubles, binary};
use crate::built::EXTENSION;

#[derive(Serialize)]
pub struct Installed {
    pub extension_id: &'static str,
    pub extension_dir: PathBuf,
    pub binary: PathBuf,
    pub home: PathBuf,
    pub stamp: String,
    pub previous_stamp: Option<String>,
    pub browsers: Vec<InBrowser>,
    pub agents: Vec<InAgent>,
    #[serde(flatten)]
    pub troubles: Troubles,
}

#[derive(Serialize)]
pub struct InBrowser {
    pub name: String,
    /// A manifest's path, or a registry key.
    pub registration: String,
    pub previous: State,
}

#[derive(Serialize)]
pub struct InAgent {
    pub name: String,
    pub config: PathBuf,
    pub skill: Option<PathBuf>,
    pub backup: Option<PathBuf>,
}

impl Setup {
    pub fn install(&self, selection: &Selection) -> Result<Installed, Refusal> {
        let home = &self.home;
        self.check_home()?;
        let named = selection.user_data_dir.as_deref().map(|given| self.named_browser(given));
        let named = named.transpose()?;
        home.create()?;
        let _lock = self.lock()?;
        let (mut record, damage) = Record::load(home);
        let mut done = Installed {
            extension_id: extension::ID,
            extension_dir: home.extension(),
            binary: home.binary(),
            home: home.path().to_owned(),
            stamp: EXTENSION.stamp(),
            previous_stamp: EXTENSION.installed_stamp(home),
            browsers: Vec::new(),
            agents: Vec::new(),
            troubles: Troubles { warnings: damage.into_iter().collect(), problems: Vec::new() },
        };

        // The binary needs the record to know its home, and a new extension needs the new binary.
        record.save(home)?;
        binary::install(&done.binary)
            .map_err(|error| home::failed("write", &done.binary, &error))?;
        EXTENSION
            .unpack(&done.extension_dir)
            .map_err(|error| home::failed("write", &done.extension_dir, &error))?;

        let browsers =
            named.map_or_else(|| self.find(selection, &mut done.troubles), |one| vec![one]);
        for browser in browsers {
            self.add_browser(browser, &mut record, &mut done);
        }
        let agents = self.agents_to_mend(&record, &done.binary);
        self.mend_browsers(&mut record, &mut done);
        self.add_agents(selection, agents, &mut record, &mut done);
        record.binary = Some(done.binary.clone());
        record.save(home)?;
        Ok(done)
    }

    fn check_home(&self) -> Result<(), Refusal> {
        let hint = "Set WAYBILL_HOME to a folder of Waybill's own.";
        check_unicode(self.home.path(), hint)?;
        let folder = self.home.extension();
        if !self.is_installed() && fs::read_dir(&folder).is_ok_and(|mut all| all.next().is_some()) {
            let message = format!("{} holds files that Waybill did not install", folder.display());
            return Err(Refusal::new(Code::InvalidInput, message, hint));
        }
        Ok(())
    }

    fn named_browser(&self, given: &Path) -> Result<Browser, Refusal> {
        let folder = self.absolute(given)?;
        let hint = "Give the folder above the \"Profile Path\" that chrome://version shows.";
        check_unicode(&folder, hint)?;
        if folder.join("Preferences").is_file() && folder.with_file_name("Local State").is_file() {
            let message = format!("{} is one profile, not a user data folder", folder.display());
            return Err(Refusal::new(Code::InvalidInput, message, hint));
        }
        fs::create_dir_all(&folder).map_err(|error| Refusal {
            code: Code::InvalidInput,
            ..home::failed("create the folder", &folder, &error)
        })?;
        Ok(browsers::in_folder(&self.machine, &home::resolved(&folder)))
    }

    fn find(&self, selection: &Selection, troubles: &mut Troubles) -> Vec<Browser> {
        troubles.warnings.extend(self.sandboxed_browsers());
        let found = browsers::found(&self.machine);
        if found.is_empty() {
            let none = Refusal::new(
                Code::BrowserUnavailable,
                "no browser was found to register the host with",
                "Install Chrome, Chromium, Edge, Brave or Vivaldi, start it once, and run `waybill install` \
                 again. For a browser that keeps its data elsewhere, add --user-data-dir DIR.",
            );
            // Someone who names an agent may have come only for that.
            let only_browsers = selection.agents.is_empty();
            if only_browsers { &mut troubles.problems } else { &mut troubles.warnings }.push(none);
        }
        found
    }

    fn add_browser(&self, browser: Browser, record: &mut Record, done: &mut Installed) {
        for place in &browser.places {
            let (registration, previous) = (place.to_string(), place.state(&done.binary));
            let failed = |error| home::failed("write", Path::new(&registration), &error);
            if done.troubles.attempt(place.register(&self.home).map_err(failed)).is_some() {
                done.browsers.push(InBrowser {
                    name: browser.name.clone(),
                    registration,
                    previous,
                });
            }
        }
        record.forget(&browser);
        record.browsers.push(browser);
    }

    /// Those that were registered when the home was elsewhere.
    fn mend_browsers(&self, record: &mut Record, done: &mut Installed) {
        for browser in record.browsers.clone() {
            let is_stale = |place: &Place| matches!(place.state(&done.binary), State::MissingBinary(path) | State::OtherBinary(path) if record.is_stale(&path, &done.binary));
            if browser.places.iter().any(is_stale) {
                self.add_browser(browser, record, done);
            }
        }
    }

    /// Their settings may have moved too, with the user's own folder.
    fn agents_to_mend(&self, record: &Record, binary: &Path) -> Vec<Agent> {
        let known = record
            .agents
            .iter()
            .flat_map(|agent| [agent.clone(), Agent::locate(agent.kind, &self.machine)]);
        known.filter(|agent| matches!(agent.server_command(), Ok(Some(command)) if command == binary || record.is_stale(&command, binary))).collect()
    }

    fn add_agents(
        &self,
        selection: &Selection,
        known: Vec<Agent>,
        record: &mut Record,
        done: &mut Installed,
    ) {
        // An upgrade reaches the skills of agents that are not named again.
        for agent in record
            .agents
            .iter_mut()
            .filter(|agent| agent.skill.as_ref().is_some_and(|skill| skill.exists()))
        {
            done.troubles.warnings.extend(agent.write_skill().err());
        }
        for mut agent in
            selection.agents.iter().map(|kind| Agent::locate(*kind, &self.machine)).chain(known)
        {
            let is_named = selection.agents.contains(&agent.kind);
            if done.agents.iter().any(|other| other.config == agent.config) {
                continue;
            }
            let Some(backup) = done.troubles.attempt(agent.add_server(&done.binary)) else {
                continue;
            };
            if !is_named && backup.is_none() {
                continue;
            }
            if is_named
                && done.troubles.attempt(agent.write_skill()) == Some(false)
                && let Some(skill) = &agent.skill
            {
                done.troubles.warnings.push(Refusal::new(
                    Code::InvalidInput,
                    format!("{} has your own edits, so it was kept", skill.display()),
                    "To get Waybill's version, delete it and run this again.",
                ));
            }
            let (config, skill) = (agent.config.clone(), agent.skill.clone());
            done.agents.push(InAgent { name: agent.kind.to_string(), config, skill, backup });
            if is_named || record.agents.iter().all(|known| known.config != agent.config) {
                record.agents.retain(|known| known.config != agent.config);
                record.agents.push(agent);
            }
        }
    }
}

/// A path goes into JSON and TOML, which hold only Unicode.
fn check_unicode(path: &Path, hint: &str) -> Result<(), Refusal> {
    let message = format!("the path {} is not valid Unicode", path.display());
    path.to_str().map(drop).ok_or_else(|| Refusal::new(Code::InvalidInput, message, hint))
}
