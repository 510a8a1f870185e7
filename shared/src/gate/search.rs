//! Looks for a folded quote in every reading of a page, and weighs its occurrences.

use std::ops::Range;

use memchr::memmem::Finder;

use super::fold::{Folded, ends_with_digit, starts_with_digit};
use super::index::Index;
use super::{Caution, Found, negation, token};
use crate::text::MarkKind;

/// Occurrences weighed for one spelling: of its first piece, and of all the later ones together.
/// It bounds the work on a page that repeats itself.
const MAX_OCCURRENCES: usize = 50_000;
/// The most that one ellipsis may leave out, in bytes.
const MAX_OMISSION: usize = 4000;

pub(super) enum Outcome {
    Found(Found),
    /// The quote occurs, but only cutting through a word or number.
    Split(Range<usize>),
    Absent,
}

impl Outcome {
    pub fn is_found(&self) -> bool {
        matches!(self, Self::Found(_))
    }

    /// Lower is better.
    fn rank(&self) -> usize {
        match self {
            Self::Found(found) => found.cautions.len(),
            Self::Split(_) => usize::MAX - 1,
            Self::Absent => usize::MAX,
        }
    }
}

/// Dots are first taken for the page's own, and only then for an omission.
pub(super) fn search(index: &Index, quote: &str) -> Outcome {
    let literal = search_pieces(index, &[quote]);
    let pieces = pieces(quote);
    if literal.is_found() || pieces == [quote] || pieces.is_empty() {
        return literal;
    }
    std::cmp::min_by_key(literal, search_pieces(index, &pieces), Outcome::rank)
}

/// What stands between the ellipses of a quote: `...`, `[...]` or `(...)`.
fn pieces(quote: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut rest = quote;
    while let Some((before, after)) = rest.split_once("...") {
        let after = after.trim_start_matches('.');
        let bracketed = [('[', ']'), ('(', ')')]
            .into_iter()
            .find_map(|(open, close)| before.strip_suffix(open).zip(after.strip_prefix(close)));
        let (before, after) = bracketed.unwrap_or((before, after));
        pieces.push(before.trim());
        rest = after;
    }
    pieces.push(rest.trim());
    pieces.retain(|piece| !piece.is_empty());
    pieces
}

fn search_pieces(index: &Index, pieces: &[&str]) -> Outcome {
    let later: Vec<_> = pieces[1..].iter().map(Finder::new).collect();
    let recased = with_first_letter_recased(pieces[0]);
    let unavoidable =
        usize::from(!later.is_empty()) + usize::from(index.is_all(MarkKind::Editable));
    let mut best = Outcome::Absent;
    for reading in index.readings() {
        for first in [Some(pieces[0]), recased.as_deref()].into_iter().flatten() {
            let (finder, mut left) = (Finder::new(first), MAX_OCCURRENCES);
            for hit in occurrences(&finder, reading, 0..reading.text.len()) {
                if first != pieces[0] && could_be_unit(&reading.text[..hit.start], first) {
                    continue;
                }
                // One occurrence that cuts a token is enough to explain a refusal.
                let is_split = splits(index, reading, &hit);
                if is_split && !matches!(best, Outcome::Absent) {
                    continue;
                }
                let weighed = weigh(index, reading, (hit, is_split), &later, &mut left);
                best = std::cmp::min_by_key(best, weighed, Outcome::rank);
                if best.rank() == unavoidable {
                    return best;
                }
            }
        }
    }
    best
}

/// Overlapping occurrences count, since the first of two may split a token and the second not.
fn occurrences<'a>(
    finder: &'a Finder,
    reading: &'a Folded,
    mut within: Range<usize>,
) -> impl Iterator<Item = Range<usize>> + 'a {
    let next = move || {
        let at = within.start + finder.find(reading.text.as_bytes().get(within.clone())?)?;
        within.start = at + 1;
        Some(at..at + finder.needle().len())
    };
    std::iter::from_fn(next).take(MAX_OCCURRENCES)
}

/// Whether an occurrence starts or ends inside a token.
fn splits(index: &Index, reading: &Folded, hit: &Range<usize>) -> bool {
    let source = reading.source_of(hit.clone());
    let cuts = |at| !index.is_note_edge(at) && token::is_inside_token(index.text(), at);
    // Folding drops the space in "left. 5%", which does not make that .5%.
    let fakes_fraction = reading.text[hit.clone()].strip_prefix('.').is_some_and(starts_with_digit)
        && index.text()[source.clone()].chars().nth(1).is_some_and(char::is_whitespace);
    fakes_fraction
        || reading.is_inside_character(hit.start)
        || reading.is_inside_character(hit.end)
        || cuts(source.start)
        || cuts(source.end)
}

/// Judges one occurrence of the first piece, finding the `later` pieces in the same block. Each
/// occurrence of those is taken from `left`.
fn weigh(
    index: &Index,
    reading: &Folded,
    (first, mut split): (Range<usize>, bool),
    later: &[Finder],
    left: &mut usize,
) -> Outcome {
    let mut end = first.end;
    let mut parts = vec![reading.source_of(first)];
    let block_end = reading.offset_of(index.block_at(parts[0].end).end);
    for finder in later {
        let within = end..block_end.min(end + MAX_OMISSION + finder.needle().len());
        let mut hits =
            occurrences(finder, reading, within).take(*left).inspect(|_| *left -= 1).peekable();
        let Some(any) = hits.peek().cloned() else { return Outcome::Absent };
        let whole = hits.find(|hit| !splits(index, reading, hit));
        split |= whole.is_none();
        let hit = whole.unwrap_or(any);
        end = hit.end;
        parts.push(reading.source_of(hit));
    }
    let span = parts[0].start..parts[parts.len() - 1].end;
    if split {
        Outcome::Split(span)
    } else {
        Outcome::Found(Found { cautions: cautions(index, &parts, &span), parts })
    }
}

fn cautions(index: &Index, parts: &[Range<usize>], span: &Range<usize>) -> Vec<Caution> {
    let text = index.text();
    let (first_block, last_block) = (index.block_at(span.start), index.block_at(span.end));
    let before = text.get(first_block.start..span.start).unwrap_or_default();
    let omitted = parts.windows(2).filter_map(|pair| text.get(pair[0].end..pair[1].start));
    let negation_cut =
        negation::is_cut(before, &text[span.clone()], &text[span.end..last_block.end])
            || omitted.into_iter().any(negation::is_within);
    let marked = |kind| parts.iter().any(|part| index.touches(kind, part));
    [
        (first_block.end < span.end, Caution::SpansBlocks),
        (parts.len() > 1, Caution::Elided),
        (negation_cut, Caution::NegationCut),
        (marked(MarkKind::Struck), Caution::StruckText),
        (marked(MarkKind::Editable), Caution::AgentSupplied),
        (marked(MarkKind::ThirdParty), Caution::ThirdPartyFrame),
    ]
    .into_iter()
    .filter_map(|(applies, caution)| applies.then_some(caution))
    .collect()
}

/// The quote with its first letter in the other case, unless that word has capitals of its own.
fn with_first_letter_recased(quote: &str) -> Option<String> {
    let (opening, words) = quote.split_at(quote.find(char::is_alphanumeric)?);
    let first = words.chars().next()?;
    let rest = &words[first.len_utf8()..];
    let other: String = if first.is_uppercase() {
        first.to_lowercase().collect()
    } else {
        first.to_uppercase().collect()
    };
    let has_capitals = rest.chars().take_while(|c| c.is_alphanumeric()).any(char::is_uppercase);
    (!has_capitals && !other.starts_with(first)).then(|| format!("{opening}{other}{rest}"))
}

/// After a number, the case of a short word is its meaning: 5 mg is not 5 Mg.
fn could_be_unit(before: &str, quote: &str) -> bool {
    const WORDS: [&str; 10] = ["an", "at", "by", "he", "in", "it", "of", "on", "to", "we"];
    let word = quote.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default().to_lowercase();
    ends_with_digit(before.trim_end())
        && word.chars().count() <= 2
        && !WORDS.contains(&word.as_str())
}
