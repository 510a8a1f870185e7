//! The person's own browser, and the extension's pages in it.

mod access;
mod by_hand;
mod cancel;
mod clients;
mod desk;
mod export;
mod library;
mod mcp;
mod page_tools;
mod popup;
mod recovery;
mod requests;
mod standing;
mod workbench;

use serde_json::{Value, json};

use crate::browser::{Browser, Tab};
use crate::support::*;

const BALANCE: &str = "Your balance is 1,204.50 euros.";

/// A site with a statement at `/statement`, which only a browser that has been to `/login` sees.
fn bank() -> Site {
    let site = Site::start();
    site.reply(
        "/login",
        Reply::redirect("/statement").with("Set-Cookie", "member=1; HttpOnly; Max-Age=3600"),
    );
    site.route("/statement", |request| {
        Reply::html(&if request.contains("member=1") {
            format!("<title>Statement</title><h1>Statement</h1><p id=balance>{BALANCE}</p><p>Rent was paid on Friday.</p>")
        } else {
            "<title>Sign in</title><p>Please sign in.</p>".to_owned()
        })
    });
    site
}

/// The person signs in, and is left looking at their statement.
fn sign_in(browser: &Browser, bank: &Site) -> Tab {
    let tab = browser.open(&format!("{}/login", bank.origin));
    tab.shows(BALANCE);
    tab
}

/// The input that captures the statement.
fn statement(bank: &Site) -> Value {
    json!({ "url": format!("{}/statement", bank.origin) })
}

/// A browser that is signed in to the bank, which is on the standing list.
fn allowed_bank() -> (User, Site, Browser) {
    let (user, bank) = (User::new(), bank());
    user.run(&["allow", &bank.origin]).exits(0);
    let browser = Browser::start(&user);
    sign_in(&browser, &bank);
    (user, bank, browser)
}

/// Capture, claim and seal, as on every surface. Returns the run.
fn cite_balance(agent: &mut impl Tools, input: Value) -> Value {
    let capture = agent.call("capture", input);
    assert_eq!(agent.cite(&capture, BALANCE).unwrap()["warnings"], json!([]));
    let sealed = agent.call("seal", json!({}));
    assert_eq!(sealed, json!({ "run": capture["run"], "root": string(&sealed["root"]) }));
    sealed["run"].clone()
}

pub fn kill_host(user: &User) {
    let host = user.personal_host();
    rustix::process::kill_process(host, rustix::process::Signal::KILL).unwrap();
    eventually("it has gone", || rustix::process::test_kill_process(host).err());
}
