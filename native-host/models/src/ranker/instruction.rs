//! What an instruction says about its control.

use std::ops::Range;

use waybill_shared::catalogue::ranking::Action;
use waybill_shared::element::Element;

use super::term::{self, Term};
use super::words::{self, Word};

const QUOTES: &[(char, &str)] = &[
    ('"', "\""),
    ('“', "”"),
    ('„', "“”"),
    ('«', "»"),
    ('»', "«"),
    ('「', "」"),
    ('`', "`"),
    ('\'', "'"),
    ('‘', "’"),
];

pub struct Query<'a> {
    pub instruction: &'a str,
    pub action: Action,
    /// What will be typed or chosen, if that is known.
    pub value: Option<&'a str>,
}

pub struct Instruction {
    /// Without the text to be typed, which says nothing about the field and may be a secret.
    pub text: String,
    pub words: Vec<Word>,
    pub terms: Vec<Term>,
    /// Where each word stands in the text.
    places: Vec<Range<usize>>,
    /// For each word, whether it is set off as a name: quoted, a number, or with a capital.
    pub marked: Vec<bool>,
    grammar: Vec<bool>,
}

/// How an instruction brings up a name, from least to most telling.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mention {
    #[default]
    Absent,
    /// "Read the news about trains"
    InPassing,
    /// "Unsubscribe from News"
    Marked,
    /// "Open News in the footer", or "Share it with the News button"
    Object,
    /// "Click the News link"
    Whole,
}

impl Instruction {
    pub fn read(query: &Query, controls: &[(usize, &Element)]) -> Self {
        let text = match query.action {
            Action::Fill => without_value(query, controls),
            Action::Click | Action::Select => query.instruction.trim().to_owned(),
        };
        let (quotes, placed) = (quoted(&text), words::placed(&text));
        let is_marked = |(at, (word, place)): (usize, &(Word, Range<usize>))| {
            let has_capital = text[place.clone()].starts_with(char::is_uppercase);
            quotes.iter().any(|quote| quote.contains(&place.start))
                || word.is_number()
                || (at > 0 && has_capital && word.as_str() != "i")
        };
        let marked = placed.iter().enumerate().map(is_marked).collect();
        let (words, places): (Vec<_>, _) = placed.into_iter().unzip();
        let grammar = words.iter().map(Word::is_grammar).collect();
        Self { terms: term::of(&words), grammar, text, words, places, marked }
    }

    /// The word at this place, as it was written.
    pub fn written(&self, at: usize) -> &str {
        &self.text[self.places[at].clone()]
    }

    /// The words at these places, as they were written.
    pub fn only(&self, places: impl Iterator<Item = usize>) -> String {
        places.map(|at| self.written(at)).collect::<Vec<_>>().join(" ")
    }

    /// Whether the word at this place is set off, and is no common word of user interfaces.
    pub fn is_name(&self, at: usize) -> bool {
        self.marked[at] && self.terms[at].senses.is_empty()
    }

    pub fn mention(&self, name: &[Word]) -> Mention {
        words::find(name, &self.words).map(|place| self.mention_at(place)).max().unwrap_or_default()
    }

    /// Whether it is a name without words, like "+" or "»", and no more.
    pub fn is_symbol(&self, name: &str) -> bool {
        let bare =
            |token: &'_ str| token == name || token.trim_matches(['"', '“', '”', '\'']) == name;
        !self.grammar.contains(&false) && !name.is_empty() && self.text.split(' ').any(bare)
    }

    /// Whether it has the same signs as `name`. "C#" is not "C", nor "-10%" "+10%".
    pub fn has_signs_of(&self, name: &str) -> bool {
        let signs = |text: &str| -> String {
            let tokens =
                text.split_whitespace().map(|token| token.trim_matches(['"', '\'', '“', '”', '.']));
            let signed = tokens.filter(|token| token.contains(char::is_alphanumeric));
            let is_sign = |c: &char| "+-−#".contains(*c);
            let ends = signed.flat_map(|token| {
                token.chars().take_while(is_sign).chain(token.chars().rev().take_while(is_sign))
            });
            ends.collect()
        };
        signs(&self.text) == signs(name)
    }

    /// Whether it asks for whichever button sends a form.
    pub fn submits(&self) -> bool {
        self.words.first().is_some_and(|verb| verb.as_str() == "submit")
    }

    /// Whether it names a kind of control, and says nothing else.
    pub fn is_only_a_kind(&self) -> bool {
        !self.grammar.contains(&false) && self.words.iter().any(Word::is_noun)
    }

    /// The words that say something.
    pub fn content(&self) -> impl Iterator<Item = &Word> {
        self.words.iter().zip(&self.grammar).filter(|(_, grammar)| !**grammar).map(|(word, _)| word)
    }

    fn mention_at(&self, Range { start, end }: Range<usize>) -> Mention {
        let after = &self.words[end..];
        let (is_marked, is_first) = (self.marked[start], !self.grammar[..start].contains(&false));
        // "Gift" is not what "Gift Cards" names.
        let runs_on = |beside: Option<usize>| {
            is_marked
                && beside.is_some_and(|at| self.marked.get(at) == Some(&true) && !self.grammar[at])
        };
        let is_part = runs_on(start.checked_sub(1)) || runs_on(Some(end));
        let is_all = start == 0 && after.is_empty();
        if !is_marked && !is_all && !self.grammar[start..end].contains(&false) {
            return Mention::Absent;
        }
        let has_noun = after.first().is_some_and(Word::is_noun);
        let is_closed = is_marked || has_noun || after.first().is_none_or(Word::is_preposition);
        if is_first && after.iter().all(|word| word.is_noun() || word.as_str() == "please") {
            Mention::Whole
        } else if is_part {
            Mention::InPassing
        } else if (is_first && is_closed) || (has_noun && (is_marked || self.grammar[start - 1])) {
            Mention::Object
        } else if is_marked {
            Mention::Marked
        } else {
            Mention::InPassing
        }
    }
}

/// A fill's instruction, without anything that looks like the text to type.
pub fn without_typed(instruction: &str) -> String {
    without_value(&Query { instruction, action: Action::Fill, value: None }, &[])
}

fn without_value(query: &Query, controls: &[(usize, &Element)]) -> String {
    let text = query.instruction;
    let names: Vec<_> = controls.iter().map(|(_, control)| words::of(&control.name)).collect();
    let mut spans = quoted(text);
    let is_edge = |c: Option<char>| c.is_none_or(|c| !c.is_alphanumeric() || !c.is_ascii());
    let given = query.value.into_iter().flat_map(|value| text.match_indices(value));
    spans.extend(given.map(|(at, value)| at..at + value.len()).filter(|span| {
        is_edge(text[..span.start].chars().next_back()) && is_edge(text[span.end..].chars().next())
    }));
    // If the text to type is known, nothing else is taken for it.
    let may_be_typed =
        |span: &Range<usize>| query.value.is_none_or(|it| text[span.clone()].contains(it));
    spans.retain(may_be_typed);
    let placed = words::placed(text);
    // What is set off can also be the field's name.
    spans.retain(|span| {
        let inside = words::of(&text[span.clone()]);
        let after = placed.get(placed.partition_point(|(_, place)| place.start < span.end));
        let is_name = names.iter().any(|name| words::find(&inside, name).next().is_some());
        let goes_somewhere = |next: &Word| ["in", "into", "as"].contains(&next.as_str());
        match after.map(|(word, _)| word) {
            Some(next) if next.is_noun() => false,
            Some(next) if goes_somewhere(next) => true,
            _ => !is_name,
        }
    });
    if let Some((_, verb)) = placed.first().filter(|(word, _)| word.is_verb())
        && let Some((_, into)) = placed.iter().rfind(|(word, _)| word.as_str() == "into")
    {
        // "Type my email address into the box" says more before "into" than after it.
        let is_described = placed.get(1).is_some_and(|(word, _)| word.is_grammar());
        let is_quoted = spans.iter().any(|span| span.contains(&into.start));
        spans.extend(
            (!is_described && !is_quoted).then_some(verb.end..into.start).filter(may_be_typed),
        );
    }
    let blank = |(at, c)| if spans.iter().any(|span| span.contains(&at)) { ' ' } else { c };
    let rest: String = text.char_indices().map(blank).collect();
    let is_address =
        |token: &&str| token.len() > 1 && (token.contains('@') || token.contains("://"));
    rest.split_whitespace().filter(|token| !is_address(token)).collect::<Vec<_>>().join(" ")
}

/// The quotations in `text`, with their marks. An apostrophe opens and closes none.
fn quoted(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut open) = (Vec::new(), None::<(usize, &str)>);
    for (at, c) in text.char_indices() {
        let (end, is_single) = (at + c.len_utf8(), "'’".contains(c));
        match open {
            Some((start, closers)) if closers.contains(c) => {
                if !(is_single && text[end..].starts_with(char::is_alphanumeric)) {
                    found.push(start..end);
                    open = None;
                }
            }
            None if !(is_single && text[..at].ends_with(char::is_alphanumeric)) => {
                open = QUOTES.iter().find(|(opener, _)| *opener == c).map(|(_, ends)| (at, *ends));
            }
            _ => {}
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(action: Action, instruction: &str, value: Option<&str>) -> Instruction {
        let field =
            r#"{"role": "textbox", "name": "Email address", "section": 0, "node": 1, "print": 1}"#;
        let field = serde_json::from_str(field).unwrap();
        Instruction::read(&Query { instruction, action, value }, &[(0, &field)])
    }

    #[test]
    fn the_text_to_type_is_left_out_and_the_name_of_the_field_is_not() {
        for (instruction, value, left) in [
            ("Type \"rain jacket\" in the search box", None, "Type in the search box"),
            ("Type Ada into the name field", None, "Type into the name field"),
            ("Type my email into the box", None, "Type my email into the box"),
            ("Use ada@example.com to sign in", None, "Use to sign in"),
            ("Set the PIN to 1234", Some("1234"), "Set the PIN to"),
            ("Enter the email", Some("email"), "Enter the email"),
            ("Enter the age", Some("a"), "Enter the age"),
            ("Type 'Email' in “Subject” field", None, "Type in “Subject” field"),
            ("Saisir « l'été » dans « Email »", None, "Saisir dans « Email »"),
            (
                "Enter the child's and the parent's names",
                None,
                "Enter the child's and the parent's names",
            ),
        ] {
            assert_eq!(read(Action::Fill, instruction, value).text, left);
        }
    }

    #[test]
    fn a_name_counts_by_how_it_is_brought_up() {
        for (instruction, name, mention) in [
            ("new", "Hacker News", Mention::Absent),
            ("sign in", "Sign in", Mention::Whole),
            ("Click on the \"ok\" button.", "OK", Mention::Whole),
            ("Click Go", "Go", Mention::Whole),
            ("Go to the basket", "Go", Mention::Absent),
            ("Sign in", "Sign", Mention::Object),
            ("open news in the footer", "News", Mention::Object),
            ("Share it with the Tumblr button", "Tumblr", Mention::Object),
            ("Delete \"Report\"", "Report", Mention::Marked),
            ("Open Gift Cards", "Gift", Mention::InPassing),
            ("Do not click delete", "Delete", Mention::InPassing),
        ] {
            let found = read(Action::Click, instruction, None).mention(&words::of(name));
            assert_eq!(found, mention, "{instruction}");
        }
    }
}
