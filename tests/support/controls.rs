//! Snapshots, read as an agent reads them.

use serde_json::{Value, json};

use super::{Agent, Tools, User, string};

/// One line of a snapshot.
#[derive(Debug)]
pub struct Line {
    pub reference: String,
    pub role: String,
    pub name: String,
}

impl User {
    /// An agent with an isolated browser, which has `access` to these origins and reaches no others.
    pub fn agent_that_may(&self, access: &str, origins: &[&str]) -> Agent {
        let mut command =
            self.command(&["mcp", "--isolated", "--strict-network", "--access", access]);
        Agent::start(command.args(origins.iter().flat_map(|origin| ["--allow", origin])))
    }
}

impl Agent {
    /// Every page of a snapshot.
    #[track_caller]
    pub fn snapshot(&mut self, mut input: Value) -> String {
        let mut pages = Vec::new();
        loop {
            let page = self.call("snapshot", input);
            pages.push(string(&page["untrusted"]["elements"]).to_owned());
            match page.get("next") {
                Some(next) => input = json!({ "cursor": next }),
                None => return pages.join("\n"),
            }
        }
    }

    /// The input `{ref}` for the first control with exactly this name.
    #[track_caller]
    pub fn control(&mut self, name: &str) -> Value {
        let snapshot = self.snapshot(json!({ "find": name }));
        let line = lines(&snapshot).into_iter().find(|line| line.name == name);
        json!({ "ref": line.unwrap_or_else(|| panic!("no {name:?} in:\n{snapshot}")).reference })
    }
}

pub fn lines(snapshot: &str) -> Vec<Line> {
    let line = |line: &str| {
        let [reference, role, rest] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else {
            panic!("{line:?} is no control")
        };
        let name = serde_json::Deserializer::from_str(rest).into_iter().next().unwrap().unwrap();
        Line { reference: reference.to_owned(), role: role.to_owned(), name }
    };
    snapshot.lines().filter(|line| !line.starts_with('#')).map(line).collect()
}
