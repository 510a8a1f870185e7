//! The browser is found, started, replaced when it dies, and leaves nothing behind.

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use crate::support::*;

#[test]
fn the_profile_is_gone_however_its_owner_ends() {
    let (user, site) = (User::new(), Site::start());
    let url = site.route("/", |head| {
        let words = if head.contains("seen=1") { "Welcome back." } else { "First visit." };
        Reply::html(words).with("Set-Cookie", "seen=1; Max-Age=9999")
    });
    let leftovers = || fs::read_dir(user.path("tmp")).unwrap().count();
    let visit = || {
        let mut agent = user.isolated_agent(&[&site.origin]);
        assert_eq!(text(&agent.call("capture", json!({ "url": url }))), "First visit.");
        assert_eq!(text(&agent.call("capture", json!({ "url": url }))), "Welcome back.");
        assert_eq!(leftovers(), 1);
        agent
    };
    drop(visit());
    assert_eq!(leftovers(), 0);

    let mut agent = visit();
    agent.server.kill().unwrap();
    eventually("the killed owner's profile is gone", || (leftovers() == 0).then_some(()));
}

#[test]
fn a_killed_browser_is_replaced_and_the_run_goes_on() {
    let (user, site) = (User::new(), Site::start());
    let line = format!("echo $$ > browser.pid; exec '{}' \"$@\"", chromium().display());
    let mut command =
        user.command(&["mcp", "--isolated", "--strict-network", "--allow", &site.origin]);
    let mut agent = Agent::start(command.env("WAYBILL_BROWSER", launcher(&user, &line)));
    let before = agent.call("capture", json!({ "url": site.page("/1", "<p>Before.") }));
    let tab = agent.call("status", json!({}))["tabs"][0]["tab"].take();

    // The browser is killed while it waits for this page.
    let pid = fs::read_to_string(user.path("browser.pid")).unwrap().trim().parse().unwrap();
    let fatal = site.route("/fatal", move |_| {
        let pid = rustix::process::Pid::from_raw(pid).unwrap();
        rustix::process::kill_process(pid, rustix::process::Signal::KILL).unwrap();
        Reply::html("")
    });
    agent.refused("capture", json!({ "url": fatal }), "browser_unavailable");

    let after = agent.call("capture", json!({ "url": site.page("/2", "<p>After.") }));
    assert_eq!((text(&after), &after["run"]), ("After.", &before["run"]));
    agent.refused("capture", json!({ "tab": tab }), "not_found");
    agent.cite(&before, "Before.").unwrap();
    drop(agent);
    assert_eq!(fs::read_dir(user.path("tmp")).unwrap().count(), 0);
}

#[test]
fn a_browser_that_cannot_work_is_explained() {
    let (user, site) = (User::new(), Site::start());
    let capture = |program: PathBuf| {
        let mut command =
            user.command(&["capture", &site.origin, "--strict-network", "-o", "a.zip"]);
        let ran = Ran::from(command.env("WAYBILL_BROWSER", program));
        assert!(ran.code != 0 && !user.path("a.zip").exists(), "{ran:?}");
        ran.says("WAYBILL_BROWSER")
    };
    let helper =
        "for _ in $(seq 3000); do mkdir -p \"$CHROME_CONFIG_HOME/profile\"; done 3<&- 4>&- &";
    capture(launcher(&user, helper)).says("did not start");
    capture(launcher(&user, "exit 1 # exec /snap/bin/chromium"))
        .says("is a Snap package")
        .says(".deb");
    capture(launcher(&user, "exit 1 # flatpak run org.chromium.Chromium"))
        .says("is a Flatpak package");
    capture(launcher(&user, "echo libnss3 is missing >&2"))
        .says("did not start")
        .says("libnss3 is missing");
    capture(user.path("absent")).says("not a program");
    assert_eq!(fs::read_dir(user.path("tmp")).unwrap().count(), 0);
}

#[test]
fn a_browser_that_looks_for_hosts_where_brave_does_finds_this_one() {
    let (user, site) = (User::new(), Site::start());
    let usual = "${XDG_CONFIG_HOME:-$HOME/.config}/BraveSoftware/Brave-Browser";
    // Of two such flags, the last counts.
    let line = format!("exec '{}' \"$@\" --user-data-dir=\"{usual}\"", chromium().display());
    fs::rename(launcher(&user, &line), user.path("brave-browser")).unwrap();
    let mut capture = user.command(&[
        "capture",
        &site.page("/", "<p>Seen."),
        "--strict-network",
        "-o",
        "page.zip",
    ]);
    Ran::from(capture.env("WAYBILL_BROWSER", user.path("brave-browser"))).exits(0);
    assert!(!user.path(".config/BraveSoftware").exists());
}
