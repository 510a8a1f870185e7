//! Plain Chromium, without Waybill: how a bundle's recipient opens its files.

use std::path::PathBuf;

use crate::support::*;

/// The browser that the tests run.
pub fn browser() -> PathBuf {
    let usual = ["chromium", "chromium-browser", "google-chrome"].map(Into::into);
    let mut names = std::env::var_os("WAYBILL_BROWSER").into_iter().chain(usual);
    names.find_map(|name| which::which(name).ok()).expect("no browser on PATH; set WAYBILL_BROWSER")
}

/// The DOM of `url` once it has loaded. Every request goes to `proxy`, and none further.
pub fn open_plainly(user: &User, url: &str, proxy: &Site) -> String {
    let mut command = user.program(browser());
    command.args(["--headless", "--no-first-run", "--disable-background-networking"]);
    command.args(["--disable-component-update", "--disable-sync", "--disable-quic"]);
    command.args(["--password-store=basic", "--use-mock-keychain", "--hide-scrollbars"]);
    command.args(["--window-size=1280,940", "--proxy-bypass-list=<-loopback>"]);
    command.arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    command.arg(format!("--proxy-server={}", proxy.origin));
    command.arg(format!("--user-data-dir={}", user.path("viewer").display()));
    command.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    Ran::from(command.args(["--dump-dom", url])).exits(0).out
}
