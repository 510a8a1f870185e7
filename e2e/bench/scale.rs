//! A page, a run and a ledger ten times the usual size, over the usual.

use serde_json::json;

use crate::corpus::{Corpus, Page};
use crate::figures::{cost, median, peak_memory, timed};
use crate::support::*;

/// The usual number of captures in a run, each with a claim, and of runs in a ledger.
const CAPTURES: usize = 20;
const RUNS: usize = 300;

/// Milliseconds, and the host's peak MB.
type Cost = [f64; 2];

pub fn run(corpus: &Corpus) {
    let mut pages: Vec<_> = corpus.pages.iter().collect();
    pages.sort_by_key(|page| page.html.len());
    let page = pages[pages.len() / 2];
    println!("The usual page is {}.\n", page.name);
    println!(
        "| Work | Usual, ms | Time, times | Usual, MB | Memory, times |\n|---|--:|--:|--:|--:|"
    );
    report(
        ["Capture a page", "List all its controls"],
        [1, 10].map(|times| of_page(corpus, page, times)),
    );
    report(
        ["Seal and export a run", "Verify its bundle"],
        [1, 10].map(|times| of_run(corpus, page, times)),
    );
    let names = ["Add to a ledger", "Search it", "List its runs", "Check its log"];
    report(names, [1, 10].map(|times| of_ledger(page, times)));
}

fn of_page(corpus: &Corpus, page: &Page, times: usize) -> [Cost; 2] {
    let url = corpus.serve_with(page, &String::from_utf8_lossy(&page.html).repeat(times - 1));
    let user = User::new();
    let mut agent = user.isolated_agent(&[&corpus.site.origin]);
    [("capture", json!({})), ("snapshot", json!({ "find": "e" }))].map(|(tool, input)| {
        let time = median([(); 5].map(|()| {
            agent.call("open", json!({ "url": url }));
            timed(|| agent.call(tool, input.clone())).1
        }));
        [time, peak_memory(agent.server.id()).unwrap()]
    })
}

fn of_run(corpus: &Corpus, page: &Page, times: usize) -> [Cost; 2] {
    let user = User::new();
    let (mut agent, mut run) = (user.isolated_agent(&[&corpus.site.origin]), json!(null));
    agent.call("open", json!({ "url": page.url }));
    for _ in 0..CAPTURES * times {
        let capture = agent.call("capture", json!({}));
        run = agent.cite(&capture, &page.shown().sentences[0]).unwrap()["run"].take();
    }
    drop(agent);
    [&["export", string(&run), "-o", "run.zip"][..], &["verify", "run.zip"]]
        .map(|words| cost(&mut user.command(words)))
}

fn of_ledger(page: &Page, times: usize) -> [Cost; 4] {
    let (user, shown) = (User::new(), page.shown());
    user.configure("[session]\ncalls = 100000");
    let mut agent = user.isolated_agent(&[]);
    let mut add = || {
        let capture = agent.call("register", json!({ "text": shown.text, "run": "new" }));
        agent.cite(&capture, &shown.sentences[0]).unwrap();
    };
    let adding: Vec<_> = (0..RUNS * times).map(|_| timed(&mut add).1).collect();
    let adding =
        [median(adding.into_iter().rev().take(100)), peak_memory(agent.server.id()).unwrap()];
    let search = ["search", shown.sentences[0].split(' ').next().unwrap()];
    let [search, runs, log] = [&search[..], &["runs"], &["log", "--check"]].map(|words| {
        let rounds = [(); 5].map(|()| cost(&mut user.command(words)));
        [0, 1].map(|at| median(rounds.map(|round| round[at])))
    });
    [adding, search, runs, log]
}

fn report<const N: usize>(names: [&str; N], [usual, large]: [[Cost; N]; 2]) {
    for (name, ([time, memory], large)) in names.into_iter().zip(usual.into_iter().zip(large)) {
        println!(
            "| {name} | {time:.0} | {:.1} | {memory:.0} | {:.1} |",
            large[0] / time,
            large[1] / memory
        );
    }
}
