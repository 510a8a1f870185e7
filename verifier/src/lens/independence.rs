//! Whether two sources stand apart: on different registrable domains, and not near copies.

use std::collections::BTreeSet;
use std::rc::Rc;

use waybill_shared::digest::Sha256;
use waybill_shared::record::{Passage, Provenance};

use super::rule::words;
use crate::frozen::domain;

/// Words in a shingle.
const SHINGLE: usize = 5;
/// How much of a page is compared. Its quotes' surroundings are, wherever they stand.
const PAGE_WORDS: usize = 20_000;
/// Bytes on each side of a passage that count as its surroundings.
const AROUND: usize = 500;
/// With fewer shingles than this, two quotes or their surroundings can be alike by chance.
const ENOUGH: usize = 20;

pub const NEAR_COPY: &str = "is a near copy of";

/// Every run of five words in a text, hashed.
pub struct Shingles(Vec<u64>);

/// One capture as a claim uses it.
pub struct Source {
    /// None where Waybill did not itself get the content from its address.
    pub domain: Option<String>,
    quotes: Shingles,
    /// The page; and the quotes' surroundings, whole and within their own blocks. A cited bundle
    /// shows none of these.
    page: Option<(Rc<Shingles>, [Shingles; 2])>,
}

impl Source {
    pub fn new(
        provenance: &Provenance,
        passages: &[&Passage],
        page: Option<(&str, Rc<Shingles>)>,
    ) -> Self {
        let around = |text: &str, stops: &[char]| {
            Shingles::of(passages.iter().filter_map(|passage| {
                let start = text.floor_char_boundary(passage.start.saturating_sub(AROUND));
                let end = text.floor_char_boundary(passage.end.saturating_add(AROUND));
                let before = text.get(start..passage.start)?.rsplit(stops).next()?;
                let after = text.get(passage.end..end)?.split(stops).next()?;
                text.get(passage.start - before.len()..passage.end + after.len())
            }))
        };
        Self {
            domain: provenance
                .url
                .as_deref()
                .filter(|_| provenance.source != "agent")
                .and_then(domain::of),
            quotes: Shingles::of(passages.iter().map(|passage| &*passage.text)),
            page: page.map(|(text, whole)| (whole, [around(text, &[]), around(text, &['\n'])])),
        }
    }

    /// Why this source and `other` count as one, if they do.
    pub fn depends_on(&self, other: &Self) -> Option<&'static str> {
        let pages = self.page.as_ref().zip(other.page.as_ref());
        let is_copy = self.quotes.overlap(&other.quotes, ENOUGH)
            || pages.is_some_and(|((page, around), (other_page, other_around))| {
                page.overlap(other_page, 1)
                    || around
                        .iter()
                        .zip(other_around)
                        .any(|(own, other)| own.overlap(other, ENOUGH))
            });
        if self.domain == other.domain {
            Some("is on the same domain as")
        } else {
            is_copy.then_some(NEAR_COPY)
        }
    }
}

impl Shingles {
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let hash =
            |run| Sha256::of(run).0.into_iter().fold(0, |sum, byte| sum << 8 | u64::from(byte));
        let mut hashes = BTreeSet::new();
        for text in texts {
            let words: Vec<_> = words(text).take(PAGE_WORDS).collect();
            let runs = words.windows(SHINGLE.min(words.len()).max(1));
            hashes.extend(runs.map(|run| hash(run.join(" "))));
        }
        Self(hashes.into_iter().collect())
    }

    /// Whether the smaller has at least `least` shingles, and over half of them are in the other.
    pub fn overlap(&self, other: &Self, least: usize) -> bool {
        let smaller = self.0.len().min(other.0.len());
        let shared = self.0.iter().filter(|hash| other.0.binary_search(hash).is_ok());
        smaller >= least && shared.count() * 2 > smaller
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_is_seen_in_a_script_without_spaces() {
        let story = "今年の市場規模は四十七億円に達し、前年から一割ほど増えたと調査会社は発表した";
        let overlap = |other: &str| Shingles::of([story]).overlap(&Shingles::of([other]), 1);
        assert!(overlap(&format!("速報{story}という")));
        assert!(!overlap("業界団体の集計によれば、売上の合計は四十七億円だった"));
    }
}
