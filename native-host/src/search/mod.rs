//! Keyword search over captures and claims.
//!
//! The index has one row for each, so that ranking costs little. A row has a line for each of its
//! passages, and only the rows of one page of hits are read, to choose the best line.

mod passages;
mod terms;

use std::cmp::Reverse;
use std::collections::HashSet;

use waybill_shared::person::{Hit, HitClaim};
use waybill_shared::record::ClaimRecord;
use waybill_shared::refusal::{Code, Refusal, shorten};
use waybill_shared::session::Workspace;

use self::passages::passages;
use crate::evidence::damaged;
use crate::ledger::{Entry, Match, Tx};

const MAX_QUERY: usize = 500;

/// The entry for a capture's visible text.
pub fn capture_entry(title: &str, text: &str) -> Entry {
    let passages = passages(text);
    let lines: Vec<_> = passages.iter().map(|range| terms::indexed(&text[range.clone()])).collect();
    let ranges = passages.into_iter().map(|range| (range.start, range.end)).collect();
    Entry { title: terms::indexed(title), body: lines.join("\n"), ranges }
}

/// A claim's statement is its title, and each part of each quote a line.
pub fn claim_entry(claim: &ClaimRecord) -> Entry {
    let parts = claim.evidence.iter().flat_map(|quote| &quote.passages);
    let lines: Vec<_> = parts.map(|part| terms::indexed(&part.text)).collect();
    Entry { title: terms::indexed(&claim.statement), body: lines.join("\n"), ranges: Vec::new() }
}

/// The captures and claims that have all of the words, best first, in one workspace or in all.
pub fn find(
    tx: &Tx,
    query: &str,
    workspace: Option<&Workspace>,
    skip: u32,
    limit: u32,
) -> Result<Vec<Hit>, Refusal> {
    if query.trim().is_empty() || query.len() > MAX_QUERY {
        let message = format!("a query has 1 to {MAX_QUERY} bytes");
        return Err(Refusal::new(Code::InvalidInput, message, "Give a few words."));
    }
    let Some(expression) = terms::expression(query) else { return Ok(Vec::new()) };
    let matches = tx.matches(&expression, workspace, skip, limit)?;
    matches.into_iter().map(|found| hit(tx, &expression, found)).collect()
}

fn hit(tx: &Tx, expression: &str, found: Match) -> Result<Hit, Refusal> {
    let line = best_line(&tx.marked_body(expression, found.entry)?);
    let broken = || damaged(format_args!("the index entry of {}", found.capture));
    let (capture, passage, claim) = match &found.claim {
        None => (found.capture.clone(), tx.passage(&found, line)?.ok_or_else(broken)?, None),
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
        workspace: found.workspace,
        captured_at: row.provenance.captured_at,
        url: row.provenance.url.map(|url| shorten(&url, 500)),
        title: shorten(&row.provenance.title, 200),
        claim,
    })
}

/// As much of a long quote as is itself a quote.
fn best_start(part: &str) -> &str {
    passages(part).into_iter().next().map_or(part, |range| &part[range])
}

/// The first line with the most different matches. A sentence beats a heading that has as many.
fn best_line(marked: &str) -> usize {
    let score = |line: &str| {
        let matched = line.split(Match::START).skip(1).filter_map(|it| it.split(Match::END).next());
        let different = matched.map(str::to_lowercase).collect::<HashSet<_>>().len();
        (different, line.len().min(80))
    };
    let lines = marked.split('\n').enumerate().filter(|(_, line)| line.contains(Match::START));
    lines
        .max_by_key(|(number, line)| (score(line), Reverse(*number)))
        .map_or(0, |(number, _)| number)
}
