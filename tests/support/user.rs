//! A person with a machine of their own, who runs `waybill`.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use super::Agent;

pub struct User(TempDir);

/// What a command did.
#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl User {
    pub fn new() -> Self {
        let user = Self(tempfile::Builder::new().prefix("wb").tempdir().unwrap());
        std::fs::create_dir(user.path("tmp")).unwrap();
        user
    }

    /// A path in the user's folder, where commands run. Waybill's data is in `waybill/`.
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Any program, in the user's folder and environment.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        for (name, _) in
            std::env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value)))
        {
            let is_ours = name.starts_with("WAYBILL_") && name != "WAYBILL_BROWSER";
            if is_ours || name.starts_with("XDG_") || name.to_lowercase().ends_with("_proxy") {
                command.env_remove(name);
            }
        }
        command.current_dir(self.0.path()).env("HOME", self.0.path()).stdin(Stdio::null());
        command.env("WAYBILL_CACHE", self.path("cache")).env_remove("ORT_DYLIB_PATH");
        command.env("WAYBILL_HOME", self.path("waybill")).env("TMPDIR", self.path("tmp"));
        command
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_waybill"));
        command.args(arguments);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        Ran::from(&mut self.command(arguments))
    }

    pub fn configure(&self, toml: &str) {
        std::fs::create_dir_all(self.path("waybill")).unwrap();
        std::fs::write(self.path("waybill/config.toml"), toml).unwrap();
    }

    /// The audit log, oldest first.
    pub fn log(&self, flags: &[&str]) -> Vec<Value> {
        self.run(&[&["log", "--json"], flags].concat()).exits(0).lines()
    }

    /// The receipt of each job in the queue, oldest first.
    pub fn jobs(&self) -> Vec<Value> {
        self.run(&["queue", "list", "--json"]).exits(0).lines()
    }

    /// The ledger's database, behind Waybill's back.
    pub fn ledger(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.path("waybill/ledger.sqlite")).unwrap()
    }

    /// An agent in this workspace, with an isolated browser that can reach nothing.
    pub fn agent_in(&self, workspace: &str) -> Agent {
        let flags = ["mcp", "--isolated", "--strict-network", "--workspace", workspace];
        Agent::start(&mut self.command(&flags))
    }

    /// An agent with an isolated browser that can reach only these origins.
    pub fn isolated_agent(&self, origins: &[&str]) -> Agent {
        let mut command = self.command(&["mcp", "--isolated", "--strict-network"]);
        Agent::start(command.args(origins.iter().flat_map(|origin| ["--allow", origin])))
    }
}

impl From<&mut Command> for Ran {
    fn from(command: &mut Command) -> Self {
        let output = command
            .output()
            .unwrap_or_else(|error| panic!("{command:?}: {error}; run scripts/test"));
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code().unwrap_or(-1),
            out: text(&output.stdout),
            err: text(&output.stderr),
        }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}\n{}", self.out, self.err);
        self
    }

    /// Asserts that either stream holds `words`.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(
            self.out.contains(words) || self.err.contains(words),
            "no {words:?} in:\n{}\n{}",
            self.out,
            self.err
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    /// What it printed as JSON Lines.
    pub fn lines(&self) -> Vec<Value> {
        let parse = |line: &str| line.parse().unwrap_or_else(|error| panic!("{error}: {self:?}"));
        self.out.lines().map(parse).collect()
    }
}
