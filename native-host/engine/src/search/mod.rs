//! Search over captures and claims: by their words, and where those run out, by meaning.
//!
//! The index has one row for each, so that ranking costs little. A row has a line for each of its
//! passages, and only the rows of one page of hits are read, to choose the best line.

mod meaning;

use std::cmp::Reverse;
use std::collections::HashSet;
use std::time::Duration;

use waybill_ledger::passages::passages;
use waybill_ledger::{Ledger, Match, Tx, terms};
use waybill_models::Settings;
use waybill_shared::id::RunId;
use waybill_shared::person::{FoundBy, Hit, HitClaim};
use waybill_shared::record::ClaimRecord;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::session::Workspace;
use waybill_shared::text::shorten;

pub use self::meaning::Meaning;
use crate::evidence::damaged;

const MAX_QUERY: usize = 500;
/// How long a search goes on embedding what is new.
const CATCHING_UP: Duration = Duration::from_secs(5);
/// A search that has found something by its words does not wait for a longer backlog than this.
const SHORT_BACKLOG: usize = 20;

#[derive(Default)]
pub struct Query<'a> {
    pub words: &'a str,
    /// None for all.
    pub workspace: Option<&'a Workspace>,
    pub skip: u32,
    /// Of captures and claims.
    pub limit: u32,
    pub run: Option<&'a RunId>,
    /// How many passages of each to give beside its best.
    pub more_passages: usize,
}

#[derive(Default)]
pub struct Found {
    pub hits: Vec<Hit>,
    /// How many captures and claims were searched by their words only, for want of time.
    pub unembedded: usize,
    /// Why nothing was searched by meaning, though the model is installed.
    pub trouble: Option<Refusal>,
}

/// Those that have all of the words, best first. Then, given `models`, those of like meaning.
pub fn find(ledger: &Ledger, query: &Query, models: Option<&Settings>) -> Result<Found, Refusal> {
    let Query { words, workspace, skip, limit, run, more_passages } = *query;
    if words.trim().is_empty() || words.len() > MAX_QUERY {
        let message = format!("a query has 1 to {MAX_QUERY} bytes");
        return Err(Refusal::new(Code::InvalidInput, message, "Give a few words."));
    }
    let Some(expression) = terms::expression(words) else { return Ok(Found::default()) };
    let hits = ledger.read(|tx| {
        let by_words = |found: Match| {
            let lines = best_lines(&tx.marked_body(&expression, found.entry)?)
                .into_iter()
                .take(more_passages.saturating_add(1));
            lines.map(|line| hit(tx, &found, line, FoundBy::Words)).collect()
        };
        tx.matches(&expression, workspace, run, skip, limit)?
            .into_iter()
            .map(by_words)
            .collect::<Result<Vec<Vec<_>>, Refusal>>()
    })?;
    let room = limit as usize - hits.len();
    let mut found = Found { hits: hits.into_iter().flatten().collect(), ..Found::default() };
    // Whoever quotes a phrase wants those very words.
    match models.filter(|_| room > 0 && !words.contains(terms::QUOTES)).map(Meaning::load) {
        Some(Ok(Some(meaning))) => {
            add_by_meaning(ledger, &meaning, query, &expression, room, &mut found)?
        }
        Some(Err(refusal)) => found.trouble = Some(refusal),
        _ => {}
    }
    Ok(found)
}

fn add_by_meaning(
    ledger: &Ledger,
    meaning: &Meaning,
    query: &Query,
    expression: &str,
    room: usize,
    found: &mut Found,
) -> Result<(), Refusal> {
    let backlog = meaning.backlog(ledger, query.workspace)?;
    // A later page must find the order that the first one did.
    let waits = query.skip == 0 && (found.hits.is_empty() || backlog.len() <= SHORT_BACKLOG);
    let limit = if waits { CATCHING_UP } else { Duration::ZERO };
    found.unembedded = meaning.catch_up(ledger, &backlog, limit)?;
    let vector = meaning.of_query(&terms::indexed(query.words))?;
    ledger.read(|tx| {
        let by_words = tx.matches(expression, query.workspace, query.run, 0, u32::MAX)?;
        let by_words: HashSet<_> = by_words.iter().map(|found| found.entry).collect();
        let near = meaning.near(tx, &vector, query.workspace, query.run)?;
        let others = near.iter().filter(|near| !by_words.contains(&near.entry));
        let others = others.skip((query.skip as usize).saturating_sub(by_words.len()));
        for near in others.take(room) {
            let entry = tx.entry(near.entry)?.ok_or_else(|| damaged("the search index"))?;
            found.hits.push(hit(tx, &entry, near.line, FoundBy::Meaning)?);
        }
        Ok(())
    })
}

fn hit(tx: &Tx, found: &Match, line: usize, by: FoundBy) -> Result<Hit, Refusal> {
    let broken = || damaged(format_args!("the index entry of {}", found.capture));
    let (capture, passage, claim) = match &found.claim {
        None => (found.capture.clone(), tx.passage(found, line)?.ok_or_else(broken)?, None),
        Some(id) => {
            let ClaimRecord { id, statement, evidence, .. } =
                tx.claim(id)?.ok_or_else(broken)?.claim;
            let mut parts = evidence.iter().flat_map(|quote| {
                quote.passages.iter().map(move |part| (&quote.capture, &part.text))
            });
            let (capture, part) = parts.nth(line).ok_or_else(broken)?;
            let part = if part.len() > 1000 { best_start(part) } else { part };
            let claim = HitClaim { id, statement: shorten(&statement, 500) };
            (capture.clone(), part.to_owned(), Some(claim))
        }
    };
    let row = tx.capture(&capture)?.ok_or_else(broken)?;
    Ok(Hit {
        passage,
        capture,
        run: row.run,
        workspace: found.workspace.clone(),
        captured_at: row.provenance.captured_at,
        url: row.provenance.url.map(|url| shorten(&url, 500)),
        title: shorten(&row.provenance.title, 200),
        source: row.provenance.source,
        derived: row.provenance.derived.map(|derived| derived.kind),
        by,
        claim,
    })
}

/// As much of a long quote as is itself a quote.
fn best_start(part: &str) -> &str {
    passages(part).into_iter().next().map_or(part, |range| &part[range])
}

/// The lines with a match, or else the first. Those with the most different ones lead, and a sentence
/// beats a heading that has as many.
fn best_lines(marked: &str) -> Vec<usize> {
    let score = |line: &str| {
        let matched = line.split(Match::START).skip(1).filter_map(|it| it.split(Match::END).next());
        // Forms of one word begin alike.
        let different = matched
            .map(|word| word.to_lowercase().chars().take(5).collect::<String>())
            .collect::<HashSet<_>>()
            .len();
        (different, line.len().min(80))
    };
    let lines = marked.split('\n').enumerate().filter(|(_, line)| line.contains(Match::START));
    let mut lines: Vec<_> = lines.collect();
    lines.sort_by_cached_key(|(_, line)| Reverse(score(line)));
    if lines.is_empty() { vec![0] } else { lines.into_iter().map(|(number, _)| number).collect() }
}

#[cfg(test)]
mod tests {
    #[test]
    fn two_forms_of_one_word_are_not_two_matches() {
        let body = "Pipes are a form of [connection], and all [connections] are files of a kind.\nOn [socket] [connections].";
        assert_eq!(super::best_lines(&body.replace('[', "\u{1}").replace(']', "\u{2}")), [1, 0]);
    }
}
