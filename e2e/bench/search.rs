//! Keyword search over 10,000 captures.

use std::time::{Duration, Instant};

use serde_json::json;

use crate::corpus::Corpus;
use crate::support::*;

const CAPTURES: usize = 10_000;
/// The least text in each.
const BYTES: usize = 4000;
const QUERIES: usize = 200;

pub fn run(corpus: &Corpus) {
    let user = User::new();
    user.configure("[session]\ncalls = 100000");
    let mut agent = user.isolated_agent(&[&corpus.site.origin]);
    let mut lines = Vec::new();
    for page in &corpus.pages {
        let mut result = agent.call("capture", json!({ "url": page.url, "parts": ["text"] }));
        loop {
            lines.extend(text(&result).lines().filter(|line| line.len() > 40).map(str::to_owned));
            let Some(next) = result.get("next").cloned() else { break };
            result = agent.call("read", json!({ "cursor": next }));
        }
    }
    let mut bytes = 0;
    for number in 0..CAPTURES {
        let (mut text, mut line) = (String::new(), number * 7919);
        while text.len() < BYTES {
            text = text + &lines[line % lines.len()] + "\n";
            line += 1;
        }
        bytes += text.len();
        agent
            .call("register", json!({ "text": text, "run": (number % 100 == 0).then_some("new") }));
    }
    println!("{CAPTURES} captures with {} MB of text\n", bytes / 1_000_000);

    let mut time = |query: &str| {
        let started = Instant::now();
        let result = agent.call("search", json!({ "query": query }));
        (started.elapsed(), !result["untrusted"]["hits"][0].is_null())
    };
    // One to three words as they follow each other in the text, so common ones come as often as there.
    let query = |number: usize| {
        let words: Vec<_> = lines[number * 104_729 % lines.len()].split_whitespace().collect();
        let chosen = words[words.len() / 2..].iter().take(1 + number % 3);
        let start = |word: &&str| {
            word.chars().take(if word.is_ascii() { 40 } else { 12 }).collect::<String>()
        };
        chosen.map(start).collect::<Vec<_>>().join(" ")
    };
    let (mut times, found): (Vec<Duration>, Vec<bool>) =
        (0..QUERIES).map(|it| time(&query(it))).unzip();
    times.sort();
    let [median, slow, slowest] =
        [QUERIES / 2, QUERIES * 95 / 100, QUERIES - 1].map(|at| times[at]);
    let found = found.into_iter().filter(|found| *found).count();
    println!(
        "{QUERIES} queries, {found} with hits: median {median:.0?}, 95th percentile {slow:.0?}, slowest {slowest:.0?}"
    );
    println!("\"the\": {:.0?}", time("the").0);
}
