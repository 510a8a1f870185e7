//! The quote gate: finds a quote in a capture's text, forgiving typography and nothing else.

mod again;
mod caution;
mod choice;
mod figures;
mod fold;
mod index;
mod letters;
mod nearest;
mod negation;
mod reading;
mod search;
mod selection;
mod setting;
mod token;
mod words;

use std::ops::Range;

pub use self::again::{Change, Former, State};
pub use self::caution::Caution;
use self::caution::cautions;
pub use self::choice::Meant;
pub use self::figures::unsupported_figures;
pub use self::index::Index;
pub use self::letters::is_word;
pub use self::negation::is_within as has_negation;
use self::search::{Occurrences, Parts, search, span};
use crate::record::{ChosenBy, Occurrence};
use crate::refusal::{Code, Refusal};
use crate::text::MarkKind;

/// Longest quote, in bytes.
pub const MAX_QUOTE: usize = 8000;
/// Of occurrences that fit equally, only so many are searched for one without cautions.
const MAX_WEIGHED: usize = 20_000;

/// Where a quote stands in the text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Found {
    /// One range, or several when the quote marks omissions.
    pub parts: Vec<Range<usize>>,
    pub cautions: Vec<Caution>,
    /// Only if it stands in several places.
    pub occurrence: Option<Occurrence>,
}

impl Index {
    /// Finds `quote`. Of several occurrences, the first with the fewest cautions wins.
    pub fn find(&self, quote: &str) -> Result<Found, Refusal> {
        self.find_meant(quote, Meant::default())
    }

    /// Finds the occurrence of `quote` that is meant. Of those that fit equally, the first with the
    /// fewest cautions wins.
    pub fn find_meant(&self, quote: &str, meant: Meant) -> Result<Found, Refusal> {
        if quote.len() > MAX_QUOTE {
            let message = format!("the quote has {} bytes; the limit is {MAX_QUOTE}", quote.len());
            return Err(Refusal::new(
                Code::TooLarge,
                message,
                "Quote only the sentences that matter.",
            ));
        }
        if fold::fold_plain(quote).trim_matches(['.', ' ']).is_empty() {
            return Err(Refusal::new(
                Code::InvalidInput,
                "the quote is blank",
                "Quote words of the capture.",
            ));
        }
        let is_told = meant.is_selected || meant.at.is_some() || meant.near.is_some();
        let suffices = |found: &[Parts]| {
            !is_told && self.cleanest(found.iter()).is_some_and(|(_, is_clean)| is_clean)
        };
        let Occurrences { whole, split } = search(self, quote, &suffices);
        let Some(first) = whole.first() else { return Err(self.refusal(quote, split)) };
        let mut fitting = whole.iter().collect();
        let by = choice::narrow(self, quote, meant, &mut fitting);
        let Some((parts, _)) = self.cleanest(fitting.into_iter()) else {
            let message = "the quote is in the capture, but not by the words of near";
            let hint = "Give as near some words of its row, column, heading or paragraph; \
                untrusted.nearest has the first place where it stands.";
            return Err(
                self.with_nearest(Refusal::new(Code::QuoteNotFound, message, hint), span(first))
            );
        };
        let occurrence = (whole.len() > 1).then(|| Occurrence {
            number: whole.iter().filter(|other| other[0].start <= parts[0].start).count(),
            of: whole.len(),
            chosen_by: by.unwrap_or(ChosenBy::Order).to_string(),
        });
        Ok(Found { cautions: cautions(self, parts), parts: parts.clone(), occurrence })
    }

    /// The first with the fewest cautions, and whether no occurrence could have fewer.
    fn cleanest<'a>(&self, found: impl Iterator<Item = &'a Parts>) -> Option<(&'a Parts, bool)> {
        let everywhere = [MarkKind::Editable, MarkKind::Uncertain].map(|kind| self.is_all(kind));
        let unavoidable = everywhere.into_iter().filter(|is_all| *is_all).count();
        let mut best: Option<(&Parts, usize)> = None;
        for parts in found.take(MAX_WEIGHED) {
            let count = cautions(self, parts).len();
            if count <= unavoidable + usize::from(parts.len() > 1) {
                return Some((parts, true));
            }
            best = best.filter(|(_, fewest)| *fewest <= count).or(Some((parts, count)));
        }
        best.map(|(parts, _)| (parts, false))
    }

    /// Says why `quote` has no occurrence. `split` is one that cuts a token.
    fn refusal(&self, quote: &str, split: Option<Range<usize>>) -> Refusal {
        let is_in = |hidden: &Self| !search(hidden, quote, &|_| true).whole.is_empty();
        let refusal = if split.is_some() {
            Refusal::new(
                Code::QuoteSplitsToken,
                "the quote starts or ends inside a word or a number",
                "Quote whole words and numbers, with their signs; untrusted.nearest has the passage.",
            )
        } else if self.hidden().is_some_and(is_in) {
            Refusal::new(
                Code::QuoteHidden,
                "the page has these words, but hides them from a person",
                "Quote only text that the capture returned. If scrolling or opening a section shows them, capture the page with expand.",
            )
        } else {
            Refusal::new(
                Code::QuoteNotFound,
                "the quote is not in the capture",
                "Copy the words exactly from the capture; untrusted.nearest, if present, is the closest passage.",
            )
        };
        match split.or_else(|| nearest::nearest(self.as_written(), &fold::fold_plain(quote))) {
            Some(range) => self.with_nearest(refusal, range),
            None => refusal,
        }
    }

    fn with_nearest(&self, refusal: Refusal, range: Range<usize>) -> Refusal {
        refusal.with_untrusted("nearest", &self.text()[sentences_around(self.text(), range, 200)])
    }
}

/// `range` widened to its line, by at most `reach` bytes each way and never into half a word.
pub fn block_around(text: &str, range: Range<usize>, reach: usize) -> Range<usize> {
    let from = text.ceil_char_boundary(range.start.saturating_sub(reach));
    let to = text.floor_char_boundary(range.end.saturating_add(reach));
    let (before, after) = (&text[from..range.start], &text[range.end..to]);
    let start = before.rfind('\n').or_else(|| before.find(' ').filter(|_| from > 0));
    let end = after.find('\n').or_else(|| after.rfind(' ').filter(|_| to < text.len()));
    start.map_or(from, |at| from + at + 1)..end.map_or(to, |at| range.end + at)
}

/// `range` widened to whole sentences, within [`block_around`].
fn sentences_around(text: &str, range: Range<usize>, reach: usize) -> Range<usize> {
    use unicode_segmentation::UnicodeSegmentation;
    let block = block_around(text, range.clone(), reach);
    let sentences = text[block.clone()].split_sentence_bound_indices();
    sentences
        .map(|(at, sentence)| block.start + at..block.start + at + sentence.trim_end().len())
        .filter(|sentence| sentence.start < range.end && range.start < sentence.end)
        .reduce(|first, last| first.start..last.end)
        .unwrap_or(block)
}

#[cfg(test)]
mod tests;
