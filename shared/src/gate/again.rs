//! Looks for a passage in a later capture of its page.

use std::collections::HashSet;
use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::fold::fold_plain;
use super::letters::is_word;
use super::search::{search, span};
use super::{Caution, Found, Index, Meant, block_around};
use crate::record::{Evidence, Passage};
use crate::spelling::shown_as_serialized;

/// Bytes on each side of a passage that count as its context, within its paragraph or row.
const REACH: usize = 400;
/// With fewer words, a passage is known only by what stands around it.
const TELLING: usize = 5;
/// Words shown on each side of a difference.
const NEIGHBOURS: usize = 6;

/// A passage as it stood.
pub struct Former {
    quote: String,
    context: String,
    /// The context is only the cited sentences, and not all that stood around them.
    is_excerpt: bool,
    headings: [String; 2],
}

/// What has become of a claim's passages. Of several, the one that comes last here counts.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Unchanged,
    ContextChanged,
    Unreachable,
    Changed,
    Gone,
}

shown_as_serialized!(State);

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Change {
    pub was: String,
    /// Null if it is gone or unreachable.
    pub now: Option<String>,
    /// The words that differ, as `[-old-]{+new+}`, among their neighbours.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difference: Option<String>,
}

impl Former {
    /// `range` is where the first of the evidence's passages stands in `text`.
    pub fn new(evidence: &Evidence, text: &str, range: Range<usize>, is_excerpt: bool) -> Self {
        let (first, last) = (evidence.passages.first(), evidence.passages.last());
        let length =
            first.zip(last).map_or(0, |(first, last)| last.end.saturating_sub(first.start));
        let whole = Some(range.start..range.start + length.max(range.len()));
        let whole = whole.filter(|whole| text.get(whole.clone()).is_some()).unwrap_or(range);
        let words = |headings: &[Passage]| {
            headings.iter().map(|heading| heading.text.as_str()).collect::<Vec<_>>().join(" ")
        };
        Self {
            quote: evidence.quotation(),
            context: text[block_around(text, whole, REACH)].trim().to_owned(),
            is_excerpt,
            headings: [words(&evidence.place.row), words(&evidence.place.column)],
        }
    }

    pub fn lost(&self) -> Change {
        Change { was: self.quote.clone(), now: None, difference: None }
    }
}

impl Index {
    /// With `was_struck`, the page had struck it out already.
    pub fn again(&self, former: &Former, was_struck: bool) -> (State, Change) {
        let Former { quote, context, headings: [row, column], .. } = former;
        let Some(found) = self.in_its_place(former) else {
            return match self.likest(former) {
                Some(now) => (State::Changed, change(context, &now)),
                None => (State::Gone, former.lost()),
            };
        };
        let now = self.context_of(&found.parts, former);
        let headings = self.headings(&found.parts).unwrap_or_default();
        let words = headings.column.into_iter().map(|range| &self.text()[range]);
        let column_now = words.collect::<Vec<_>>().join(" ");
        if !was_struck && found.cautions.contains(&Caution::StruckText) {
            (State::Changed, change(context, &format!("[struck out] {now}")))
        } else if !column.is_empty() && !is_same(column, &column_now) {
            let [was, now] = [column, &column_now].map(|column| format!("{row} {column}: {quote}"));
            (State::ContextChanged, change(was.trim(), now.trim()))
        } else if is_same(context, &now) {
            (State::Unchanged, Change { now: Some(quote.clone()), ..former.lost() })
        } else {
            (State::ContextChanged, change(context, &now))
        }
    }

    /// The same words elsewhere on the page are another passage, unless they are telling.
    fn in_its_place(&self, former: &Former) -> Option<Found> {
        let near = Some(former.headings[0].as_str()).filter(|row| !row.is_empty());
        let meant = Meant { near, statement: &former.context, ..Meant::default() };
        // Of several occurrences, it is one that stands among the same words.
        let all = search(self, &former.quote, &|_| false).whole;
        let same = all.iter().find(|parts| {
            near.is_none() && is_same(&former.context, &self.context_of(parts, former))
        });
        let meant = Meant { at: same.map(|parts| span(parts).start), ..meant };
        let found = self.find_meant(&former.quote, meant).ok()?;
        let now = self.context_of(&found.parts, former);
        let likeness_now = likeness(&former.context, &now);
        let rewritten = || self.likest(former).map_or(0.0, |it| likeness(&former.context, &it));
        let is_it = is_same(&former.context, &now)
            || words(&former.quote).len() >= TELLING
            || fold_plain(&now).contains(&fold_plain(&former.context))
            || (likeness_now >= 0.4 && likeness_now >= rewritten());
        is_it.then_some(found)
    }

    fn context_of(&self, parts: &[Range<usize>], former: &Former) -> String {
        let range = match &self.sentences_of(parts)[..] {
            whole @ [_, ..] if former.is_excerpt => span(whole),
            _ => block_around(self.text(), span(parts), REACH),
        };
        self.text()[range].trim().to_owned()
    }

    /// The words that have most likely taken its place.
    fn likest(&self, former: &Former) -> Option<String> {
        let (text, row) = (self.text(), words(&former.headings[0]));
        let mut best: Option<(f32, Range<usize>)> = None;
        for sentence in self.sentences() {
            let around = match former.is_excerpt && row.is_empty() {
                true => sentence.clone(),
                false => block_around(text, sentence.clone(), REACH),
            };
            let (own, all) = (&text[sentence], &text[around.clone()]);
            // What is left of a paragraph is not the sentence that was taken out of it.
            let is_new = !former.context.contains(own);
            let is_own_row = !row.is_empty() && all.contains('\t') && row.is_subset(&words(all));
            let is_like = likeness(&former.quote, own).max(likeness(&former.context, own)) >= 0.5
                || (words(&former.quote).len() < TELLING && likeness(&former.context, all) >= 0.6);
            let score = likeness(&former.context, all);
            if is_new
                && (if row.is_empty() { is_like } else { is_own_row })
                && best.as_ref().is_none_or(|(most, _)| score > *most)
            {
                best = Some((score, around));
            }
        }
        best.map(|(_, range)| text[range].trim().to_owned())
    }
}

fn change(was: &str, now: &str) -> Change {
    let [old, new] = [was, now].map(|text| text.split_whitespace().collect::<Vec<_>>());
    let start = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let backwards = old[start..].iter().rev().zip(new[start..].iter().rev());
    let end = backwards.take_while(|(old, new)| old == new).count();
    let marked = |words: &[&str], (open, close)| match &words[start..words.len() - end] {
        [] => String::new(),
        words => format!("{open}{}{close}", words.join(" ")),
    };
    let pieces = [
        old[start.saturating_sub(NEIGHBOURS)..start].join(" "),
        marked(&old, ("[-", "-]")) + &marked(&new, ("{+", "+}")),
        old[old.len() - end..][..end.min(NEIGHBOURS)].join(" "),
    ];
    let difference = Some(pieces.join(" ").trim().to_owned());
    Change { was: was.to_owned(), now: Some(now.to_owned()), difference }
}

fn is_same(one: &str, other: &str) -> bool {
    fold_plain(one).split_whitespace().eq(fold_plain(other).split_whitespace())
}

/// In scripts without spaces, characters.
fn words(text: &str) -> HashSet<String> {
    let text = text.to_lowercase();
    let spaced = text.split(|c| !is_word(c)).filter(|word| !word.is_empty()).map(str::to_owned);
    let unspaced = text.chars().filter(|c| c.is_alphabetic() && !is_word(*c));
    spaced.chain(unspaced.map(String::from)).collect()
}

/// The share of their words that they have in common.
fn likeness(one: &str, other: &str) -> f32 {
    let (one, other) = (words(one), words(other));
    2.0 * one.intersection(&other).count() as f32 / (one.len() + other.len()).max(1) as f32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::id::CaptureId;
    use crate::text::PageText;

    const PAGE: &str = "Harbour\nThe ferry leaves at noon from the north pier. Dogs travel free.\n\
        The fee is 12 euros.\nParking costs 12 euros a day in the old yard.";

    fn again(quote: &str, old: &str, new: &str) -> (State, Option<String>) {
        let start = PAGE.find(quote).unwrap();
        let passage = Passage { start, end: start + quote.len(), text: quote.to_owned() };
        let (range, capture) = (passage.range(), CaptureId::from_random(Default::default()));
        let evidence = Evidence { capture, passages: vec![passage], place: Default::default() };
        let now = Index::new(PageText { text: PAGE.replace(old, new), ..PageText::default() });
        let (state, change) = now.again(&Former::new(&evidence, PAGE, range, false), false);
        (state, change.difference)
    }

    #[test]
    fn a_change_in_another_paragraph_is_none() {
        assert_eq!(again("The ferry leaves at noon", "12 euros", "9 euros").0, State::Unchanged);
    }

    #[test]
    fn new_words_beside_a_passage_are_shown() {
        let (state, difference) = again("Dogs travel free.", "Dogs", "It is untrue that Dogs");
        assert_eq!(state, State::ContextChanged);
        assert!(difference.unwrap().contains("pier. {+It is untrue that+} Dogs"));
    }

    #[test]
    fn a_figure_has_changed_though_it_still_stands_elsewhere() {
        let expected = Some("The fee is [-12-]{+15+} euros.".to_owned());
        assert_eq!(again("12 euros", "is 12", "is 15"), (State::Changed, expected));
    }

    #[test]
    fn a_sentence_that_was_taken_out_of_its_paragraph_is_gone() {
        assert_eq!(again("Dogs travel free.", " Dogs travel free.", "").0, State::Gone);
    }
}
