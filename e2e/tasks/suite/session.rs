//! An agent that knows of a page only what its results have shown, and what that has cost it.

use serde_json::{Value, json};

use super::line::Line;
use super::person::Person;
use super::task::{Step, Target};
use super::witness::Phase;
use crate::support::*;

pub struct Session<'a> {
    agent: Agent,
    person: &'a Person<'a>,
    /// The controls that each result has listed since the page loaded, oldest first.
    seen: Vec<Vec<Control>>,
    /// A result has listed what this page has in view.
    has_looked: bool,
    transcript: &'a mut dyn FnMut(&str),
    pub cost: Cost,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    pub calls: usize,
    /// Of results and refusals, as JSON.
    pub bytes: usize,
    /// Apart from the one to log in.
    pub approvals: usize,
}

struct Control {
    line: Line,
    /// Its whole line, and the heading above it.
    words: String,
}

impl<'a> Session<'a> {
    pub fn new(agent: Agent, person: &'a Person<'a>, transcript: &'a mut dyn FnMut(&str)) -> Self {
        Self {
            agent,
            person,
            seen: Vec::new(),
            has_looked: false,
            transcript,
            cost: Cost::default(),
        }
    }

    /// The step's result, or why it had none.
    pub fn take(&mut self, step: &Step) -> Result<Value, String> {
        (self.transcript)(&format!("\n* {}", step.text));
        let is_from_memory = step.targets.iter().any(|target| self.recall(target).is_some());
        let mut outcome = self.act(step)?;
        // A page may draw a control anew after it was listed. The refusal says to look again.
        if is_from_memory && has_code(&outcome, "stale_ref") {
            self.seen.clear();
            outcome = self.act(step)?;
        }
        match (outcome, &step.refused) {
            (Ok(result), None) => Ok(result),
            (Ok(result), Some(code)) => Err(format!("not refused as {code}: {result}")),
            (Err(refusal), Some(code)) if refusal["code"] == **code => Ok(refusal),
            (Err(refusal), _) => Err(refusal.to_string()),
        }
    }

    pub fn call(&mut self, tool: &str, input: &Value) -> Result<Value, Value> {
        let outcome = self.agent.try_call(tool, input.clone());
        let (Ok(reply) | Err(reply)) = &outcome;
        let text = reply.to_string();
        self.cost.calls += 1;
        self.cost.bytes += text.len();
        let shown = text.replace("\\n", "\n    ").replace("\\\"", "\"");
        (self.transcript)(&format!("> {tool} {input}\n< {shown}"));
        if let Ok(result) = &outcome {
            self.notice(result);
        }
        outcome
    }

    fn act(&mut self, step: &Step) -> Result<Result<Value, Value>, String> {
        let mut input = Value::Object(step.input.clone());
        for (field, target) in ["ref", "to"].into_iter().zip(&step.targets) {
            input[field] = self.reference(target)?.into();
        }
        self.let_approve();
        if !["wait", "read", "capture", "snapshot", "scroll"].contains(&&*step.tool) {
            self.person.witness.enter(Phase::Touched);
        }
        let mut outcome = self.call(&step.tool, &input);
        while outcome.as_ref().is_err_and(|refusal| refusal["request"].is_string())
            && self.let_approve()
        {
            outcome = self.call(&step.tool, &input);
        }
        Ok(outcome)
    }

    /// Says whether the person had anything to approve.
    pub fn let_approve(&mut self) -> bool {
        let approvals = self.person.approve(&mut self.agent, self.transcript);
        self.cost.approvals += approvals;
        approvals > 0
    }

    /// From memory; else from a first look at the page; else from a search of all of it.
    fn reference(&mut self, target: &Target) -> Result<String, String> {
        let first = (!self.has_looked).then(|| json!({}));
        let mut looks = first.into_iter().chain([json!({ "find": target.words() })]);
        loop {
            if let Some(reference) = self.recall(target) {
                return Ok(reference);
            }
            let look = looks.next().ok_or("no result lists this control")?;
            self.call("snapshot", &look).map_err(|refusal| refusal.to_string())?;
            self.has_looked = true;
        }
    }

    fn recall(&self, target: &Target) -> Option<String> {
        self.seen.iter().rev().find_map(|listed| {
            let mut alike = listed.iter().filter(|control| control.is(target));
            Some(alike.nth(target.nth - 1)?.line.head.clone())
        })
    }

    fn notice(&mut self, result: &Value) {
        if result["navigated"] == true || !result["new_tab"].is_null() {
            self.seen.clear();
            self.has_looked = result["untrusted"]["appeared"].is_string();
        }
        let lists = ["elements", "appeared"].map(|field| result["untrusted"][field].as_str());
        self.seen.extend(lists.into_iter().flatten().map(controls));
    }
}

impl Control {
    fn is(&self, target: &Target) -> bool {
        let name = self.line.name.as_deref().unwrap_or_default();
        (target.role.is_none() || target.role == self.line.role)
            && fits(&target.name.to_lowercase(), &name.to_lowercase())
            && target.near.as_ref().is_none_or(|near| self.words.contains(near))
    }
}

fn controls(listing: &str) -> Vec<Control> {
    let (mut controls, mut heading) = (Vec::new(), "");
    for line in listing.lines() {
        if line.starts_with('#') {
            heading = line;
        } else {
            controls.push(Control { line: Line::parse(line), words: format!("{heading} {line}") });
        }
    }
    controls
}

fn fits(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
    name.strip_prefix(start).is_some_and(|name| {
        (0..=name.len()).filter_map(|at| name.get(at..)).any(|end| fits(rest, end))
    })
}

fn has_code(outcome: &Result<Value, Value>, code: &str) -> bool {
    outcome.as_ref().is_err_and(|refusal| refusal["code"] == code)
}
