//! A coding agent's user-level settings: Waybill's MCP server, and a skill on how to use it.

mod dotfile;
mod json;
mod toml;

use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use serde::{Deserialize, Serialize};
use waybill_shared::digest::Sha256;
use waybill_shared::refusal::Refusal;
use waybill_system::home;

use self::json::{Json, SERVERS};
use super::machine::{Machine, Platform};

/// The name of the server's entry, and of the skill.
const NAME: &str = "waybill";
const SUBCOMMAND: &str = "mcp";
/// Those of a new entry. In the person's browser the flag only narrows, so this leaves it all to the popup.
const ARGUMENTS: [&str; 3] = [SUBCOMMAND, "--access", "submit"];
const SKILL: &str = include_str!("SKILL.md");
const REMOTE: &str = "its `waybill` server has a `url`, so it is not one that `install` made";

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Claude,
    ClaudeDesktop,
    Codex,
    Cursor,
    #[value(alias = "gemini-cli")]
    Gemini,
    #[value(alias = "vs-code")]
    Vscode,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Agent {
    pub kind: Kind,
    pub config: PathBuf,
    /// Claude Desktop reads none from files.
    pub skill: Option<PathBuf>,
    /// Of the skill as last written, to tell an older version from the person's edits.
    skill_sha256: Option<Sha256>,
}

/// A configuration's syntax. An error says what is wrong with the text, and where.
trait Format {
    /// The program that Waybill's entry starts, if there is one.
    fn command(&self, text: &str) -> Result<Option<String>, String>;
    fn add(&self, text: &str, command: &str) -> Result<String, String>;
    fn remove(&self, text: &str) -> Result<String, String>;
}

impl Agent {
    pub fn locate(kind: Kind, machine: &Machine) -> Self {
        let user = &machine.user;
        let moved = |name| machine.variable(name).and_then(|path| std::path::absolute(path).ok());
        let (config, skills_in) = match kind {
            Kind::Claude => match moved("CLAUDE_CONFIG_DIR") {
                Some(folder) => (folder.join(".claude.json"), Some(folder)),
                None => (user.join(".claude.json"), Some(user.join(".claude"))),
            },
            // Codex has deprecated the `skills` folder in CODEX_HOME.
            Kind::Codex => {
                let folder = moved("CODEX_HOME").unwrap_or_else(|| user.join(".codex"));
                (folder.join("config.toml"), Some(user.join(".agents")))
            }
            Kind::Cursor => (user.join(".cursor").join("mcp.json"), Some(user.join(".cursor"))),
            Kind::ClaudeDesktop => {
                (claude_desktop(machine).join("claude_desktop_config.json"), None)
            }
            Kind::Gemini => {
                let folder =
                    moved("GEMINI_CLI_HOME").unwrap_or_else(|| user.clone()).join(".gemini");
                (folder.join("settings.json"), Some(folder))
            }
            Kind::Vscode => (
                machine.settings().join("Code").join("User").join("mcp.json"),
                Some(user.join(".copilot")),
            ),
        };
        let skill = skills_in.map(|folder| folder.join("skills").join(NAME).join("SKILL.md"));
        Self { kind, config, skill, skill_sha256: None }
    }

    /// Returns the backup, if a file was there and has changed.
    pub fn add_server(&self, binary: &Path) -> Result<Option<PathBuf>, Refusal> {
        dotfile::edit(&self.config, |text| self.format().add(text, &binary.to_string_lossy()))
    }

    pub fn remove_server(&self) -> Result<Option<PathBuf>, Refusal> {
        dotfile::edit(&self.config, |text| self.format().remove(text))
    }

    pub fn server_command(&self) -> Result<Option<PathBuf>, Refusal> {
        // Faults in a file that never mentions Waybill are none of its business.
        let bytes = fs::read(&self.config).unwrap_or_default();
        if !String::from_utf8_lossy(&bytes).contains(NAME) {
            return Ok(None);
        }
        let command = dotfile::parse(&self.config, &bytes, |text| self.format().command(text))?;
        Ok(command.map(PathBuf::from))
    }

    /// False if the person's own version is there, which stays.
    pub fn write_skill(&mut self) -> Result<bool, Refusal> {
        if self.skill_is_edited() {
            return Ok(false);
        }
        if let Some(skill) = &self.skill
            && !fs::read(skill).is_ok_and(|present| present == SKILL.as_bytes())
        {
            dotfile::write(skill, SKILL.as_bytes())
                .map_err(|error| home::failed("write", skill, &error))?;
        }
        self.skill_sha256 = Some(Sha256::of(SKILL));
        Ok(true)
    }

    pub fn skill_is_edited(&self) -> bool {
        self.skill.iter().flat_map(fs::read).any(|present| {
            present != SKILL.as_bytes() && Some(Sha256::of(present)) != self.skill_sha256
        })
    }

    fn format(&self) -> &'static dyn Format {
        match self.kind {
            Kind::Claude => &Json { servers: SERVERS, comments: false, is_typed: true },
            Kind::ClaudeDesktop => &Json { servers: SERVERS, comments: false, is_typed: false },
            Kind::Codex => &toml::Toml,
            Kind::Cursor => &Json { servers: SERVERS, comments: true, is_typed: true },
            Kind::Gemini => &Json { servers: SERVERS, comments: true, is_typed: false },
            Kind::Vscode => &Json { servers: "servers", comments: true, is_typed: true },
        }
    }
}

pub fn remove_skill(skill: &Path) -> io::Result<()> {
    fs::remove_file(skill)?;
    // The folder stays if anything else is in it.
    let _ = skill.parent().map(fs::remove_dir);
    Ok(())
}

/// Windows gives a packaged application a folder of its own in place of the usual one.
fn claude_desktop(machine: &Machine) -> PathBuf {
    let packages = machine
        .folder("LOCALAPPDATA")
        .filter(|_| machine.platform == Platform::Windows)
        .and_then(|local| fs::read_dir(local.join("Packages")).ok());
    let own = packages
        .into_iter()
        .flatten()
        .flatten()
        .filter(|package| package.file_name().to_string_lossy().starts_with("Claude_"));
    let mut own =
        own.map(|package| package.path().join("LocalCache").join("Roaming").join("Claude"));
    own.find(|folder| folder.is_dir()).unwrap_or_else(|| machine.settings().join("Claude"))
}

/// How many of an existing entry's arguments were for the program that it used to start, as in
/// `cargo run -- mcp --isolated`. The rest are the person's flags for Waybill.
fn launcher_arguments(arguments: &[Option<String>]) -> usize {
    let subcommand = arguments.iter().position(|argument| argument.as_deref() == Some(SUBCOMMAND));
    let only_flags = matches!(arguments.first(), Some(Some(first)) if first.starts_with("--"));
    subcommand.unwrap_or(if only_flags { 0 } else { arguments.len() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn desktop_applications_are_found_on_each_system() {
        let root = tempfile::tempdir().unwrap();
        let config = |kind, platform| {
            let machine = Machine::inside(
                root.path(),
                platform,
                &[("APPDATA", "roaming"), ("LOCALAPPDATA", "local")],
            );
            Agent::locate(kind, &machine).config.strip_prefix(root.path()).unwrap().to_owned()
        };
        assert_eq!(
            config(Kind::Vscode, Platform::MacOs),
            Path::new("me/Library/Application Support/Code/User/mcp.json")
        );
        assert_eq!(
            config(Kind::Vscode, Platform::Windows),
            Path::new("roaming/Code/User/mcp.json")
        );
        assert!(config(Kind::ClaudeDesktop, Platform::Windows).starts_with("roaming/Claude"));
        let packaged = "local/Packages/Claude_1/LocalCache/Roaming/Claude";
        fs::create_dir_all(root.path().join(packaged)).unwrap();
        assert!(config(Kind::ClaudeDesktop, Platform::Windows).starts_with(packaged));
    }
}
