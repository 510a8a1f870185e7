//! Uninstalling. Evidence and keys are never touched.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::Serialize;
use waybill_browser::extension::host_manifest_path;
use waybill_shared::refusal::{Code, Refusal};
use waybill_system::home;

use super::agent::{Agent, remove_skill};
use super::record::Record;
use super::{Place, Selection, Setup, State, Troubles, binary, browsers};

#[derive(Default, Serialize)]
pub struct Removed {
    /// Files, folders and registry keys.
    pub removed: Vec<String>,
    /// The agents' configurations that lost Waybill's entry.
    pub edited: Vec<Edited>,
    pub kept: Vec<Kept>,
    #[serde(flatten)]
    pub troubles: Troubles,
}

#[derive(Serialize)]
pub struct Edited {
    pub config: PathBuf,
    pub backup: PathBuf,
}

#[derive(Serialize)]
pub struct Kept {
    pub path: String,
    pub reason: String,
}

impl Setup {
    /// Removes what is named, whichever installation made it; or else all of this installation.
    pub fn uninstall(&self, selection: &Selection) -> Result<Removed, Refusal> {
        let installed = self.is_installed();
        let _lock = installed.then(|| self.lock()).transpose()?;
        let (mut record, damage) = Record::load(&self.home);
        let mut done = Removed::default();
        done.troubles.warnings.extend(damage);
        let everything = selection.user_data_dir.is_none() && selection.agents.is_empty();

        if let Some(given) = &selection.user_data_dir {
            self.remove_named_browser(&self.absolute(given)?, &mut record, &mut done);
        } else if everything {
            self.remove_own_registrations(&mut done);
        }
        self.remove_agents(selection, everything, &mut record, &mut done);

        // After a failure the binary and its record stay, so that the command can be run again.
        if installed && everything && done.troubles.problems.is_empty() {
            self.remove_files(&mut done);
        } else if installed {
            record.save(&self.home)?;
            done.keep(
                self.home.binary().display(),
                "`waybill uninstall` removes it and the extension",
            );
        }
        if everything && fs::read_dir(self.home.path()).is_ok_and(|mut all| all.next().is_some()) {
            done.keep(self.home.path().display(), "your ledger, keys and settings");
        }
        Ok(done)
    }

    fn remove_named_browser(&self, folder: &Path, record: &mut Record, done: &mut Removed) {
        let browser = browsers::in_folder(&self.machine, folder);
        record.forget(&browser);
        for place in browser.places {
            let is_shared = record.browsers.iter().any(|other| other.places.contains(&place));
            if is_shared && matches!(place, Place::Registry(_)) {
                done.keep(&place, "other browser folders use it too");
            } else {
                done.note_removal(&place, place.remove());
            }
        }
    }

    fn remove_own_registrations(&self, done: &mut Removed) {
        for found in self.registrations() {
            match found.state {
                State::Missing => {}
                State::OtherBinary(other) => done.keep(&found.place, starts_other(&other)),
                _ => done.note_removal(&found.place, found.place.remove()),
            }
        }
    }

    fn remove_agents(
        &self,
        selection: &Selection,
        everything: bool,
        record: &mut Record,
        done: &mut Removed,
    ) {
        let kinds = if everything { clap::ValueEnum::value_variants() } else { &*selection.agents };
        let mut agents = record.agents.clone();
        for usual in kinds.iter().map(|&kind| Agent::locate(kind, &self.machine)) {
            if agents.iter().all(|known| known.config != usual.config) {
                agents.push(usual);
            }
        }
        for agent in agents.into_iter().filter(|agent| kinds.contains(&agent.kind)) {
            let Some(command) = done.troubles.attempt(agent.server_command()) else { continue };
            if let Some(command) = command {
                let is_ours = home::resolved(&command) == home::resolved(&self.home.binary());
                if everything && !is_ours {
                    done.keep(agent.config.display(), starts_other(&command));
                    continue;
                }
                let Some(backup) = done.troubles.attempt(agent.remove_server()) else { continue };
                done.edited
                    .extend(backup.map(|backup| Edited { config: agent.config.clone(), backup }));
            }
            match &agent.skill {
                Some(skill) if agent.skill_is_edited() => {
                    done.keep(skill.display(), "it has your own edits")
                }
                Some(skill) => done.note_removal(skill.display(), remove_skill(skill)),
                None => {}
            }
            record.agents.retain(|known| known.config != agent.config);
        }
    }

    fn remove_files(&self, done: &mut Removed) {
        let (extension, binary) = (self.home.extension(), self.home.binary());
        done.note_removal(extension.display(), fs::remove_dir_all(&extension));
        match binary::remove(&binary) {
            Err(error) if cfg!(windows) && error.kind() == io::ErrorKind::PermissionDenied => {
                done.keep(
                    binary.display(),
                    "it is running; delete it once your browsers and agents are closed",
                );
            }
            removal => done.note_removal(binary.display(), removal),
        }
        if done.troubles.problems.is_empty() {
            let manifest = host_manifest_path(self.home.path());
            for file in [&manifest, &self.home.install_record(), &self.lock_path()] {
                let _ = fs::remove_file(file);
            }
            // These go only if nothing else is in them.
            for folder in manifest.ancestors().skip(1).take(2) {
                let _ = fs::remove_dir(folder);
            }
        }
    }
}

impl Removed {
    fn keep(&mut self, path: impl Display, reason: impl Into<String>) {
        self.kept.push(Kept { path: path.to_string(), reason: reason.into() });
    }

    fn note_removal(&mut self, what: impl Display, removal: io::Result<()>) {
        let what = what.to_string();
        match removal {
            Ok(()) => self.removed.push(what),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => self.troubles.problems.push(Refusal::new(
                Code::StorageFailed,
                format!("cannot remove {what}: {error}"),
                "Remove it yourself, then run this again.",
            )),
        }
    }
}

fn starts_other(binary: &Path) -> String {
    format!("it starts another Waybill, {}", binary.display())
}
