//! Words, as names and instructions are compared.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use waybill_shared::gate::is_word;

// The grammar of an English instruction. None of these says which control is meant.
const VERBS: &[&str] = &[
    "check", "choose", "click", "enter", "fill", "follow", "go", "open", "pick", "press", "select",
    "set", "tap", "tick", "toggle", "type", "visit",
];
const NOUNS: &[&str] = &[
    "box", "button", "checkbox", "dropdown", "field", "input", "link", "list", "menu", "option",
    "page", "radio", "section", "tab", "text", "textbox",
];
const PREPOSITIONS: &[&str] = &[
    "above", "as", "at", "below", "beside", "for", "from", "in", "inside", "into", "near", "of",
    "on", "to", "under",
];
const PARTICLES: &[&str] = &["a", "an", "and", "my", "please", "that", "the", "this"];

/// A word in lower case and without accents. In scripts without spaces, one character.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Word(String);

/// The words of `text`, each with its place there.
pub fn placed(text: &str) -> Vec<(Word, Range<usize>)> {
    let mut places: Vec<Range<usize>> = Vec::new();
    let mut last = ' ';
    for (at, c) in text.char_indices().filter(|(_, c)| *c != '\u{ad}') {
        let goes_on = is_word(last) && is_word(c) && last.is_numeric() == c.is_numeric();
        match places.last_mut() {
            Some(place) if goes_on => place.end = at + c.len_utf8(),
            _ if c.is_alphanumeric() => places.push(at..at + c.len_utf8()),
            _ => {}
        }
        last = c;
    }
    places.into_iter().map(|place| (Word::new(&text[place.clone()]), place)).collect()
}

pub fn of(text: &str) -> Vec<Word> {
    placed(text).into_iter().map(|(word, _)| word).collect()
}

/// Each place at which `phrase` stands in `words`.
pub fn find<'a>(phrase: &'a [Word], words: &'a [Word]) -> impl Iterator<Item = Range<usize>> {
    let windows = words.windows(phrase.len().max(1)).enumerate();
    windows.filter(move |(_, window)| *window == phrase).map(|(at, _)| at..at + phrase.len())
}

impl Word {
    fn new(text: &str) -> Self {
        if text.is_ascii() {
            return Self(text.to_ascii_lowercase());
        }
        let bare = text.nfkd().filter(|c| !matches!(c, '\u{ad}' | '\u{300}'..='\u{36f}'));
        Self(bare.flat_map(char::to_lowercase).collect())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether they are one word, give or take an ending.
    pub fn is_like(&self, other: &Self) -> bool {
        if self.0.as_bytes().first() != other.0.as_bytes().first() || self.is_number() {
            return self == other;
        }
        let common = self.0.chars().zip(other.0.chars()).take_while(|(a, b)| a == b).count();
        let longer = self.0.chars().count().max(other.0.chars().count());
        common == longer || (common >= 4 && common + 2 >= longer)
    }

    pub fn is_number(&self) -> bool {
        self.0.starts_with(char::is_numeric)
    }

    pub fn is_verb(&self) -> bool {
        VERBS.contains(&self.as_str())
    }

    /// Whether it is a kind of control, or of place.
    pub fn is_noun(&self) -> bool {
        NOUNS.contains(&self.as_str())
    }

    pub fn is_preposition(&self) -> bool {
        PREPOSITIONS.contains(&self.as_str())
    }

    pub fn is_grammar(&self) -> bool {
        self.is_verb()
            || self.is_noun()
            || self.is_preposition()
            || PARTICLES.contains(&self.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_accents_and_punctuation_do_not_count() {
        assert_eq!(of("Rechercher : ÉCOLES d’été"), of("rechercher ecoles d'e\u{301}te\u{301}"));
        assert_eq!(of("Comments941 Daten\u{ad}schutz"), of("comments 941 datenschutz"));
        assert_eq!(of("点击体育").len(), 4);
    }

    #[test]
    fn endings_are_forgiven_in_words_but_not_in_numbers() {
        let alike = |one, other| Word::new(one).is_like(&Word::new(other));
        assert!(alike("order", "orders") && alike("ok", "OK"));
        assert!(!alike("new", "news") && !alike("10001", "10002") && !alike("import", "export"));
    }
}
