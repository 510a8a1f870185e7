//! Installs Waybill for a profile, and starts Chromium on it.

use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{Browser, DevTools, Display};
use crate::support::*;

const FLAGS: &[&str] = &[
    // Nothing but loopback can be reached, by name or by number.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost, EXCLUDE *.localhost",
    "--no-proxy-server",
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-features=Translate,MediaRouter,OptimizationHints",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-breakpad",
    "--enable-unsafe-extension-debugging",
    "--no-first-run",
    "--no-default-browser-check",
    "--password-store=basic",
    "--use-mock-keychain",
    "--window-size=1280,940",
];

pub struct Launch {
    /// Its folder, in the user's.
    pub profile: &'static str,
    /// With a real window, on a display of its own.
    pub headed: bool,
    pub webmcp: bool,
    /// The folders of other extensions.
    pub extensions: Vec<PathBuf>,
}

impl Default for Launch {
    fn default() -> Self {
        Self { profile: "profile", headed: false, webmcp: true, extensions: Vec::new() }
    }
}

/// The browser's process, and its display's.
pub struct Process {
    pub child: Child,
    _display: Option<Display>,
}

impl Launch {
    /// Runs `waybill install` for the profile, the first time only, and returns what it printed.
    pub fn install(&self, user: &User) -> Value {
        let (profile, record) =
            (user.path(self.profile), user.path(&format!("{}.json", self.profile)));
        if !record.exists() {
            std::fs::create_dir_all(profile.join("Default")).unwrap();
            // As for anyone who loads an unpacked extension. Without it, a reload disables one.
            let preferences = json!({ "extensions": { "ui": { "developer_mode": true } } });
            std::fs::write(profile.join("Default/Preferences"), preferences.to_string()).unwrap();
            let install = ["install", "--json", "--user-data-dir", profile.to_str().unwrap()];
            std::fs::write(&record, user.run(&install).exits(0).out).unwrap();
        }
        serde_json::from_slice(&std::fs::read(record).unwrap()).unwrap()
    }

    pub fn flags(&self) -> Vec<&'static str> {
        let as_root = rustix::process::geteuid().is_root().then_some("--no-sandbox");
        FLAGS
            .iter()
            .copied()
            .chain(self.webmcp.then_some("--enable-features=WebMCP"))
            .chain(as_root)
            .collect()
    }

    /// Does not wait for the host.
    pub fn start(&self, user: &User) -> Browser {
        let installed = self.install(user);
        let mut command = user.program(chromium());
        command
            .args(self.flags())
            .arg(format!("--user-data-dir={}", user.path(self.profile).display()));
        command.args((!self.headed).then_some("--headless"));
        let display =
            self.headed.then(|| Display::for_program(command.arg("--ozone-platform=x11")));
        let log = std::fs::File::create(user.path(&format!("{}.log", self.profile))).unwrap();
        let devtools = Arc::new(DevTools::attach(&mut command));
        let child = command.arg("about:blank").stdout(Stdio::null()).stderr(log).spawn().unwrap();
        drop(command);

        let extension_id = string(&installed["extension_id"]).to_owned();
        let browser =
            Browser { devtools, process: Process { child, _display: display }, extension_id };
        for folder in self.extensions.iter().chain([&string(&installed["extension_dir"]).into()]) {
            browser.call("Extensions.loadUnpacked", json!({ "path": folder }));
        }
        browser
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // It has been asked to close, and needs a moment to write its profile.
        let asked = Instant::now();
        while matches!(self.child.try_wait(), Ok(None)) && asked.elapsed() < Duration::from_secs(30)
        {
            std::thread::sleep(Duration::from_millis(10));
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
