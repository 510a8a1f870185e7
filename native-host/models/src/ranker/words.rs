//! Words, as names and instructions are compared.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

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
/// These say nothing either, but an instruction with one is more than a name. Without accents.
const FILLERS: &str = "about am any are be by can could d do does has have he her here him his how \
    i if is it its just kindly let like ll m me need now one or our s she should so some their them \
    then there these they those us using ve via want was we what when where which who will wish with \
    would you your column entry icon item row";
/// The same in German, French, Spanish, Italian, Portuguese, Dutch, Russian, Japanese and Chinese.
const FOREIGN_FILLERS: &str = "auf aus bei bitte das dem den der des die diese diesem diesen dieser \
    dieses ein eine einem einen einer feld fur ich im ins jetzt mein meine meinem meinen meiner \
    meines mich mir mit mochte nach schaltflache seite sich sie uber und vom von zu zum zur \
    au aux avec bouton ce ces cet cette champ dans de du et j je l la le les lien ma mes moi mon \
    pour que qui se sur un une veux votre voudrais \
    al boton campo como con del el en enlace es esta este las lo los mi mis pagina para por quiero \
    su una y alla dal dalla della di gli il mia mio nel nella questa questo sul sulla tra voglio \
    ao da dos em essa esse meu minha na o os pela pelo quero um uma \
    deze dit een het ik mijn naar op uit van voor в и из к мне мои на по с этот эту \
    を の に は が へ で す る こ 的 请 把 到 我";

static FILLER: LazyLock<[HashSet<Word>; 2]> =
    LazyLock::new(|| [FILLERS, FOREIGN_FILLERS].map(|fillers| of(fillers).into_iter().collect()));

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

    /// Whether one undoes the other, as "unpin" does "pin".
    pub fn is_opposite(&self, other: &Self) -> bool {
        let undoes = |one: &Self, other: &Self| {
            one.0
                .strip_suffix(&other.0)
                .is_some_and(|start| ["un", "de", "des", "dis"].contains(&start))
        };
        undoes(self, other) || undoes(other, self)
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

    /// Whether it only holds a sentence together.
    pub fn is_filler(&self) -> bool {
        (self.is_grammar() && !self.is_verb())
            || FILLER.iter().any(|fillers| fillers.contains(self))
    }

    pub fn is_foreign_filler(&self) -> bool {
        FILLER[1].contains(self)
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
