//! Which of the occurrences of a quote is meant.

use std::ops::Range;

use super::fold::fold_plain;
use super::index::{Index, lower};
use super::letters::{is_unspaced, is_word};
use super::search::{Parts, span};
use super::words::{distance, nearest};
use crate::record::{ChosenBy, ends_sentence};
use crate::text::{Headings, lists};

/// Words that tell no place from another.
const IDLE: &str = "a an and are as at be been by for from had has have in is it its of on or s \
    that the their there this to was were which with row column cell heading section table paragraph";
const MAX_WORDS: usize = 40;
/// Letters that two forms of a word have in common, like "child" and "children".
const STEM: usize = 5;
/// How far away a neighbour may be, and a table's caption, in bytes.
const REACH: usize = 1000;
const CAPTION_REACH: usize = 300;

/// What tells the occurrence that is meant.
#[derive(Clone, Copy, Default)]
pub struct Meant<'a> {
    /// The quote is what the person has selected: at `at`, or else when the page was captured.
    pub is_selected: bool,
    /// Where it starts, if that is known.
    pub at: Option<usize>,
    pub near: Option<&'a str>,
    pub statement: &'a str,
}

/// Keeps the occurrences that fit best, and says what left only one. None fits if `near` is by none.
pub(super) fn narrow(
    index: &Index,
    quote: &str,
    meant: Meant,
    found: &mut Vec<&Parts>,
) -> Option<ChosenBy> {
    let mut by = None;
    let mut keep_best =
        |found: &mut Vec<&Parts>, what, score: &dyn Fn(&Range<usize>) -> Option<i64>| {
            let scores: Vec<_> = found.iter().map(|parts| score(&span(parts))).collect();
            let (best, mut scores) = (scores.iter().max().copied().flatten(), scores.iter());
            found.retain(|_| best.is_some() && scores.next() == Some(&best));
            by = by.or((found.len() == 1).then_some(what));
        };
    if let Some(at) = meant.at.or(index.outline().selected.filter(|_| meant.is_selected)) {
        let what = if meant.is_selected { ChosenBy::Selection } else { ChosenBy::Statement };
        keep_best(found, what, &|span| Some(-(distance(span, &(at..at)) as i64)));
    }
    if let Some(near) = meant.near {
        let clues = Clue::all(index, near, |_| true);
        // Headings may differ only in the order of their words, or by one that is idle elsewhere.
        let words = spaced(near);
        let mut naming = found.clone();
        naming.retain(|parts| is_named(index, parts, &words));
        if !naming.is_empty() {
            *found = naming;
        }
        keep_best(found, ChosenBy::Near, &|span| {
            let surroundings = Surroundings::of(index, span);
            let scores = clues.iter().map(|clue| clue.score(&surroundings));
            scores.sum::<Option<i64>>().filter(|_| !clues.is_empty())
        });
    }
    if found.len() > 1 {
        let quoted = terms(quote);
        let clues = Clue::all(index, meant.statement, |term| !quoted.contains(term));
        keep_best(found, ChosenBy::Statement, &|span| {
            let surroundings = (!clues.is_empty()).then(|| Surroundings::of(index, span));
            Some(clues.iter().filter_map(|clue| clue.score(surroundings.as_ref()?)).sum())
        });
    }
    by
}

/// Whether `words` are just the nearest headings of the row and the column of `parts`.
fn is_named(index: &Index, parts: &Parts, words: &str) -> bool {
    let Some(Headings { row, column, .. }) = index.headings(parts) else { return false };
    let [row, column] = [row, column]
        .map(|own| own.last().map_or(String::new(), |own| spaced(&index.text()[own.clone()])));
    words.replacen(&row, " ", 1) == column
}

/// Whether `statement` names another row of the table that `parts` are in, and nothing of their own.
pub(super) fn names_other_row(index: &Index, parts: &[Range<usize>], statement: &str) -> bool {
    let (text, words) = (index.text(), spaced(statement));
    let Some(Headings { row, .. }) = index.headings(parts) else { return false };
    let Some(own) = row.last() else { return false };
    let clues = Clue::all(index, statement, |_| true);
    let places = || clues.iter().flat_map(|clue| [&clue.whole, &clue.stem]);
    let has_own = row.iter().any(|own| places().any(|all| nearest(all, own, own).is_some()));
    let line = spaced(&text[index.paragraph_around(span(parts), REACH)]);
    let is_named = |other: &str| {
        let is_name = other.chars().filter(|c| c.is_alphabetic()).count() > 2;
        is_name && words.contains(other) && !line.contains(other)
    };
    !has_own && index.cells.in_column_of(own).any(|other| is_named(&spaced(&text[other])))
}

/// Its words, folded, with a space on each side of each.
fn spaced(text: &str) -> String {
    let text = lower(&fold_plain(text));
    let words = text.split(|c| !is_word(c)).filter(|word| !word.is_empty());
    words.fold(" ".to_owned(), |all, word| all + word + " ")
}

/// Where a word stands, and where another form of it may.
struct Clue {
    whole: Vec<Range<usize>>,
    stem: Vec<Range<usize>>,
}

impl Clue {
    /// For the words of `text` that the page has.
    fn all(index: &Index, text: &str, is_wanted: impl Fn(&String) -> bool) -> Vec<Self> {
        let (mut terms, is_idle) = (terms(text), |term: &String| lists(IDLE, term));
        // A row may be called "A".
        let is_all_idle = terms.iter().all(is_idle);
        terms.retain(|term| is_wanted(term) && (is_all_idle || !is_idle(term)));
        let clues = terms.iter().take(MAX_WORDS).map(|term| Self::of(index, term));
        clues.filter(|clue| !clue.whole.is_empty() || !clue.stem.is_empty()).collect()
    }

    fn of(index: &Index, term: &str) -> Self {
        let starts = |before: &str| !term.starts_with(is_word) || !before.ends_with(is_word);
        let ends = |after: &str| !term.ends_with(is_word) || !after.starts_with(is_word);
        let stem: String = term.strip_suffix('s').unwrap_or(term).chars().take(STEM).collect();
        let has_forms = stem.len() > 3 && !term.contains(char::is_numeric);
        Self {
            whole: index.places(term, |before, after| starts(before) && ends(after)),
            stem: if has_forms {
                index.places(&stem, |before, _| starts(before))
            } else {
                Vec::new()
            },
        }
    }

    /// Higher is nearer. None if it is not by this occurrence at all.
    fn score(&self, surroundings: &Surroundings) -> Option<i64> {
        let of = |places: &[Range<usize>]| {
            let scores = surroundings.zones.iter().filter_map(|(zone, worth, fades)| {
                let place = nearest(places, &surroundings.span, zone)
                    .or_else(|| nearest(places, zone, zone))?;
                let away = if *fades { distance(place, &surroundings.span) as i64 } else { 0 };
                Some(worth + 20_000 / (40 + away))
            });
            scores.max()
        };
        of(&self.whole).max(of(&self.stem).map(|score| score / 2))
    }
}

struct Surroundings {
    span: Range<usize>,
    /// Each with what a word there is worth, and whether that lessens with its distance.
    zones: Vec<(Range<usize>, i64, bool)>,
}

impl Surroundings {
    fn of(index: &Index, span: &Range<usize>) -> Self {
        let paragraph = index.paragraph_around(span.clone(), REACH);
        let clause = between(index, span, |text| ends_sentence(text) || text.ends_with([',', ';']));
        let sentence = between(index, span, ends_sentence);
        let mut zones = vec![(clause, 3500, true), (sentence, 3000, true), (paragraph, 2000, true)];
        let above = index.outline().headings_above(span.start).zip([1500, 900, 800, 700, 600, 500]);
        zones.extend(above.map(|(heading, worth)| (heading.range.clone(), worth, false)));
        // Another row of a table is no neighbour: it is just what must be told from this one.
        match index.cells.headings(index.text(), span) {
            Some(headings) => {
                let own = headings.row.into_iter().chain(headings.column);
                zones.extend(own.map(|heading| (heading, 3000, false)));
                zones.push((
                    headings.table.saturating_sub(CAPTION_REACH)..headings.table,
                    0,
                    false,
                ));
            }
            None => zones.extend([
                (span.start.saturating_sub(REACH)..span.start, 200, true),
                (span.end..span.end + REACH, 0, true),
            ]),
        }
        Self { span: span.clone(), zones }
    }
}

/// What is around `span` in its block, as far as the spaces before which the text `ends`.
fn between(index: &Index, span: &Range<usize>, ends: fn(&str) -> bool) -> Range<usize> {
    let text = index.text();
    let from = index.block_at(span.start).start.max(span.start.saturating_sub(REACH));
    let to = index.block_at(span.end).end.min(span.end + REACH);
    let is_end = |at: &usize| text.as_bytes()[*at] == b' ' && ends(&text[..*at]);
    (from..span.start).rfind(is_end).unwrap_or(from)..(span.end..to).find(is_end).unwrap_or(to)
}

/// Its different words, folded. A script without spaces gives pairs of characters.
fn terms(text: &str) -> Vec<String> {
    let text = lower(&fold_plain(text));
    let words = text.split(|c| !is_word(c)).filter(|word| !word.is_empty()).map(str::to_owned);
    let runs = text.split(|c| !is_unspaced(c)).map(|run| run.chars().collect::<Vec<_>>());
    let pairs = runs.flat_map(|run| {
        run.windows(run.len().clamp(1, 2)).map(String::from_iter).collect::<Vec<_>>()
    });
    let mut seen = std::collections::HashSet::new();
    words.chain(pairs).filter(|term| seen.insert(term.clone())).collect()
}
