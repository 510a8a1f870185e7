//! Evidence that needs no browser: other ways to get bytes, lenses, time, and the scan for secrets.

mod api;
mod documents;
mod fetch;
mod lenses;
mod own_words;
mod secrets;
mod stand_ins;
mod time;

use serde_json::{Value, json};

use crate::sample::*;
use crate::support::*;

fn fetch(url: &str) -> Value {
    json!({ "url": url, "via": "fetch" })
}

/// The same site under a name, and so a registrable domain, of its own.
fn named(site: &Site, host: &str) -> String {
    site.origin.replace("127.0.0.1", &format!("{host}.localhost"))
}

/// Seals the agent's run as `full.zip`, checks it, and unpacks it as `bag`.
fn sealed<'a>(user: &'a User, agent: &mut Agent) -> Bag<'a> {
    let sealed = agent.call("seal", json!({}));
    std::fs::copy(string(&sealed["bundle"]["path"]), user.path("full.zip")).unwrap();
    unpacked(user, "full.zip")
}

fn unpacked<'a>(user: &'a User, zip: &str) -> Bag<'a> {
    verdict(user, zip, 0);
    shell(user, &format!("rm -rf bag && unzip -q {zip} && mv waybill-run_* bag")).exits(0);
    Bag(user)
}

fn has_header(request: &str, line: &str) -> bool {
    request.lines().any(|own| own.to_lowercase().starts_with(&line.to_lowercase()))
}
