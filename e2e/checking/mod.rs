//! Written answers against their sources, and claims against their pages today.

mod again;
mod agents;
mod files;
mod library;
mod verdicts;

use serde_json::{Value, json};

use crate::support::*;

const FERRY: &str = "<title>Ferry</title><h1>The ferry</h1><p>Boats leave from the north pier every hour. \
    The crossing takes 40 minutes. Dogs are not allowed on the ferry.</p>\
    <table><tr><th>Ticket<th>Single<th>Return<tr><td>Adult<td>€10<td>€18<tr><td>Child<td>€7<td>€12</table>";
const ISLAND: &str = "<title>Island</title><h1>The island</h1><p>The lighthouse was built in 1871. \
    According to the harbour office, the east path is safe in dry weather.</p>";
const CROSSING: &str = "The crossing takes 40 minutes.";

/// A person, and a site with `/ferry` and `/island`.
struct Desk {
    user: User,
    site: Site,
}

impl Desk {
    fn new(user: User) -> Self {
        let site = Site::start();
        site.page("/ferry", FERRY);
        site.page("/island", ISLAND);
        Self { user, site }
    }

    /// `U/` stands for the site.
    fn written(&self, answer: &str) -> String {
        answer.replace("U/", &format!("{}/", self.site.origin))
    }

    fn run(&self, arguments: &[&str]) -> Ran {
        self.user.run(&[arguments, &["--strict-network", "--allow", &self.site.origin]].concat())
    }

    fn check(&self, answer: &str, flags: &[&str]) -> Ran {
        self.check_file("answer.md", self.written(answer).as_bytes(), flags)
    }

    fn check_file(&self, name: &str, content: &[u8], flags: &[&str]) -> Ran {
        std::fs::write(self.user.path(name), content).unwrap();
        self.run(&[&["check", name], flags].concat())
    }

    fn agent(&self) -> Agent {
        self.user.isolated_agent(&[&self.site.origin])
    }

    fn loads(&self, path: &str) -> usize {
        self.site.hits(&format!("GET {path}"))
    }
}

fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|entry| string(&entry[field])).collect()
}

fn verdicts(result: &Value) -> Vec<&str> {
    each(&result["statements"], "verdict")
}

/// The message of a statement's reason.
#[track_caller]
fn reason<'a>(statement: &'a Value, code: &str) -> &'a str {
    let found = statement["reasons"].as_array().unwrap().iter().find(|it| it["code"] == code);
    string(&found.unwrap_or_else(|| panic!("no {code} in {statement}"))["message"])
}
