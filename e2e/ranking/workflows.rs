//! The workflows of `tests/cases/workflows.json`, run as an agent would: all steps at once, and a
//! choice among the candidates wherever Waybill is unsure. The benchmark uses this too.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::*;

#[derive(Deserialize)]
pub struct Workflow {
    pub name: String,
    page: String,
    /// The request that the site must get in the end.
    ends: String,
    pub steps: Vec<Step>,
}

/// The action, the instruction, the name of the control that is meant, and the value.
#[derive(Deserialize)]
pub struct Step(String, String, String, #[serde(default)] Option<String>);

pub fn all() -> Vec<Workflow> {
    serde_json::from_str(include_str!("../../tests/cases/workflows.json")).unwrap()
}

/// Serves each page of `tests/cases/sites` under its file's name.
pub fn sites() -> Site {
    let site = Site::start();
    for file in std::fs::read_dir(repository("tests/cases/sites")).unwrap().flatten() {
        let page = Reply::new("text/html; charset=utf-8", std::fs::read(file.path()).unwrap());
        site.reply(&format!("/{}", file.file_name().display()), page);
    }
    site
}

impl Workflow {
    /// Returns how often the agent had to choose. Panics if a wrong control is used.
    pub fn run(&self, agent: &mut Agent, site: &Site) -> usize {
        let mut url = json!(format!("{}/{}.html", site.origin, self.page));
        let (mut rest, mut escalations) = (self.steps.as_slice(), 0);
        while !rest.is_empty() {
            let step = |Step(action, instruction, _, value): &Step| json!({ "action": action, "instruction": instruction, "value": value });
            let steps: Value = rest.iter().map(step).collect();
            let result = agent.call("steps", json!({ "url": url.take(), "steps": steps }));
            for (line, Step(.., meant, _)) in result["log"].as_array().unwrap().iter().zip(rest) {
                assert_eq!(line["untrusted"]["name"], **meant, "{}: {result}", self.name);
            }
            if result["status"] == "done" {
                break;
            }
            assert_eq!(result["status"], "clarification_needed", "{}: {result}", self.name);
            let at = usize::try_from(result["resume_at"].as_u64().unwrap()).unwrap();
            rest[at].choose(agent, &result);
            (rest, escalations) = (&rest[at + 1..], escalations + 1);
        }
        let ends = format!("GET {} ", self.ends);
        eventually(&ends, || site.requests().into_iter().find(|head| head.starts_with(&ends)));
        escalations
    }
}

impl Step {
    fn choose(&self, agent: &mut Agent, result: &Value) {
        let Self(_, instruction, meant, value) = self;
        let mut candidates = result["untrusted"]["candidates"].as_array().unwrap().iter();
        let chosen = candidates.find(|candidate| candidate["name"] == **meant);
        let chosen = chosen.unwrap_or_else(|| panic!("{instruction}: no {meant} in {result}"));
        match value.as_ref().filter(|_| chosen["role"] != "radio") {
            Some(value) => agent.call("fill", json!({ "ref": chosen["ref"], "value": value })),
            None => agent.call("click", json!({ "ref": chosen["ref"] })),
        };
    }
}
