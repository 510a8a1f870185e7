//! A throw-away browser with Waybill's extension, behind the egress proxy.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::json;
use waybill_shared::net::{AllowList, Origin};
use waybill_shared::page::printable;
use waybill_shared::refusal::{Refusal, shorten};
use waybill_shared::wire::ToBrowser;

use super::devtools::DevTools;
use super::relay::{self, Rendezvous};
use super::scratch::{Scratch, detached};
use super::{Link, extension, find, unavailable};
use crate::egress::{Proxy, Rules};
use crate::sync::lock;

const START_LIMIT: Duration = Duration::from_secs(60);
const EXIT_LIMIT: Duration = Duration::from_secs(5);

const FLAGS: &[&str] = &[
    // Branded Chrome ignores --load-extension, but loads one over the DevTools pipe with this.
    "--enable-unsafe-extension-debugging",
    "--silent-debugger-extension-api",
    // Nothing may go around the proxy: not loopback, WebRTC, QUIC or the browser's own lookups.
    "--proxy-bypass-list=<-loopback>",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    // The URL asked for is the URL loaded, once, with all its frames.
    "--disable-features=HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,Translate,MediaRouter,OptimizationHints",
    "--disable-auto-reload",
    "--blink-settings=lazyLoadEnabled=false",
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-sync",
    "--disable-breakpad",
    // The user's keyring stays shut.
    "--password-store=basic",
    "--use-mock-keychain",
    "--mute-audio",
    "--window-size=1280,940",
];

#[derive(Clone)]
pub struct Options {
    pub headed: bool,
    pub rules: Rules,
}

/// Launched on first need, and again if it has died.
pub struct Isolated {
    options: Options,
    running: Mutex<Option<Running>>,
}

impl Isolated {
    pub fn new(options: Options) -> Self {
        Self { options, running: Mutex::default() }
    }

    /// Its proxy keeps to `allow` from now on.
    pub fn link(&self, allow: &AllowList) -> Result<Arc<Link>, Refusal> {
        let mut running = lock(&self.running);
        let alive = running.take().filter(|running| running.link.is_open());
        let browser = alive.map_or_else(|| launch(&self.options), Ok)?;
        browser.proxy.set_allowed(allow);
        Ok(Arc::clone(&running.insert(browser).link))
    }

    /// Whether nothing but `--allow` may name an origin.
    pub fn is_strict(&self) -> bool {
        self.options.rules.strict
    }

    /// Why the proxy did not connect to `origin`, if it did not.
    pub fn network_refusal(&self, origin: &Origin) -> Option<Refusal> {
        lock(&self.running).as_ref()?.proxy.refusal_for(origin)
    }

    pub fn stop(&self) {
        lock(&self.running).take();
    }
}

/// The fields are dropped in this order, so the folder goes after the browser.
struct Running {
    link: Arc<Link>,
    _process: Process,
    proxy: Proxy,
    _scratch: Scratch,
}

struct Process {
    child: Child,
    devtools: Option<DevTools>,
}

impl Drop for Process {
    fn drop(&mut self) {
        self.devtools.take();
        let started = Instant::now();
        while matches!(self.child.try_wait(), Ok(None)) && started.elapsed() < EXIT_LIMIT {
            std::thread::sleep(Duration::from_millis(5));
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn launch(options: &Options) -> Result<Running, Refusal> {
    let program = find::find()?;
    let unprepared = |error| {
        unavailable(
            format!("cannot prepare a browser: {error}"),
            "Check that TMPDIR is writable and has room.",
        )
    };
    let scratch = Scratch::create().map_err(unprepared)?;
    let proxy = Proxy::start(options.rules.clone()).map_err(unprepared)?;
    match start(&program, options, &scratch, &proxy) {
        Ok((process, link)) => Ok(Running { link, _process: process, proxy, _scratch: scratch }),
        Err(error) => {
            let log = fs::read_to_string(scratch.path.join("browser.log")).unwrap_or_default();
            let last_lines: Vec<_> = log.lines().rev().take(3).collect();
            let said: String = last_lines
                .iter()
                .rev()
                .map(|line| format!("\n  {}", shorten(&printable(line), 300)))
                .collect();
            let hint =
                "Update the browser, or set WAYBILL_BROWSER to another. --headed needs a display.";
            Err(unavailable(format!("{} did not start: {error}{said}", program.display()), hint))
        }
    }
}

fn start(
    program: &Path,
    options: &Options,
    scratch: &Scratch,
    proxy: &Proxy,
) -> io::Result<(Process, Arc<Link>)> {
    let (profile, unpacked) = (scratch.path.join("profile"), scratch.path.join("extension"));
    extension::unpack(&unpacked)?;
    extension::register_host(&profile, &std::env::current_exe()?)?;
    let rendezvous = Rendezvous::new()?;

    let mut user_data = OsString::from("--user-data-dir=");
    user_data.push(&profile);
    let mut command = Command::new(program);
    command.args(FLAGS).arg(user_data).arg(format!("--proxy-server=http://{}", proxy.address));
    command.args(
        (!options.headed).then_some(["--headless", "--hide-scrollbars"]).into_iter().flatten(),
    );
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
    command.env(relay::VARIABLE, rendezvous.ticket()?).env("CHROME_CONFIG_HOME", &scratch.path);
    command
        .stdin(scratch.lock_share()?)
        .stdout(Stdio::null())
        .stderr(File::create(scratch.path.join("browser.log"))?);
    let devtools = DevTools::attach(&mut command)?;
    let mut process =
        Process { child: detached(&mut command).arg("about:blank").spawn()?, devtools: None };
    drop(command);

    let devtools = process.devtools.insert(devtools);
    devtools.call("Browser.setDownloadBehavior", &json!({ "behavior": "deny" }), START_LIMIT)?;
    devtools.call(
        "Extensions.loadUnpacked",
        &json!({ "path": unpacked.to_string_lossy() }),
        START_LIMIT,
    )?;
    let stream = rendezvous.accept(START_LIMIT)?;
    let (link, _) = Link::open(stream.try_clone()?, stream)?;
    link.send(&ToBrowser::Isolated)?;
    Ok((process, link))
}
