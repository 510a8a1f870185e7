//! The person's part in a task: what they allow, and saying yes to whatever they are asked.

use serde_json::json;

use super::witness::{Phase, Witness};
use crate::browser::{Browser, Tab};
use crate::support::*;
use crate::terminal;

/// The password that both Django projects seed.
const PASSWORD: &str = "slack-water-0417";

#[derive(Clone, Copy, PartialEq)]
pub enum Setting {
    /// In an isolated browser, under `submit`.
    Unattended,
    /// In the person's own browser, under `act`, with each request approved in the popup.
    Attended,
}

pub struct Person<'a> {
    pub witness: Witness,
    user: &'a User,
    popup: Option<(Tab, Browser)>,
}

impl<'a> Person<'a> {
    /// They keep the password as a secret, attach a picture, and start an agent.
    pub fn prepare(user: &'a User, origin: &str, setting: Setting) -> (Self, Agent) {
        let witness = Witness::before(origin);
        let origin = &witness.origin;
        std::fs::write(user.path("password"), PASSWORD).unwrap();
        let mut add = user.command(&["secret", "add", "password", "--origin", origin]);
        Ran::from(add.stdin(std::fs::File::open(user.path("password")).unwrap())).exits(0);
        std::fs::copy(repository("extension/static/icon-128.png"), user.path("logo.png")).unwrap();
        let mut server = user.command(&["mcp", "--access", "submit", "--attach", "logo.png"]);
        let popup = if setting == Setting::Attended {
            user.run(&["allow", origin, "--access", "act"]).exits(0);
            let browser = Browser::start(user);
            Some((browser.own("popup.html"), browser))
        } else {
            server.args(["--isolated", "--strict-network", "--allow", origin]);
            None
        };
        (Self { witness, user, popup }, Agent::start(&mut server))
    }

    /// Approves all that waits, and says how many requests that was.
    pub fn approve(&self, agent: &mut Agent, transcript: &mut dyn FnMut(&str)) -> usize {
        let mut approvals = 0;
        loop {
            let open = agent.call("status", json!({}))["pending_requests"].take();
            let Some(request) =
                open.as_array().unwrap().iter().find(|one| one["state"] == "pending")
            else {
                return approvals;
            };
            self.witness.enter(Phase::Approved);
            approvals += 1;
            let Some((popup, _)) = &self.popup else {
                terminal::answer(self.user, "y");
                continue;
            };
            let card = format!("#{}.pending", string(&request["request"]));
            popup.until(&format!("document.querySelector('{card}')"));
            transcript(string(&popup.eval(&format!("document.querySelector('{card}').innerText"))));
            popup.click_in(&card, "Approve").until(&format!("!document.querySelector('{card}')"));
        }
    }
}
