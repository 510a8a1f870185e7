//! A throw-away browser with Waybill's extension, behind the egress proxy.

use std::io;
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, Mutex};

use serde_json::json;
use waybill_shared::net::{AllowList, Origin};
use waybill_shared::refusal::Refusal;
use waybill_shared::wire::ToBrowser;
use waybill_system::sync::lock;

use super::process::{Process, START_LIMIT};
use super::refusal::unavailable;
use super::relay::{self, Rendezvous};
use super::scratch::Scratch;
use super::{Link, find};
use crate::egress::{Proxy, Rules};

const FLAGS: &[&str] = &[
    "--window-size=1280,940",
    "--silent-debugger-extension-api",
    // A session's tabs are in the background, where a busy machine would starve their processes.
    "--disable-renderer-backgrounding",
    // For the tools that pages register themselves.
    "--enable-features=WebMCP",
    // Nothing may go around the proxy: not loopback, and not WebRTC.
    "--proxy-bypass-list=<-loopback>",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    // The URL asked for is the URL loaded, once, with all its frames. The browser's maker is asked nothing.
    "--disable-features=HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,Translate,MediaRouter,OptimizationHints,\
        NetworkTimeServiceQuerying,AutofillServerCommunication",
    "--disable-auto-reload",
    "--blink-settings=lazyLoadEnabled=false",
];

#[derive(Clone)]
pub struct Options {
    pub extension: crate::extension::Extension,
    pub headed: bool,
    pub rules: Rules,
}

/// Launched on first need, and again if it has died.
pub struct Isolated {
    pub(crate) options: Options,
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

    pub fn has_window(&self) -> bool {
        self.options.headed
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
    tracing::info!(program = %program.display(), options.headed, "launching a browser");
    match start(&program, options, &scratch, &proxy) {
        Ok((process, link)) => Ok(Running { link, _process: process, proxy, _scratch: scratch }),
        Err(error) => Err(Process::failure(&program, &scratch, &error)),
    }
}

fn start(
    program: &Path,
    options: &Options,
    scratch: &Scratch,
    proxy: &Proxy,
) -> io::Result<(Process, Arc<Link>)> {
    let rendezvous = Rendezvous::new()?;
    let mut command = Command::new(program);
    command.args(FLAGS).arg(format!("--proxy-server=http://{}", proxy.address));
    command.args(
        (!options.headed).then_some(["--headless", "--hide-scrollbars"]).into_iter().flatten(),
    );
    command.arg("about:blank").env(relay::VARIABLE, rendezvous.ticket()?);
    let mut process = Process::start(command, scratch, options.extension)?;
    process.call("Browser.setDownloadBehavior", &json!({ "behavior": "deny" }))?;
    let stream = rendezvous.accept(START_LIMIT)?;
    let (link, _) = Link::open(stream.try_clone()?, stream)?;
    link.send(&ToBrowser::Isolated)?;
    Ok((process, link))
}
