//! Plain Chromium, without Waybill: how a bundle's recipient opens its files.

use crate::support::*;

/// The DOM of `url` once it has loaded. Every request goes to `proxy`, and none further.
pub fn open_plainly(user: &User, url: &str, proxy: &Site) -> String {
    let mut command = user.program(chromium());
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
