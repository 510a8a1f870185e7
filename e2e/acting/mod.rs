//! Acting on pages.

mod clicks;
mod consent;
mod dialogs;
mod downloads;
mod fields;
mod frames;
mod gestures;
mod logins;
mod outcomes;
mod payments;
mod personal;
mod reach;
mod site_tools;
mod snapshots;
mod stopping;
mod submissions;
mod widgets;
mod writes;

use serde_json::{Value, json};

use crate::support::*;
use crate::terminal;

/// What a page with this sends cannot be held, so the words on its controls ask the person.
const SOCKET: &str = "<script>new WebSocket(`ws://${location.host}/live`)</script>";

/// An agent in an isolated browser, at a page of a site of its own.
struct Visit {
    agent: Agent,
    site: Site,
    user: User,
}

impl Visit {
    fn start(access: &str, html: &str) -> Self {
        let (user, site) = (User::new(), Site::start());
        let mut visit = Self { agent: user.agent_that_may(access, &[&site.origin]), site, user };
        visit.open(html);
        visit
    }

    /// At one of `tests/cases/acting`.
    fn case(access: &str, case: &str) -> Self {
        let (user, site) = (User::new(), Site::start());
        site.folder("/", &repository("tests/cases/acting"));
        let mut visit = Self { agent: user.agent_that_may(access, &[&site.origin]), site, user };
        visit.open_case(case);
        visit
    }

    #[track_caller]
    fn open_case(&mut self, case: &str) {
        self.agent.call("open", json!({ "url": format!("{}/{case}", self.site.origin) }));
    }

    #[track_caller]
    fn open(&mut self, html: &str) {
        self.agent.call("open", json!({ "url": self.site.page("/", html) }));
    }
}

/// What an agent does by a control's name.
trait Hands {
    fn click(&mut self, name: &str) -> Result<Value, Value>;
    fn fill(&mut self, name: &str, value: &str) -> Result<Value, Value>;
    fn press(&mut self, name: &str, key: &str) -> Result<Value, Value>;
    /// The reference on the first line of a snapshot that has these words.
    fn line(&mut self, words: &str) -> String;
    /// The page's text.
    fn sees(&mut self) -> String;
}

impl Hands for Agent {
    #[track_caller]
    fn click(&mut self, name: &str) -> Result<Value, Value> {
        let control = self.control(name);
        self.try_call("click", control)
    }

    #[track_caller]
    fn fill(&mut self, name: &str, value: &str) -> Result<Value, Value> {
        let input = json!({ "ref": self.control(name)["ref"], "value": value });
        self.try_call("fill", input)
    }

    #[track_caller]
    fn press(&mut self, name: &str, key: &str) -> Result<Value, Value> {
        let input = json!({ "ref": self.control(name)["ref"], "key": key });
        self.try_call("press", input)
    }

    #[track_caller]
    fn line(&mut self, words: &str) -> String {
        let snapshot = self.snapshot(json!({}));
        let line = snapshot.lines().find(|line| line.contains(words));
        lines(line.unwrap_or_else(|| panic!("no {words} in:\n{snapshot}"))).remove(0).reference
    }

    #[track_caller]
    fn sees(&mut self) -> String {
        text(&self.call("capture", json!({ "parts": ["text"] }))).to_owned()
    }
}

/// What a field holds after a fill.
#[track_caller]
fn holds(outcome: Result<Value, Value>) -> String {
    string(&outcome.unwrap()["untrusted"]["value"]).to_owned()
}

#[track_caller]
fn appeared(result: &Value) -> &str {
    result["untrusted"]["appeared"].as_str().unwrap_or_else(|| panic!("nothing appeared: {result}"))
}

/// A snapshot without its references, which are random.
fn plain(snapshot: &str) -> String {
    let line = |line: &'_ str| {
        if line.starts_with('#') {
            line.to_owned()
        } else {
            line.split_once(' ').unwrap().1.to_owned()
        }
    };
    snapshot.lines().map(line).collect::<Vec<_>>().join("\n")
}
