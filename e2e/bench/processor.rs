//! The processor time of the queue, of a tab that no call is using, and of a worker without jobs. Only Linux tells.

use std::fs;
use std::iter::successors;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use serde_json::json;

use crate::corpus::Corpus;
use crate::driver::NOWHERE;
use crate::figures::median;
use crate::support::*;

/// How often the queue has each page.
const TIMES: usize = 3;
/// In seconds.
const WATCHED: u64 = 10;
const ANIMATIONS: [(&str, &str); 2] = [
    (
        "a style sheet",
        "<style>p { animation: turn 1s linear infinite } @keyframes turn { to { rotate: 1turn } }</style>",
    ),
    (
        "a script",
        "<script>(function turn(at) { words.style.rotate = `${at}deg`; requestAnimationFrame(turn) })(0)</script>",
    ),
];

pub fn run(corpus: &Corpus) {
    let urls: Vec<_> = (0..TIMES)
        .flat_map(|time| corpus.pages.iter().map(move |page| format!("{}?{time}", page.url)))
        .collect();
    let rounds = [(); 3].map(|()| {
        let user = User::new();
        fs::write(user.path("urls.txt"), urls.join("\n")).unwrap();
        user.run(&["queue", "add", "urls.txt"]).exits(0);
        let mut script = user.program("node");
        script.arg(repository("e2e/bench/save.mjs")).arg(chromium()).arg(NOWHERE).args(&urls);
        [busy_with(&mut user.command(&["queue", "run", "--delay", "0"])), busy_with(&mut script)]
    });
    let [ours, theirs] = [0, 1].map(|at| median(rounds.map(|round| round[at])));
    println!(
        "The queue, for {} pages: {ours:.1} s of processor time, {:.2} of a Playwright script's {theirs:.1} s",
        urls.len(),
        ours / theirs
    );

    for (means, html) in ANIMATIONS {
        let user = User::new();
        let mut agent = user.isolated_agent(&[&corpus.site.origin]);
        agent.call("open", json!({ "url": corpus.site.page("/turning", &format!("<p id=words>Turning</p>{html}")) }));
        let seconds = while_idle(|| seconds_of(agent.server.id()));
        println!("A tab animated by {means}: {:.1}% of a core", 100.0 * seconds / WATCHED as f64);
    }

    let user = User::new();
    let mut worker = user.command(&["queue", "run", "--watch"]).spawn().unwrap();
    println!("An idle worker wakes {} times in {WATCHED} s", while_idle(|| wakings(worker.id())));
    worker.kill().and_then(|()| worker.wait()).unwrap();
}

/// By how much a counter grows, once the start is well over.
fn while_idle(counter: impl Fn() -> f64) -> f64 {
    let [before, after] = [(); 2].map(|()| {
        sleep(Duration::from_secs(WATCHED));
        counter()
    });
    after - before
}

/// The seconds for which the whole machine was busy, since a browser's processes are nobody's children.
fn busy_with(command: &mut Command) -> f64 {
    let busy = || {
        let all = fs::read_to_string("/proc/stat").unwrap();
        all.split_whitespace()
            .skip(1)
            .take(3)
            .map(|ticks| ticks.parse::<f64>().unwrap())
            .sum::<f64>()
            / 100.0
    };
    let before = busy();
    Ran::from(command.stdin(Stdio::null())).exits(0);
    busy() - before
}

/// Of a process and all its descendants.
fn seconds_of(process: u32) -> f64 {
    let read = |entry: fs::DirEntry| {
        let status = fs::read_to_string(entry.path().join("stat")).ok()?;
        let fields = status.rsplit(')').next()?.split_whitespace();
        let fields: Vec<u32> = fields.map(|field| field.parse().unwrap_or(0)).collect();
        Some((entry.file_name().to_str()?.parse().ok()?, fields[1], fields[11..15].iter().sum()))
    };
    let all: Vec<(u32, u32, u32)> =
        fs::read_dir("/proc").unwrap().flatten().filter_map(read).collect();
    let parent =
        |child: &u32| all.iter().find(|(own, ..)| own == child).map(|(_, parent, _)| *parent);
    let family =
        all.iter().filter(|(own, ..)| successors(Some(*own), parent).any(|one| one == process));
    family.map(|(.., ticks)| f64::from(*ticks) / 100.0).sum()
}

fn wakings(process: u32) -> f64 {
    let count = |status: &String| {
        status
            .split_once("\nvoluntary_ctxt_switches:")?
            .1
            .split_whitespace()
            .next()?
            .parse::<f64>()
            .ok()
    };
    let threads = fs::read_dir(format!("/proc/{process}/task")).unwrap().flatten();
    threads
        .filter_map(|thread| count(&fs::read_to_string(thread.path().join("status")).ok()?))
        .sum()
}
