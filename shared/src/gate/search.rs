//! Looks for the occurrences of a quote in the readings of a page.

use std::collections::HashSet;
use std::ops::Range;

use memchr::memmem::Finder;

use super::fold::{Folded, ends_with_digit, fold_plain, shifts_conflict, starts_with_digit};
use super::index::Index;
use super::token;
use crate::text::MarkKind;

/// Occurrences looked at for one spelling: of its first piece, and of all the later ones together.
/// It bounds the work on a page that repeats itself.
const MAX_OCCURRENCES: usize = 200_000;
/// The most that one ellipsis may leave out, in bytes.
const MAX_OMISSION: usize = 4000;

/// One range of the text, or several if the quote marks omissions.
pub(super) type Parts = Vec<Range<usize>>;

#[derive(Default)]
pub(super) struct Occurrences {
    /// Those in the quote's own case and in plainer readings come first.
    pub whole: Vec<Parts>,
    /// One that cuts through a word or a number.
    pub split: Option<Range<usize>>,
}

/// Dots are first taken for the page's own, and only then for an omission. No further reading is
/// tried once `suffices` says so.
pub(super) fn search(
    index: &Index,
    quote: &str,
    suffices: &dyn Fn(&[Parts]) -> bool,
) -> Occurrences {
    let folded = fold_plain(quote);
    let (literal, pieces) = (search_pieces(index, quote, &[&folded], suffices), pieces(&folded));
    if !literal.whole.is_empty() || pieces == [&folded] || pieces.is_empty() {
        return literal;
    }
    let elided = search_pieces(index, quote, &pieces, suffices);
    Occurrences { split: literal.split.or(elided.split), ..elided }
}

/// Each occurrence in the first reading that has any, and whether it cuts a token.
pub(super) fn anywhere(index: &Index, quote: &str) -> Vec<(Parts, bool)> {
    let (folded, mut left) = (fold_plain(quote), MAX_OCCURRENCES);
    let needle = Needle::new(index, &folded);
    let mut all = index.readings().filter(|_| !folded.is_empty()).map(|reading| {
        let hits = needle.occurrences(reading, 0..reading.text.len()).take(MAX_OCCURRENCES);
        Vec::from_iter(hits.filter_map(|hit| {
            complete(index, reading, (hit.clone(), splits(index, reading, &hit)), &[], &mut left)
        }))
    });
    all.find(|found| !found.is_empty()).unwrap_or_default()
}

pub(super) fn span(parts: &[Range<usize>]) -> Range<usize> {
    parts[0].start..parts[parts.len() - 1].end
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

fn search_pieces(
    index: &Index,
    quote: &str,
    pieces: &[&str],
    suffices: &dyn Fn(&[Parts]) -> bool,
) -> Occurrences {
    let later: Vec<_> = pieces[1..].iter().map(|piece| Needle::new(index, piece)).collect();
    let recased = with_first_letter_recased(pieces[0]);
    let has_shifts = quote.contains('^') || !quote.is_ascii();
    let (mut found, mut known) = (Occurrences::default(), HashSet::new());
    for reading in index.readings() {
        for first in [Some(pieces[0]), recased.as_deref()].into_iter().flatten() {
            let (needle, mut left) = (Needle::new(index, first), MAX_OCCURRENCES);
            for hit in needle.occurrences(reading, 0..reading.text.len()) {
                if first != pieces[0] && could_be_unit(&reading.text[..hit.start], first) {
                    continue;
                }
                // One occurrence that cuts a token is enough to explain a refusal.
                let is_split = splits(index, reading, &hit);
                if is_split && (found.split.is_some() || !found.whole.is_empty()) {
                    continue;
                }
                match complete(index, reading, (hit, is_split), &later, &mut left) {
                    Some((parts, true)) => found.split = found.split.or(Some(span(&parts))),
                    Some((parts, false))
                        if !(has_shifts && shifts_conflict(quote, &index.text()[span(&parts)]))
                            && known.insert(parts[0].start) =>
                    {
                        found.whole.push(parts)
                    }
                    _ => {}
                }
            }
        }
        if suffices(&found.whole) {
            break;
        }
    }
    found
}

/// A folded piece of a quote. It may have a hyphen where the page broke a word at a line's end.
struct Needle<'a> {
    index: &'a Index,
    head: Finder<'a>,
    /// From the first hyphen that the page may lack.
    rest: &'a [u8],
}

impl<'a> Needle<'a> {
    fn new(index: &'a Index, piece: &'a str) -> Self {
        let has_joints = !index.marked(MarkKind::Hyphen).is_empty();
        let mut hyphens = piece.match_indices('-').map(|(at, _)| at);
        let first = hyphens.find(|at| has_joints && *at > 0).unwrap_or(piece.len());
        Self { index, head: Finder::new(&piece[..first]), rest: &piece.as_bytes()[first..] }
    }

    /// Overlapping occurrences count, since the first of two may split a token and the second not.
    fn occurrences(
        &self,
        reading: &Folded,
        mut within: Range<usize>,
    ) -> impl Iterator<Item = Range<usize>> {
        let (page, limit) = (reading.text.as_bytes(), within.end);
        let next = move || {
            let at = within.start + self.head.find(page.get(within.clone())?)?;
            within.start = at + 1;
            Some(at)
        };
        let is_joint = |at| reading.source_at(at).is_some_and(|at| self.index.is_joint(at));
        let step = move |at: usize, byte: &u8| match page[..limit].get(at) {
            Some(own) if own == byte => Some(at + 1),
            _ => (*byte == b'-' && is_joint(at)).then_some(at),
        };
        std::iter::from_fn(next).take(MAX_OCCURRENCES).filter_map(move |start| {
            Some(start..self.rest.iter().try_fold(start + self.head.needle().len(), step)?)
        })
    }
}

/// Whether an occurrence starts or ends inside a token.
fn splits(index: &Index, reading: &Folded, hit: &Range<usize>) -> bool {
    let source = reading.source_of(hit.clone());
    let cuts = |at| !index.is_optional_edge(at) && token::is_inside_token(index.text(), at);
    // Folding drops the space in "left. 5%", which does not make that .5%.
    let fakes_fraction = reading.text[hit.clone()].strip_prefix('.').is_some_and(starts_with_digit)
        && index.text()[source.clone()].chars().nth(1).is_some_and(char::is_whitespace);
    fakes_fraction
        || reading.is_inside_character(hit.start)
        || reading.is_inside_character(hit.end)
        || cuts(source.start)
        || cuts(source.end)
}

/// Finds the `later` pieces in the block of the first, and says whether any piece cuts a token.
/// Each occurrence of those is taken from `left`.
fn complete(
    index: &Index,
    reading: &Folded,
    (first, mut split): (Range<usize>, bool),
    later: &[Needle],
    left: &mut usize,
) -> Option<(Parts, bool)> {
    let mut end = first.end;
    let mut parts = vec![reading.source_of(first)];
    let block_end = reading.offset_of(index.block_at(parts[0].end).end);
    for needle in later {
        let length = needle.head.needle().len() + needle.rest.len();
        let within = end..block_end.min(end + MAX_OMISSION + length);
        let mut hits =
            needle.occurrences(reading, within).take(*left).inspect(|_| *left -= 1).peekable();
        let any = hits.peek().cloned()?;
        let whole = hits.find(|hit| !splits(index, reading, hit));
        split |= whole.is_none();
        let hit = whole.unwrap_or(any);
        end = hit.end;
        parts.push(reading.source_of(hit));
    }
    Some((parts, split))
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
