//! How often `find` is right, and how often it knows that it is not.

use serde::Deserialize;
use serde_json::json;

use crate::corpus::Corpus;
use crate::support::*;
use crate::{apps, workflows};

pub const NEWS: &str = include_str!("../../tests/cases/grounding.jsonl");
const SETS: [(&str, &str); 5] = [
    ("news pages, fitted", NEWS),
    ("forms, fitted", include_str!("../../tests/cases/grounding-forms.jsonl")),
    ("applications, fitted", include_str!("../../tests/cases/grounding-apps.jsonl")),
    ("pages, held out", include_str!("../../tests/cases/grounding-held-out.jsonl")),
    ("applications, held out", include_str!("../../tests/cases/grounding-apps-held-out.jsonl")),
];

#[derive(Deserialize)]
pub struct Case {
    pub page: String,
    kind: String,
    lang: String,
    pub action: String,
    pub instruction: String,
    /// The right names. With none, nothing on the page fits.
    accept: Vec<String>,
    /// Which of the controls of that name, counting from 0.
    twin: Option<usize>,
    /// Words beside the right control, if it has no name.
    near: Option<String>,
}

/// What became of a case's first candidate.
struct Outcome {
    is_present: bool,
    is_right: bool,
    /// The instruction is a paraphrase, and not in English.
    is_foreign: bool,
    /// Nothing if it is tied with a twin, since no threshold acts on that.
    confidence: f64,
}

pub fn run(corpus: &Corpus) {
    let (user, sites) = (User::new().with_models(), workflows::sites());
    let apps = apps::serve();
    let mut agent = user.isolated_agent(&[&corpus.site.origin, &sites.origin, &apps.origin]);
    let usual = agent.call("status", json!({}))["ranker"]["threshold"].as_f64().unwrap();
    // So that only twins are doubted, and one run serves every threshold.
    user.configure("[ranker]\nthreshold = 0.001");
    for (name, set) in SETS {
        let mut outcomes = Vec::new();
        for cases in parse(set).chunk_by(|one, other| one.page == other.page) {
            let page = &cases[0].page;
            let is_ours = repository(&format!("tests/cases/sites/{page}.html")).exists();
            let ours = is_ours.then(|| format!("{}/{page}.html", sites.origin));
            let app = page.contains('/').then(|| format!("{}/{page}.html", apps.origin));
            let Some(url) = ours.or(app).or_else(|| url_of(corpus, page)) else { continue };
            agent.call("open", json!({ "url": url }));
            outcomes.extend(cases.iter().map(|case| case.judge(&mut agent, usual)));
        }
        report(name, &outcomes, usual);
    }
}

pub fn parse(set: &str) -> Vec<Case> {
    set.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn url_of(corpus: &Corpus, name: &str) -> Option<String> {
    let page = corpus.pages.iter().find(|page| page.name == name);
    if page.is_none() {
        println!("The folder has no {name}.html, so its cases are left out.");
    }
    page.map(|page| page.url.clone())
}

impl Case {
    fn judge(&self, agent: &mut Agent, usual: f64) -> Outcome {
        let found =
            agent.call("find", json!({ "instruction": self.instruction, "action": self.action }));
        let first = &found["untrusted"]["candidates"][0];
        let is_the_twin = |twin: usize| {
            let all = lines(&agent.snapshot(json!({ "find": self.accept[0] })));
            let mut twins = all.into_iter().filter(|line| line.name == self.accept[0]);
            twins.nth(twin).is_some_and(|line| first["ref"] == line.reference)
        };
        let is_right = self.accept.iter().any(|name| first["name"] == *name)
            && self.near.as_ref().is_none_or(|near| first["near"].to_string().contains(near))
            && self.twin.is_none_or(is_the_twin);
        let confidence =
            first["confidence"].as_f64().filter(|_| found["status"] == "match").unwrap_or(0.0);
        if !is_right && confidence >= usual {
            println!("Wrong: {:?} took {} at {confidence}", self.instruction, first["name"]);
        }
        let is_foreign = self.kind == "paraphrase" && self.lang != "en";
        Outcome { is_present: !self.accept.is_empty(), is_right, is_foreign, confidence }
    }
}

fn report(name: &str, outcomes: &[Outcome], usual: f64) {
    let share = |among: &dyn Fn(&Outcome) -> bool, holds: &dyn Fn(&Outcome) -> bool| {
        let all = outcomes.iter().filter(|outcome| among(outcome));
        let (part, whole) = (all.clone().filter(|outcome| holds(outcome)).count(), all.count());
        format!("{:.1}% ({part}/{whole})", 100.0 * part as f64 / whole.max(1) as f64)
    };
    println!(
        "\n### {name}\n\nFirst choice right: {}\n",
        share(&|one| one.is_present, &|one| one.is_right)
    );
    let is_taken = |one: &Outcome| one.confidence >= usual;
    println!(
        "Paraphrases that are not in English: first choice right {}, precision {}, acts on {}\n",
        share(&|one| one.is_foreign, &|one| one.is_right),
        share(&|one| one.is_foreign && is_taken(one), &|one| one.is_right),
        share(&|one| one.is_foreign, &is_taken),
    );
    println!("| Threshold | Precision | Acts on present | Abstains on absent |\n|---|--:|--:|--:|");
    let mut thresholds: Vec<_> =
        (3..=9).map(|tenths| f64::from(tenths) / 10.0).chain([usual]).collect();
    thresholds.sort_by(f64::total_cmp);
    thresholds.dedup();
    for threshold in thresholds {
        let acts = |outcome: &Outcome| outcome.confidence >= threshold;
        println!(
            "| {threshold}{} | {} | {} | {} |",
            if threshold == usual { " (default)" } else { "" },
            share(&acts, &|one| one.is_right),
            share(&|one| one.is_present, &acts),
            share(&|one| !one.is_present, &|one| !acts(one)),
        );
    }
    println!();
}
