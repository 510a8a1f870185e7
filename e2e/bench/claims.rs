//! What a claim costs beyond a disk sync, and a run's 10,000th over its 100th.

use std::io::Write;

use serde_json::json;

use crate::corpus::Corpus;
use crate::figures::{median, timed};
use crate::support::*;

/// Claims timed on each side of the 100th and the 10,000th.
const SPREAD: usize = 50;
const TEXT: usize = 1_000_000;

/// Two servers, each with its own ledger, take turns on the same quotes, so that load hits both alike.
pub fn run(corpus: &Corpus) {
    let texts =
        corpus.pages.iter().map(|page| page.shown().text.as_str()).collect::<Vec<_>>().join("\n");
    let text = texts.repeat(TEXT.div_ceil(texts.len()));
    let text = &text[..text.floor_char_boundary(TEXT)];
    let lines = text
        .lines()
        .filter(|line| (20..1000).contains(&line.len()) && line.contains(char::is_alphabetic));
    let lines: Vec<_> = lines.collect();
    let quote = |number: usize| lines[number * 7919 % lines.len()];
    let users = [(User::new(), 100), (User::new(), 10_000)];
    let mut runs = users.each_ref().map(|(user, claims)| {
        user.configure("[session]\ncalls = 100000");
        let mut agent = user.isolated_agent(&[]);
        let capture = agent.call("register", json!({ "text": text }));
        (0..claims - SPREAD).for_each(|number| drop(agent.cite(&capture, quote(number)).unwrap()));
        (agent, capture, Vec::new())
    });
    let (mut file, mut syncs) =
        (std::fs::File::create(users[0].0.path("sync")).unwrap(), Vec::new());
    for turn in 0..2 * SPREAD {
        for (agent, capture, times) in &mut runs {
            times.push(timed(|| agent.cite(capture, quote(turn)).unwrap()).1);
        }
        syncs.push(timed(|| file.write_all(&[0; 4096]).and_then(|()| file.sync_all()).unwrap()).1);
    }
    let ([early, late], sync) = (runs.map(|(.., times)| median(times)), median(syncs));
    println!("On 1 MB of text, a claim takes {early:.2} ms, and one sync {sync:.2} ms.");
    println!("The 10,000th costs {:.2} times the 100th.", late / early);
}
