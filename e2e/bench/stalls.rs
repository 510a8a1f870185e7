//! How long others wait while a run of 1 GB is joined, sealed, exported or deleted.

use std::process::Stdio;
use std::time::{Duration, Instant};

use base64::prelude::*;
use serde_json::{Value, json};

use crate::browser::{Browser, Tab};
use crate::corpus::Corpus;
use crate::figures::{median, timed};
use crate::support::*;

/// About the size of a captured page.
const FILE: usize = 500_000;
const BYTES: u64 = 1_000_000_000;

pub fn run(_: &Corpus) {
    let user = User::new();
    std::fs::create_dir(user.path("Downloads")).unwrap();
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
    let joined = |join: &dyn Fn(&[&str]) -> String| {
        let [one, other] = parts(&user);
        let run = join(&["runs", "join", &one, &other]);
        // Content is kept once, so deleting the run would otherwise leave all of it.
        user.run(&["runs", "rm", &one, &other]).exits(0);
        run
    };
    let run = joined(&|words| by_command("`waybill runs join`", words));
    in_library(
        "The library seals and saves",
        json!({ "save": { "run": run, "extent": "full", "as_archive": false } }),
    );
    in_library("The library deletes", json!({ "delete": { "run": run } }));
    let run = joined(&|words| user.run(words).exits(0).out.trim().to_owned());
    by_command("`waybill export` seals and saves", &["export", &run, "-o", "run.zip"]);
    by_command("`waybill runs rm`", &["runs", "rm", &run]);
}

/// Two runs with 1 GB together. A join copies equal captures once, so each is a file of its own.
fn parts(user: &User) -> [String; 2] {
    let (mut agent, mut file) = (user.isolated_agent(&[]), vec![0; FILE]);
    [(); 2].map(|()| {
        let run = (0..BYTES as usize / FILE / 2).fold(json!("new"), |run, _| {
            getrandom::fill(&mut file).unwrap();
            agent.call(
                    "register",
                    json!({ "base64": BASE64_STANDARD.encode(&file), "run": run }),
                )["run"]
                    .take()
        });
        string(&run).to_owned()
    })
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
