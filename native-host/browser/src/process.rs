//! A browser on a throw-away profile, with Waybill's extension loaded and this binary as its host.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use waybill_shared::refusal::Refusal;
use waybill_shared::text::{printable, shorten};

use super::devtools::DevTools;
use super::refusal::unavailable;
use super::scratch::{Scratch, detached};
use super::{extension, registration};

pub(super) const START_LIMIT: Duration = Duration::from_secs(60);
const EXIT_LIMIT: Duration = Duration::from_secs(5);
const LOG: &str = "browser.log";

const FLAGS: &[&str] = &[
    // Branded Chrome ignores --load-extension, but loads one over the DevTools pipe with this.
    "--enable-unsafe-extension-debugging",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-background-networking",
    "--disable-component-update",
    // It asks for components and for Google's accounts in spite of those. It never connects to port 1.
    "--component-updater=url-source=about:blank",
    "--gaia-url=https://accounts.invalid:1",
    "--disable-default-apps",
    "--disable-sync",
    "--disable-breakpad",
    // The user's keyring stays shut.
    "--password-store=basic",
    "--use-mock-keychain",
    "--mute-audio",
];

/// It ends when this is dropped, or when its owner is killed.
pub struct Process {
    child: Child,
    devtools: Option<DevTools>,
}

impl Process {
    /// `command` is the browser with the caller's own flags and page. It looks up no names itself.
    pub fn start(
        mut command: Command,
        scratch: &Scratch,
        built: extension::Extension,
    ) -> io::Result<Self> {
        let (profile, unpacked) = (scratch.path.join("profile"), scratch.path.join("extension"));
        built.unpack(&unpacked)?;
        registration::register(&mut command, &profile, &scratch.path)?;

        let mut user_data = OsString::from("--user-data-dir=");
        user_data.push(&profile);
        command.args(FLAGS).arg(user_data).env("CHROME_CONFIG_HOME", &scratch.path);
        command.env_remove("WAYBILL_TOKEN");
        #[cfg(unix)]
        {
            // Chromium refuses to run as root with its sandbox.
            command.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
            // It puts a socket under TMPDIR, and a socket's path must be short.
            command.env(
                "TMPDIR",
                if scratch.path.as_os_str().len() < 56 { &scratch.path } else { Path::new("/tmp") },
            );
        }
        command
            .stdin(scratch.lock_share()?)
            .stdout(Stdio::null())
            .stderr(File::create(scratch.path.join(LOG))?);
        let (devtools, far_ends) = DevTools::attach(&mut command)?;
        let mut process = Self { child: detached(&mut command).spawn()?, devtools: Some(devtools) };
        drop((command, far_ends));
        process.call("Extensions.loadUnpacked", &json!({ "path": unpacked.to_string_lossy() }))?;
        Ok(process)
    }

    pub fn call(&mut self, method: &str, parameters: &Value) -> io::Result<Value> {
        self.devtools.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.call(
            method,
            parameters,
            START_LIMIT,
        )
    }

    /// Opens a page in place of the blank one that it started with.
    pub fn show(&mut self, url: &str) -> io::Result<()> {
        let before = self.call("Target.getTargets", &json!({ "filter": [{ "type": "page" }] }))?;
        self.call("Target.createTarget", &json!({ "url": url }))?;
        for blank in before["targetInfos"].as_array().into_iter().flatten() {
            self.call("Target.closeTarget", &json!({ "targetId": blank["targetId"] }))?;
        }
        Ok(())
    }

    /// Waits until the person closes it.
    pub fn wait(mut self) {
        let _ = self.child.wait();
    }

    /// The refusal for a browser that did not start, with the last that it said.
    pub fn failure(program: &Path, scratch: &Scratch, error: &io::Error) -> Refusal {
        let log = fs::read_to_string(scratch.path.join(LOG)).unwrap_or_default();
        let last_lines: Vec<_> = log.lines().rev().take(3).collect();
        let said: String = last_lines
            .iter()
            .rev()
            .map(|line| format!("\n  {}", shorten(&printable(line), 300)))
            .collect();
        let hint =
            "Update the browser, or set WAYBILL_BROWSER to another. A window needs a display.";
        unavailable(format!("{} did not start: {error}{said}", program.display()), hint)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.devtools.take();
        let started = Instant::now();
        while matches!(self.child.try_wait(), Ok(None)) && started.elapsed() < EXIT_LIMIT {
            std::thread::sleep(Duration::from_millis(5));
        }
        // Its helpers can outlive it, and would make its folder again.
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.child),
            rustix::process::Signal::KILL,
        );
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
