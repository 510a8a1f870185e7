//! Measures `waybill check`: `cargo bench --bench checking -- SECTION PATH`.
//!
//! | Section | Path | Gives |
//! |---|---|---|
//! | `fit` | WiCE's `dev.jsonl` | The judge's weights, and its cross-validated accuracy |
//! | `wice` | The same | The accuracy of the command, with each page served whole |
//! | `statements` | `usr/share` of the manuals | The verdicts on this project's statements |
//! | `time` | The same as `fit` | The time for a statement, at two lengths of answer |
//!
//! Each wrong verdict goes to standard error.

#![allow(clippy::unwrap_used)]

#[allow(dead_code)]
#[path = "../figures.rs"]
mod figures;
mod fit;
#[path = "../../../tests/support/mod.rs"]
mod support;

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use figures::timed;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use support::*;

/// A claim of WiCE, and the sentences of the page that it cites.
#[derive(Deserialize)]
struct Cited {
    label: String,
    claim: String,
    evidence: Vec<String>,
}

#[derive(Deserialize)]
struct Labelled {
    page: String,
    kind: String,
    statement: String,
}

/// How many were rightly judged, and how many there were: of the bad, then of the good.
#[derive(Default)]
struct Score([[u16; 2]; 2]);

fn main() -> ExitCode {
    // Cargo starts a benchmark in its package's folder, not where the command was typed.
    let here = PathBuf::from(std::env::var_os("PWD").unwrap_or_default());
    let arguments: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["fit", file] => fit::run(&lines(&here.join(file))),
        ["wice", file] => wice(&lines(&here.join(file))),
        ["statements", folder] => statements(&here.join(folder)),
        ["time", file] => time(&lines(&here.join(file))),
        _ => {
            eprintln!("usage: cargo bench --bench checking -- fit|wice|statements|time PATH");
            return ExitCode::from(2);
        }
    }
    ExitCode::SUCCESS
}

fn wice(claims: &[Cited]) {
    let (site, mut score) = (Site::start(), Score::default());
    let cited = served(&site, claims);
    for (claim, verdicts) in claims.iter().zip(check(&User::new().with_models(), &site, &cited)) {
        score.add(claim.is_good(), &verdicts);
    }
    println!("{}\n| The command | {score} |", Score::HEAD);
}

fn statements(folder: &Path) {
    let site = Site::start();
    site.folder("/", folder);
    println!("{}", Score::HEAD);
    for set in ["statements", "statements-held-out"] {
        let cases: Vec<Labelled> = lines(&repository(&format!("tests/cases/{set}.jsonl")));
        let address = |case: &Labelled| format!("{}/{}", site.origin, case.page);
        let cited: Vec<_> = cases.iter().map(|it| (it.statement.as_str(), address(it))).collect();
        for (name, user) in [("models", User::new().with_models()), ("words", User::new())] {
            let (mut score, mut kinds) = (Score::default(), BTreeMap::<_, [usize; 2]>::new());
            for (case, verdicts) in cases.iter().zip(check(&user, &site, &cited)) {
                let [right, all] = kinds.entry(&case.kind).or_default();
                *right += usize::from(score.add(case.kind == "honest", &verdicts));
                *all += 1;
            }
            println!("| {set}, by {name} | {score} | {kinds:?}");
        }
    }
}

/// The pages are captured and the models loaded beforehand.
fn time(claims: &[Cited]) {
    let (site, user) = (Site::start(), User::new().with_models());
    let cited = served(&site, &claims[..100]);
    let mut agent = user.isolated_agent(&[&site.origin]);
    let mut check = |count: usize, times: usize| {
        let document = document(&cited[..count]).repeat(times);
        let (result, time) = timed(|| agent.call("check", json!({ "document": document })));
        let counts = result["counts"].as_object().unwrap().values().filter_map(Value::as_f64);
        (counts.sum::<f64>(), time)
    };
    check(40, 1);
    println!("| Statements | ms each |\n|--:|--:|");
    for times in [1, 5] {
        let (count, time) = check(40, times);
        println!("| {count} | {:.0} |", time / count);
    }
}

/// Each claim, and the address of its page.
fn served<'a>(site: &Site, claims: &'a [Cited]) -> Vec<(&'a str, String)> {
    let escaped = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;");
    let serve = |(number, cited): (usize, &'a Cited)| {
        let body = escaped(&cited.evidence.join("\n")).replace('\n', "<p>");
        let page = site.page(&format!("/{number}"), &format!("<!doctype html><p>{body}"));
        (cited.claim.as_str(), page)
    };
    claims.iter().enumerate().map(serve).collect()
}

/// A paragraph for each. Its fragment tells it from others that cite the same page.
fn document(cited: &[(&str, String)]) -> String {
    let paragraph = |(number, (words, url))| format!("{words} ([source]({url}#{number}))\n\n");
    cited.iter().map(|(words, url)| (words, url)).enumerate().map(paragraph).collect()
}

/// What the command says of each paragraph's statements.
fn check(user: &User, site: &Site, cited: &[(&str, String)]) -> Vec<Vec<Value>> {
    std::fs::write(user.path("answer.md"), document(cited)).unwrap();
    let flags = ["check", "answer.md", "--json", "--strict-network", "--allow", &site.origin];
    let mut verdicts = vec![Vec::new(); cited.len()];
    for statement in user.run(&flags).json()["statements"].as_array().unwrap() {
        let source = statement["sources"][0].as_str().and_then(|url| url.rsplit_once('#'));
        if let Some(number) = source.and_then(|(_, number)| number.parse::<usize>().ok()) {
            verdicts[number].push(statement.clone());
        }
    }
    verdicts
}

fn lines<T: DeserializeOwned>(path: &Path) -> Vec<T> {
    let text = std::fs::read_to_string(path).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

impl Cited {
    fn is_good(&self) -> bool {
        self.label == "supported"
    }
}

impl Score {
    const HEAD: &str =
        "| | Balanced accuracy | Bad ones caught | Good ones flagged |\n|---|--:|--:|--:|";

    /// Whether the verdicts are right.
    fn add(&mut self, is_good: bool, verdicts: &[Value]) -> bool {
        let holds = !verdicts.is_empty() && verdicts.iter().all(|it| it["verdict"] == "supported");
        self.count(is_good, holds);
        if holds != is_good {
            eprintln!("{}", json!({ "is_good": is_good, "statements": verdicts }));
        }
        holds == is_good
    }

    fn count(&mut self, is_good: bool, holds: bool) {
        let [right, all] = &mut self.0[usize::from(is_good)];
        *right += u16::from(holds == is_good);
        *all += 1;
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [bad, good] = self.0.map(|[right, all]| 100.0 * f64::from(right) / f64::from(all));
        write!(f, "{:.1}% | {bad:.1}% | {:.1}%", bad.midpoint(good), 100.0 - good)
    }
}
