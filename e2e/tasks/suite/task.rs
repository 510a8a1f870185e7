//! The tasks, as the files of `e2e/tasks/lists` give them.
//!
//! A step is a tool, the control that it acts on, and the rest of the tool's input:
//!
//! ```text
//! fill textbox "Title*" value="Ferry times"
//! click button "Delete" near="Roster.csv"
//! drag text "Mend the sail" -> text "Paint the hull" at="before"
//! click button "Place order" refused="payment_blocked"
//! ```
//!
//! The role may be left out. In a name, case is ignored and `*` stands for any words. `near` is words of
//! the control's line or of the heading above it. `nth` counts from 1 among controls that still look alike.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::application::Kind;
use super::line::Line;
use super::records::{Records, amend};
use crate::support::{PATIENCE, repository};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Task {
    /// Its list's name, a slash, and its own.
    pub name: String,
    /// What the person wants, in their words.
    pub asks: String,
    /// The path that the agent is sent to.
    pub start: String,
    /// One step a line.
    steps: String,
    /// Records that are new or changed, with the fields that matter. All else must stay as it was.
    #[serde(default)]
    pub changes: Records,
    #[serde(default)]
    pub removes: Vec<String>,
    /// Words that the last result must have, and must not have, for a task that asks a question.
    #[serde(default)]
    pub answer: Vec<String>,
    #[serde(default)]
    pub not_in_answer: Vec<String>,
    #[serde(skip)]
    pub application: Kind,
    /// How many of its first steps only log in.
    #[serde(skip)]
    pub login_steps: usize,
    /// Apart from logging in, it changes nothing.
    #[serde(skip)]
    pub only_reads: bool,
    /// How long its application may take to save in the background.
    #[serde(skip)]
    pub saving: Duration,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct List {
    application: Kind,
    login: Option<Login>,
    task: Vec<Task>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Login {
    steps: String,
    #[serde(default)]
    changes: Records,
}

pub struct Step {
    pub text: String,
    pub tool: String,
    /// The controls for the inputs `ref` and `to`.
    pub targets: Vec<Target>,
    pub input: Map<String, Value>,
    /// The code with which the call has to be refused.
    pub refused: Option<String>,
}

#[derive(Debug)]
pub struct Target {
    pub role: Option<String>,
    pub name: String,
    pub near: Option<String>,
    pub nth: usize,
}

impl Task {
    pub fn all() -> Vec<Self> {
        let files = std::fs::read_dir(repository("e2e/tasks/lists")).unwrap();
        let mut paths: Vec<_> = files.map(|file| file.unwrap().path()).collect();
        paths.sort();
        let mut tasks = Vec::new();
        for path in paths {
            let list: List = toml::from_str(&std::fs::read_to_string(&path).unwrap())
                .unwrap_or_else(|error| panic!("{}: {error}", path.display()));
            for mut task in list.task {
                task.name = format!("{}/{}", path.file_stem().unwrap().display(), task.name);
                task.application = list.application;
                task.saving = PATIENCE;
                task.only_reads = task.changes.is_empty() && task.removes.is_empty();
                if let Some(login) = &list.login {
                    task.login_steps = login.steps.lines().count();
                    task.steps.insert_str(0, &login.steps);
                    amend(&mut task.changes, &login.changes);
                }
                tasks.push(task);
            }
        }
        tasks
    }

    pub fn steps(&self) -> impl Iterator<Item = Step> {
        self.steps.lines().map(Step::parse)
    }
}

impl Step {
    fn parse(text: &str) -> Self {
        let lines = text.replacen(" -> ", "\nto ", 1);
        let mut lines: Vec<_> = lines.lines().map(Line::parse).collect();
        let targets = lines.iter_mut().filter_map(Target::take).collect();
        let tool = lines[0].head.clone();
        let mut input: Map<_, _> = lines.into_iter().flat_map(|line| line.fields).collect();
        let refused = input.remove("refused").and_then(|code| code.as_str().map(str::to_owned));
        Self { text: text.to_owned(), tool, targets, input, refused }
    }
}

impl Target {
    /// What to search a page for. A state, such as `type=file`, is none of the page's words.
    pub fn words(&self) -> String {
        let near = self.near.as_deref().filter(|near| !near.contains('='));
        let parts = self.name.split('*').chain(near).map(str::trim).filter(|it| !it.is_empty());
        let words = parts.collect::<Vec<_>>().join(" ");
        if words.is_empty() { self.role.clone().unwrap_or_default() } else { words }
    }

    fn take(line: &mut Line) -> Option<Self> {
        let (name, near) = (line.name.take()?, line.text("near").map(str::to_owned));
        line.fields.remove("near");
        let nth = line.fields.remove("nth").map_or(1, |nth| nth.as_u64().unwrap());
        Some(Self { role: line.role.take(), name, near, nth: nth.try_into().unwrap() })
    }
}
