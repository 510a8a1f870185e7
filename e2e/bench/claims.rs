//! What a run's 1,000th claim costs, over its 100th.

use std::time::Instant;

use serde_json::json;

use crate::corpus::Corpus;
use crate::support::*;

/// Claims timed on each side of the 100th and the 1,000th.
const SPREAD: usize = 50;

/// Two servers, each with its own ledger, take turns on the same quotes, so that load hits both alike.
pub fn run(corpus: &Corpus) {
    let page = corpus.pages.iter().max_by_key(|page| page.html.len()).unwrap();
    let users = [(User::new(), 100), (User::new(), 1000)];
    let mut runs = users.each_ref().map(|(user, claims)| {
        let mut agent = user.isolated_agent(&[&corpus.site.origin]);
        let capture = agent.call("capture", json!({ "url": page.url }));
        let lines = text(&capture).lines().filter(|line| (20..1000).contains(&line.len()));
        let quotes: Vec<_> = lines.map(str::to_owned).collect();
        for quote in quotes.iter().cycle().take(claims - SPREAD) {
            agent.cite(&capture, quote).unwrap();
        }
        (agent, capture, quotes, Vec::new())
    });
    for turn in 0..2 * SPREAD {
        for (agent, capture, quotes, times) in &mut runs {
            let started = Instant::now();
            agent.cite(capture, &quotes[turn % quotes.len()]).unwrap();
            times.push(started.elapsed());
        }
    }
    let [early, late] = runs.map(|(.., mut times)| *times.select_nth_unstable(SPREAD).1);
    println!(
        "On {}, the 1,000th claim costs {:.2} times the 100th ({late:.2?} and {early:.2?})",
        page.name,
        late.div_duration_f64(early)
    );
}
