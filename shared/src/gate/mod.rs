//! The quote gate: finds a quote in a capture's text, forgiving typography and nothing else.

mod figures;
mod fold;
mod index;
mod letters;
mod nearest;
mod negation;
mod search;
mod token;

use std::fmt;
use std::ops::Range;

pub use figures::unsupported_figures;
pub use index::Index;
pub use letters::is_word;
use serde::{Deserialize, Serialize};

use crate::record::Warning;
use crate::refusal::{Code, Refusal};

/// Longest quote, in bytes.
pub const MAX_QUOTE: usize = 8000;

/// Where a quote stands in the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    /// One range, or several when the quote marks omissions.
    pub parts: Vec<Range<usize>>,
    pub cautions: Vec<Caution>,
}

/// A way in which a true quote could still mislead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Caution {
    SpansBlocks,
    Elided,
    NegationCut,
    StruckText,
    UnsupportedFigure,
    AgentSupplied,
    ThirdPartyFrame,
    Contradicted,
}

impl Caution {
    pub fn explanation(self) -> &'static str {
        match self {
            Self::SpansBlocks => "The quote runs across separate paragraphs or cells.",
            Self::Elided => "The quote leaves out words in its middle.",
            Self::NegationCut => "The quote leaves out a negation that stands beside it.",
            Self::StruckText => "The quote includes text that the page struck out.",
            Self::UnsupportedFigure => "The statement has a figure that is in none of its quotes.",
            Self::AgentSupplied => {
                "The quoted text was supplied by the agent, could be edited, or repeats words that the agent typed or put in a URL."
            }
            Self::Contradicted => "A model reads the quotes as contradicting the statement.",
            Self::ThirdPartyFrame => "The quote is from a frame of another origin than the page's.",
        }
    }
}

impl fmt::Display for Caution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Index {
    /// Finds `quote`. Of several occurrences, the one with the fewest cautions wins.
    pub fn find(&self, quote: &str) -> Result<Found, Refusal> {
        if quote.len() > MAX_QUOTE {
            let message = format!("the quote has {} bytes; the limit is {MAX_QUOTE}", quote.len());
            return Err(Refusal::new(
                Code::TooLarge,
                message,
                "Quote only the sentences that matter.",
            ));
        }
        let folded = fold::fold_plain(quote);
        if folded.trim_matches(['.', ' ']).is_empty() {
            return Err(Refusal::new(
                Code::InvalidInput,
                "the quote is blank",
                "Quote words of the capture.",
            ));
        }
        let split = match search::search(self, &folded) {
            search::Outcome::Found(found) => return Ok(found),
            search::Outcome::Split(range) => Some(range),
            search::Outcome::Absent => None,
        };
        let refusal = if split.is_some() {
            Refusal::new(
                Code::QuoteSplitsToken,
                "the quote starts or ends inside a word or a number",
                "Quote whole words and numbers, with their signs; untrusted.nearest has the passage.",
            )
        } else if self.hidden().is_some_and(|hidden| search::search(hidden, &folded).is_found()) {
            Refusal::new(
                Code::QuoteHidden,
                "the page has these words, but hides them from a person",
                "Quote only text that the capture returned.",
            )
        } else {
            Refusal::new(
                Code::QuoteNotFound,
                "the quote is not in the capture",
                "Copy the words exactly from the capture; untrusted.nearest, if present, is the closest passage.",
            )
        };
        Err(match split.or_else(|| nearest::nearest(self.as_written(), &folded)) {
            Some(range) => refusal
                .with_untrusted("nearest", &self.text()[sentences_around(self.text(), range, 200)]),
            None => refusal,
        })
    }

    /// The passages that hold `words`, in any case, each with the sentences around it.
    pub fn passages_with(&self, words: &str) -> Vec<&str> {
        // Folding decomposes accents, so lowering can keep every offset.
        let lower = |text: &str| -> String {
            let same_length =
                |c: char| c.to_lowercase().next().filter(|low| low.len_utf8() == c.len_utf8());
            text.chars().map(|c| same_length(c).unwrap_or(c)).collect()
        };
        let (page, needle) = (self.as_written(), lower(&fold::fold_plain(words)));
        let mut passages: Vec<Range<usize>> = Vec::new();
        for (at, hit) in lower(&page.text).match_indices(&needle).filter(|(_, hit)| !hit.is_empty())
        {
            let hit = page.source_of(at..at + hit.len());
            if passages.last().is_none_or(|last| last.end < hit.end) {
                passages.push(block_around(self.text(), hit, 400));
            }
        }
        passages.into_iter().map(|range| &self.text()[range]).collect()
    }
}

impl From<Caution> for Warning {
    fn from(caution: Caution) -> Self {
        Self::new(&caution.to_string(), caution.explanation())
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
