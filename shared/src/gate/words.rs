//! Where in a text some words stand, in any case and any order.

use std::ops::Range;

use super::block_around;
use super::fold::fold_plain;
use super::index::{Index, lower};
use super::letters::is_word;

/// How far apart the words of one passage may be, and how much is shown around them, in bytes.
const SPREAD: usize = 1500;
const CONTEXT: usize = 400;

impl Index {
    /// The blocks that hold all of `words`. Those that have them as a phrase come first.
    pub fn passages_with(&self, words: &str) -> Vec<&str> {
        let mut phrases = Vec::new();
        for hit in self.places(&lower(&fold_plain(words)), |_, _| true) {
            self.add_passage(&mut phrases, hit);
        }
        let mut places = self.places_of_each(words);
        places.sort_by_key(Vec::len);
        let mut others = Vec::new();
        for hit in places.first().into_iter().flatten() {
            let around = self.paragraph_around(hit.clone(), SPREAD);
            let Some(all) = places.iter().try_fold(hit.clone(), |all, places| {
                let other = nearest(places, hit, &around)?;
                Some(all.start.min(other.start)..all.end.max(other.end))
            }) else {
                continue;
            };
            let next = phrases.get(phrases.partition_point(|phrase| phrase.end <= all.start));
            if next.is_none_or(|phrase| all.end <= phrase.start) {
                self.add_passage(&mut others, all);
            }
        }
        phrases.into_iter().chain(others).map(|range| &self.text()[range]).collect()
    }

    /// Those of `words` that are nowhere in the text.
    pub fn missing_words<'a>(&self, words: &'a str) -> Vec<&'a str> {
        let places = self.places_of_each(words);
        split(words)
            .zip(places)
            .filter(|(_, places)| places.is_empty())
            .map(|(word, _)| word)
            .collect()
    }

    /// The ranges of the text that fold to `needle`, and for which `fits` takes what is before and after.
    pub(super) fn places(
        &self,
        needle: &str,
        fits: impl Fn(&str, &str) -> bool,
    ) -> Vec<Range<usize>> {
        let (page, lowered) = (self.as_written(), self.lowered());
        let hits = lowered.match_indices(needle).map(|(at, hit)| at..at + hit.len());
        hits.filter(|hit| !hit.is_empty() && fits(&lowered[..hit.start], &lowered[hit.end..]))
            .map(|hit| page.source_of(hit))
            .collect()
    }

    /// `range` widened to its row or its paragraph, by at most `reach` bytes each way.
    pub(super) fn paragraph_around(&self, range: Range<usize>, reach: usize) -> Range<usize> {
        let line = block_around(self.text(), range.clone(), reach);
        let start = self.block_at(range.start).start.max(range.start.saturating_sub(reach));
        line.start.min(start)..line.end.max(self.block_at(range.end).end.min(range.end + reach))
    }

    /// A word may be the start of a longer one, and a long word any part of it.
    fn places_of_each(&self, words: &str) -> Vec<Vec<Range<usize>>> {
        let places = |word: &str| {
            let word = lower(&fold_plain(word));
            let is_short = word.chars().count() < 4 && word.starts_with(is_word);
            self.places(&word, |before, _| !is_short || !before.ends_with(is_word))
        };
        split(words).map(places).collect()
    }

    fn add_passage(&self, passages: &mut Vec<Range<usize>>, hit: Range<usize>) {
        if passages.last().is_none_or(|last| last.end < hit.end) {
            passages.push(block_around(self.text(), hit, CONTEXT));
        }
    }
}

/// Of `places`, which are in order, the one inside `within` that is nearest to `to`.
pub(super) fn nearest<'a>(
    places: &'a [Range<usize>],
    to: &Range<usize>,
    within: &Range<usize>,
) -> Option<&'a Range<usize>> {
    let next = places.partition_point(|place| place.start < to.start);
    let beside = places[next.saturating_sub(1)..].iter().take(2);
    let inside = beside.filter(|place| within.start <= place.start && place.end <= within.end);
    inside.min_by_key(|place| distance(place, to))
}

pub(super) fn distance(one: &Range<usize>, other: &Range<usize>) -> usize {
    one.start.saturating_sub(other.end).max(other.start.saturating_sub(one.end))
}

fn split(words: &str) -> impl Iterator<Item = &str> {
    let bare =
        words.split_whitespace().map(|word| word.trim_matches(|c| ",.;:!?\"“”()".contains(c)));
    bare.filter(|word| !word.is_empty())
}
