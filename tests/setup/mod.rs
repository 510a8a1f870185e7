//! `waybill install` and `waybill uninstall`, in home folders made for the test. The other
//! platforms' paths are tested beside the code.
#![cfg(target_os = "linux")]

mod agents;
mod browsers;
mod files;

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::support::{Ran, User};

const MANIFEST: &str = "NativeMessagingHosts/org.waybill.host.json";

/// A user whose only programs are those in their own `programs/`.
struct Person(User);

impl Person {
    fn with_folders(folders: &[&str]) -> Self {
        let user = User::new();
        folders.iter().for_each(|folder| fs::create_dir_all(user.path(folder)).unwrap());
        Self(user)
    }

    fn with_chromium() -> Self {
        Self::with_folders(&[".config/chromium"])
    }

    fn program(&self, binary: &Path, arguments: &[&str]) -> Command {
        let mut command = self.0.program(binary);
        command.args(arguments).env("PATH", self.0.path("programs"));
        for name in
            ["CHROME_CONFIG_HOME", "CHROME_USER_DATA_DIR", "CLAUDE_CONFIG_DIR", "CODEX_HOME"]
        {
            command.env_remove(name);
        }
        command
    }

    fn command(&self, arguments: &[&str]) -> Command {
        self.program(env!("CARGO_BIN_EXE_waybill").as_ref(), arguments)
    }

    /// The installed copy, started as a browser or an agent would: without WAYBILL_HOME.
    fn installed(&self, arguments: &[&str]) -> Command {
        let mut command = self.program(self.binary().as_ref(), arguments);
        command.env_remove("WAYBILL_HOME");
        command
    }

    fn run(&self, arguments: &[&str]) -> Ran {
        Ran::from(&mut self.command(arguments))
    }

    fn binary(&self) -> String {
        self.0.path("waybill/bin/waybill").display().to_string()
    }

    fn has(&self, name: &str) -> bool {
        self.0.path(name).exists()
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.0.path(name).parent().unwrap()).unwrap();
        fs::write(self.0.path(name), content).unwrap();
    }

    #[track_caller]
    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path(name)).expect(name)
    }

    #[track_caller]
    fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).expect(name)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.0.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}
