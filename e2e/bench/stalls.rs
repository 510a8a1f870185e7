//! How long others wait while a run of 1 GB is joined, sealed, exported or deleted.

use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::browser::{Browser, Tab};
use crate::corpus::Corpus;
use crate::figures::{median, timed};
use crate::support::*;

const BYTES: u64 = 1_000_000_000;

pub fn run(corpus: &Corpus) {
    let user = User::new();
    std::fs::create_dir(user.path("Downloads")).unwrap();
    let parts = parts(&user, corpus);
    let browser = Browser::start(&user);
    let (popup, library) = (browser.own("popup.html"), browser.own("library.html"));
    println!("Each cell has the median and the longest wait, in ms.\n");
    println!("| Meanwhile | Seconds | Rounds | Another session's call | Deny | Stop |");
    println!("|---|--:|--:|--:|--:|--:|");
    let in_library = |name, action: Value| {
        library.eval(&format!(
            "globalThis.done = null; void {}.then((it) => done = it)",
            sent(&action)
        ));
        report(name, &user, &popup, || !library.eval("done").is_null());
        assert!(string(&library.eval("done")).starts_with(r#"{"Ok""#));
    };
    let by_command = |name, words: &[&str]| {
        let mut child =
            user.command(words).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        report(name, &user, &popup, || child.try_wait().unwrap().is_some());
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success(), "{words:?}");
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    };
    let started = Instant::now();
    report("Nothing", &user, &popup, || started.elapsed().as_secs() >= 10);
    let join: Vec<_> =
        ["runs", "join"].into_iter().chain(parts.iter().map(String::as_str)).collect();
    let run = by_command("`waybill runs join`", &join);
    in_library(
        "The library seals and saves",
        json!({ "save": { "run": run, "disclosure": "full" } }),
    );
    in_library("The library deletes", json!({ "delete": { "run": run } }));
    let run = user.run(&join).exits(0).out.trim().to_owned();
    by_command("`waybill export` seals and saves", &["export", &run, "-o", "run.zip"]);
    by_command("`waybill runs rm`", &["runs", "rm", &run]);
}

/// Runs of the corpus's pages, as a browser captures them, that have 1 GB together.
fn parts(user: &User, corpus: &Corpus) -> Vec<String> {
    let mut agent = user.isolated_agent(&[&corpus.site.origin]);
    let mut runs = Vec::from([(); 2].map(|()| {
        let (run, mut bytes) =
            (agent.call("plan", json!({ "intent": "Every page" }))["run"].take(), 0);
        for page in &corpus.pages {
            let capture = agent.call("capture", json!({ "url": page.url }));
            let files = capture["artifacts"].as_array().unwrap().iter();
            bytes += files.map(|file| file["bytes"].as_u64().unwrap()).sum::<u64>();
        }
        (string(&run).to_owned(), bytes)
    }));
    while let total @ ..BYTES = runs.iter().map(|(_, bytes)| bytes).sum() {
        let (mut join, mut bytes) = (vec!["runs", "join"], 0);
        for (run, more) in &runs {
            if join.len() < 4 || total + bytes + more < BYTES / 20 * 21 {
                join.push(run);
                bytes += more;
            }
        }
        runs.push((user.run(&join).exits(0).out.trim().to_owned(), bytes));
    }
    println!("The run has {} MB.", runs.iter().map(|(_, bytes)| bytes).sum::<u64>() / 1_000_000);
    runs.into_iter().map(|(run, _)| run).collect()
}

/// Until the work `is_over`, new sessions ask for an origin, and the person denies it and stops them.
fn report(name: &str, user: &User, popup: &Tab, mut is_over: impl FnMut() -> bool) {
    let (started, mut rounds) = (Instant::now(), Vec::new());
    let act = |action| timed(|| assert_eq!(popup.eval(&sent(&action)), r#"{"Ok":null}"#)).1;
    while !is_over() {
        let mut agent = user.personal_agent(&[]);
        let (status, call) = timed(|| agent.call("status", json!({})));
        let open = json!({ "url": "https://refused.invalid" });
        let (refusal, ask) = timed(|| agent.refused("open", open, "origin_not_allowed"));
        // Its window has opened by the time that its buttons can be pressed.
        std::thread::sleep(Duration::from_millis(600));
        let deny = act(json!({ "deny": { "request": refusal["request"] } }));
        rounds.push([
            call.max(ask),
            deny,
            act(json!({ "stop": { "session": status["session"] } })),
        ]);
    }
    print!("| {name} | {:.0} | {} |", started.elapsed().as_secs_f64(), rounds.len());
    for waits in [0, 1, 2].map(|at| rounds.iter().map(move |round| round[at])) {
        print!(" {:.0}, {:.0} |", median(waits.clone()), waits.fold(0.0, f64::max));
    }
    println!();
}

/// The script with which a button of the extension's pages asks for an action.
fn sent(action: &Value) -> String {
    format!("askWorker({})", json!(json!({ "Act": action }).to_string()))
}
