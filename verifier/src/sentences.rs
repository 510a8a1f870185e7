//! A capture's text as a Merkle tree of sentences, so that a few can be shown without the rest.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use waybill_shared::digest::{Salt, Sha256};
use waybill_shared::merkle::{self, Head, Tree};
use waybill_shared::record::Passage;

/// No verifier takes a tree with more leaves.
const MAX_SENTENCES: usize = 500_000;

/// One disclosed sentence with its proof: an entry of `sentences.json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sentence {
    pub index: u64,
    pub start: usize,
    pub text: String,
    pub salt: Salt,
    pub path: Vec<Sha256>,
}

impl Sentence {
    pub(crate) fn is_in(&self, head: &Head) -> bool {
        head.includes(self.index, leaf(&self.salt, self.start, &self.text), &self.path)
    }
}

/// The tree over a whole text.
pub struct SentenceTree<'a> {
    seed: Salt,
    /// Each with its byte offset.
    sentences: Vec<(usize, &'a str)>,
    tree: Tree,
}

impl<'a> SentenceTree<'a> {
    /// None unless `lengths` cut exactly the whole of `text`, between characters.
    pub fn new(text: &'a str, seed: Salt, lengths: &[usize]) -> Option<Self> {
        if lengths.len() > MAX_SENTENCES {
            return None;
        }
        let mut rest = text;
        let mut sentences = Vec::new();
        for &length in lengths {
            let (sentence, after) = rest.split_at_checked(length).filter(|_| length > 0)?;
            sentences.push((text.len() - rest.len(), sentence));
            rest = after;
        }
        let leaves =
            (0..).zip(&sentences).map(|(i, (start, text))| leaf(&seed.derive(i), *start, text));
        let tree = leaves.collect();
        rest.is_empty().then_some(Self { seed, sentences, tree })
    }

    pub fn head(&self) -> Head {
        self.tree.head()
    }

    /// The sentences that overlap any of `ranges`, in order.
    pub fn disclose(&self, ranges: impl IntoIterator<Item = Range<usize>>) -> Vec<Sentence> {
        let overlapping = |range: Range<usize>| {
            self.sentences.partition_point(|(start, text)| start + text.len() <= range.start)
                ..self.sentences.partition_point(|(start, _)| *start < range.end)
        };
        let indexes: std::collections::BTreeSet<_> =
            ranges.into_iter().flat_map(overlapping).collect();
        let sentence = |i: usize| Sentence {
            index: i as u64,
            start: self.sentences[i].0,
            text: self.sentences[i].1.to_owned(),
            salt: self.seed.derive(i as u64),
            path: self.tree.path(i),
        };
        indexes.into_iter().map(sentence).collect()
    }
}

/// The parts of a capture's text that a bundle shows: all of it, or runs of cited sentences.
pub struct Excerpts(Vec<(usize, String)>);

impl Excerpts {
    pub fn whole(text: String) -> Self {
        Self(vec![(0, text)])
    }

    pub fn of(sentences: &[Sentence]) -> Self {
        let mut runs: Vec<(usize, String)> = Vec::new();
        for sentence in sentences {
            match runs.last_mut() {
                Some((start, text)) if start.checked_add(text.len()) == Some(sentence.start) => {
                    text.push_str(&sentence.text);
                }
                _ => runs.push((sentence.start, sentence.text.clone())),
            }
        }
        Self(runs)
    }

    /// Those parts of `ranges` that are shown.
    pub fn clip(&self, ranges: impl Iterator<Item = Range<usize>>) -> Vec<(usize, usize)> {
        let parts = |range: Range<usize>| {
            let first = self.0.partition_point(|(start, text)| start + text.len() <= range.start);
            let touched = self.0[first..].iter().take_while(move |(start, _)| *start < range.end);
            touched.map(move |(start, text)| {
                (range.start.max(*start), range.end.min(start + text.len()))
            })
        };
        ranges.flat_map(parts).collect()
    }

    /// The excerpt that has `passage` at its stated range, and that range within the excerpt.
    pub fn locate(&self, passage: &Passage) -> Option<(&str, Range<usize>)> {
        let following = self.0.partition_point(|(start, _)| *start <= passage.start);
        let (start, text) = self.0.get(following.checked_sub(1)?)?;
        let range = passage.start.checked_sub(*start)?..passage.end.checked_sub(*start)?;
        (!range.is_empty() && text.get(range.clone())? == passage.text).then_some((text, range))
    }
}

fn leaf(salt: &Salt, start: usize, text: &str) -> Sha256 {
    merkle::leaf(salt, &[&(start as u64).to_be_bytes(), text.as_bytes()])
}

#[cfg(test)]
mod tests {
    use waybill_shared::record::sentence_lengths;

    use super::*;

    const TEXT: &str = "One is first. Two is next. Three ends.\nIBAN\tDE02 1203";

    fn tree() -> SentenceTree<'static> {
        SentenceTree::new(TEXT, Salt([7; 16]), &sentence_lengths(TEXT, &[])).unwrap()
    }

    #[test]
    fn only_the_overlapped_sentences_and_cells_are_disclosed() {
        let shown = tree().disclose([21..32, 39..43]);
        let texts: Vec<_> = shown.iter().map(|sentence| sentence.text.as_str()).collect();
        assert_eq!(texts, ["Two is next. ", "Three ends.\n", "IBAN\t"]);
        assert!(shown.iter().all(|sentence| sentence.is_in(&tree().head())));
        let passage = |start, end| Passage { start, end, text: TEXT[start..end].to_owned() };
        assert!(Excerpts::of(&shown).locate(&passage(21, 32)).is_some());
        assert!(Excerpts::of(&shown).locate(&passage(7, 17)).is_none());
    }

    #[test]
    fn no_text_is_cut_into_more_sentences_than_a_tree_may_have() {
        let text = "\n".repeat(MAX_SENTENCES + 1);
        assert!(sentence_lengths(&text, &[]).len() <= MAX_SENTENCES);
        assert!(SentenceTree::new(&text, Salt([0; 16]), &vec![1; text.len()]).is_none());
    }

    #[test]
    fn a_sentence_cannot_be_moved() {
        let mut sentence = tree().disclose([0..1, 2..3]).remove(0);
        sentence.start += 1;
        assert!(!sentence.is_in(&tree().head()));
    }

    #[test]
    fn lengths_must_cover_the_text() {
        for lengths in [&[1][..], &[2, 1], &[3, 1], &[0, 3], &[usize::MAX]] {
            assert!(SentenceTree::new("aé", Salt([0; 16]), lengths).is_none());
        }
    }
}
