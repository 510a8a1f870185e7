//! What the words of user interfaces mean, in several languages. Embeddings place "Log in" next to
//! "Log out" and far from "Anmelden", so the words that decide what a click does are looked up.

use std::collections::HashMap;
use std::ops::{BitAnd, BitOr, BitOrAssign};
use std::sync::LazyLock;

use super::words::{self, Word};

static GLOSSARY: LazyLock<Glossary> = LazyLock::new(|| Glossary::read(include_str!("senses.txt")));

/// A set of the senses of `senses.txt`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Senses(u128);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A verb that asks only for a click on what it names.
    Look,
    /// A verb that a control may do without saying so.
    Steer,
    /// A verb that only a control that says so does.
    Change,
    Thing,
}

/// What a word means where it stands.
#[derive(Clone, Copy, Default)]
pub struct Meaning {
    pub senses: Senses,
    /// The glossary has it, but not in English.
    pub is_foreign: bool,
}

#[derive(Default)]
struct Glossary {
    names: HashMap<&'static str, Senses>,
    /// The senses of each [`Kind`].
    kinds: [Senses; 4],
    /// By their first word, or its stem.
    phrases: HashMap<String, Vec<Phrase>>,
}

struct Phrase {
    words: Vec<Pattern>,
    /// A word that must come at some point after them.
    later: Option<Pattern>,
    meaning: Meaning,
}

struct Pattern {
    word: Word,
    is_stem: bool,
}

/// The meaning of each of `words`. Of phrases that start at one word, the longest counts.
pub fn of(words: &[Word]) -> Vec<Meaning> {
    let mut meanings = vec![Meaning::default(); words.len()];
    let mut at = 0;
    while let Some(first) = words.get(at).map(Word::as_str) {
        let stems = first.char_indices().map(|(start, c)| &first[..start + c.len_utf8()]);
        let phrases = stems.filter_map(|stem| GLOSSARY.phrases.get(stem)).flatten();
        let found: Vec<_> = phrases.filter(|phrase| phrase.starts(&words[at..])).collect();
        let longest = found.iter().map(|phrase| phrase.words.len()).max().unwrap_or(1);
        for phrase in found.iter().filter(|phrase| phrase.words.len() == longest) {
            let later =
                |later: &Pattern| (at + longest..words.len()).find(|at| later.fits(&words[*at]));
            let Some(last) = phrase.later.as_ref().map_or(Some(at), later) else { continue };
            for place in (at..at + longest).chain([last]) {
                meanings[place].add(phrase.meaning);
            }
        }
        at += longest;
    }
    meanings
}

impl Senses {
    pub fn named(name: &str) -> Self {
        GLOSSARY.names.get(name).copied().unwrap_or_default()
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    pub fn has(self, kind: Kind) -> bool {
        self.meets(GLOSSARY.kinds[kind as usize])
    }

    /// Whether it has no sense of another kind.
    pub fn is_within(self, kind: Kind) -> bool {
        self.without(GLOSSARY.kinds[kind as usize]).is_empty()
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Those that are verbs, and ask for more than a look.
    pub fn deeds(self) -> Self {
        self & (GLOSSARY.kinds[Kind::Steer as usize] | GLOSSARY.kinds[Kind::Change as usize])
    }
}

impl BitAnd for Senses {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Senses {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Senses {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl Meaning {
    fn add(&mut self, other: Self) {
        self.is_foreign = other.is_foreign && (self.is_foreign || self.senses.is_empty());
        self.senses |= other.senses;
    }
}

impl Glossary {
    fn read(text: &'static str) -> Self {
        let (mut glossary, mut meaning) = (Self::default(), Meaning::default());
        for line in text.lines() {
            let Some(phrases) = line.strip_prefix("  ") else {
                let (kind, name) = match line.split_once(' ') {
                    Some(("look", name)) => (Kind::Look, name),
                    Some(("steer", name)) => (Kind::Steer, name),
                    Some(("change", name)) => (Kind::Change, name),
                    Some(("thing", name)) => (Kind::Thing, name),
                    _ => continue,
                };
                meaning = Meaning { senses: Senses(1 << glossary.names.len()), is_foreign: false };
                glossary.names.insert(name, meaning.senses);
                glossary.kinds[kind as usize] |= meaning.senses;
                continue;
            };
            for phrase in phrases.split(',') {
                let (first, later) = phrase.split_once("..").unwrap_or((phrase, ""));
                let (words, later) = (Pattern::all(first), Pattern::all(later).pop());
                let Some(key) = words.first().map(|first| first.word.as_str().to_owned()) else {
                    continue;
                };
                glossary.phrases.entry(key).or_default().push(Phrase { words, later, meaning });
            }
            meaning.is_foreign = true;
        }
        glossary
    }
}

impl Phrase {
    fn starts(&self, words: &[Word]) -> bool {
        self.words.len() <= words.len()
            && self.words.iter().zip(words).all(|(pattern, word)| pattern.fits(word))
    }
}

impl Pattern {
    fn all(text: &str) -> Vec<Self> {
        let pattern = |(word, place): (Word, std::ops::Range<usize>)| Self {
            word,
            is_stem: text[place.end..].starts_with('*'),
        };
        words::placed(text).into_iter().map(pattern).collect()
    }

    fn fits(&self, word: &Word) -> bool {
        *word == self.word || (self.is_stem && word.as_str().starts_with(self.word.as_str()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn has(text: &str, sense: &str) -> bool {
        of(&words::of(text)).iter().any(|meaning| meaning.senses.meets(Senses::named(sense)))
    }

    #[test]
    fn phrases_match_by_stem_and_across_a_gap_and_the_longest_counts() {
        for text in ["Sign out", "Déconnectez-vous", "Melde mich bitte ab", "ログアウトする"]
        {
            assert!(has(text, "log-out") && !has(text, "log-in"), "{text}");
        }
        assert!(has("Cerrar", "close") && !has("Cerrar sesión", "close"));
        assert!(has("Throw the draft away", "delete") && !has("Throw a party", "delete"));
    }

    #[test]
    fn every_sense_has_a_name_of_its_own_and_two_lines() {
        let lines = include_str!("senses.txt").lines();
        let lines: Vec<_> =
            lines.filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
        assert_eq!(lines.len(), 3 * GLOSSARY.names.len());
        for sense in lines.chunks(3) {
            assert!(
                sense.iter().map(|line| line.starts_with("  ")).eq([false, true, true]),
                "{sense:?}"
            );
        }
    }
}
