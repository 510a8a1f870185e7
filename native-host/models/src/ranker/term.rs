//! A word with its meaning, by which two texts are compared.

use super::senses::{self, Kind, Meaning, Senses};
use super::words::Word;

pub struct Term {
    pub word: Word,
    pub senses: Senses,
    pub is_foreign: bool,
    pub is_filler: bool,
}

pub fn of(words: &[Word]) -> Vec<Term> {
    let term = |(word, Meaning { senses, is_foreign }): (&Word, Meaning)| Term {
        is_foreign: is_foreign || word.is_foreign_filler(),
        is_filler: word.is_filler(),
        word: word.clone(),
        senses,
    };
    words.iter().zip(senses::of(words)).map(term).collect()
}

impl Term {
    /// Whether they are one word, or share a sense that says more than "look at".
    pub fn means(&self, other: &Self) -> bool {
        let shared = self.senses & other.senses;
        self.word.is_like(&other.word) || !shared.is_within(Kind::Look)
    }

    /// Whether a text would say something else without it.
    pub fn is_telling(&self) -> bool {
        !self.is_filler && !self.word.is_verb() && !self.senses.has(Kind::Look)
    }
}
