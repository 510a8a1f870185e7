//! The words of a statement that a source must have, in the form in which they are compared.

use std::ops::Range;
use waybill_shared::text::lists;

use super::language::Language;
use crate::ranker::words;

/// Letters that two forms of a word have in common.
const STEM: usize = 6;
const MONTHS: &str =
    "january february march april june july august september october november december";
const COUNTS: [&str; 2] = [
    "zero one two three four five six seven eight nine ten eleven twelve",
    "zeroth first second third fourth fifth sixth seventh eighth ninth tenth",
];
/// Words that claim more than a sentence without them does. Without accents.
const ABSOLUTES: &str = "all always best entirely every exclusively fastest guaranteed guarantees \
    impossible largest must never none only unlimited \
    alle allen ausschließlich garantiert immer jede jeder jedes muss mussen nie niemals nur stets \
    doit doivent garantit jamais seul seule toujours tous toutes uniquement \
    nunca siempre solo todas todos";
/// Words before which a statement may be cut into clauses.
const JOINS: &str = "after although and because before but when where which while \
    aber obwohl sowie und wahrend weil alors car et mais aunque pero porque";

#[derive(Clone, Debug)]
pub struct Term {
    pub key: String,
    /// In the statement.
    pub place: Range<usize>,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Word,
    Name,
    Number,
}

/// Each once, in order.
pub fn of_statement(text: &str, language: Language) -> Vec<Term> {
    let mut terms = Vec::<Term>::new();
    let figures: Vec<_> = figures(text).collect();
    for (word, place) in words::placed(text) {
        let (written, before) = (&text[place.clone()], &text[..place.start]);
        let is_ending =
            before.ends_with(char::is_numeric) && ["st", "nd", "rd", "th"].contains(&word.as_str());
        // As in ServerName, whose stem would be that of ServerAlias.
        let is_identifier = written.chars().skip(1).any(char::is_uppercase);
        let is_first =
            before.trim_end().ends_with([':', ';']) || !before.contains(char::is_alphanumeric);
        let is_capitalized = written.starts_with(char::is_uppercase) && !is_first;
        if is_ending || (language.is_idle(&word) && !(is_identifier && written.len() > 2)) {
            continue;
        }
        let kind = match () {
            () if word.is_number() => Kind::Number,
            () if is_identifier || (is_capitalized && language != Language::GERMAN) => Kind::Name,
            () => Kind::Word,
        };
        let is_whole = is_identifier && word.as_str().len() > STEM;
        let key = if is_whole { word.as_str().to_owned() } else { stem(word.as_str()) };
        let figure = figures.iter().find(|(_, whole)| whole.contains(&place.start));
        let (key, place) = figure.cloned().unwrap_or((key, place));
        if terms.iter().all(|term| term.key != key) {
            terms.push(Term { key, place, kind });
        }
    }
    terms
}

/// Every key that a term of a statement could have for these words.
pub fn keys(text: &str) -> impl Iterator<Item = String> {
    words::of(text)
        .into_iter()
        .flat_map(|word| {
            let whole = (word.as_str().len() > STEM).then(|| word.as_str().to_owned());
            whole.into_iter().chain([stem(word.as_str())])
        })
        .chain(figures(text).map(|(key, _)| key))
}

/// The numbers that have a mark inside, like 3.2 and 6,700, each as one key.
fn figures(text: &str) -> impl Iterator<Item = (String, Range<usize>)> {
    let runs = text.split(|c: char| !c.is_ascii_digit() && c != '.' && c != ',');
    let runs = runs.map(|run| run.trim_matches(['.', ','])).filter(|run| run.contains(['.', ',']));
    runs.map(move |run| {
        let (start, groups) =
            (run.as_ptr().addr() - text.as_ptr().addr(), Vec::from_iter(run.split(['.', ','])));
        let is_thousands = groups[1..].iter().all(|group| group.len() == 3);
        (groups.join(if is_thousands { "" } else { "." }), start..start + run.len())
    })
}

/// The words of `statement` like "always" or "only" that `passages` lack.
pub fn absolutes<'a>(statement: &'a str, passages: &str) -> Vec<&'a str> {
    let read = words::of(passages);
    let is_added = |word: &words::Word| lists(ABSOLUTES, word.as_str()) && !read.contains(word);
    let added = words::placed(statement).into_iter().filter(|(word, _)| is_added(word));
    added.map(|(_, place)| &statement[place]).collect()
}

/// Its parts between commas and conjunctions, each with at least two terms.
pub fn clauses(statement: &str, terms: &[Term]) -> Vec<Range<usize>> {
    let joins =
        words::placed(statement).into_iter().filter(|(word, _)| lists(JOINS, word.as_str()));
    let marks =
        statement.match_indices([',', ';', '(', ')', '—', '、', '，']).filter(|(at, mark)| {
            !statement[at + mark.len()..].trim_start().starts_with(char::is_numeric)
        });
    let mut cuts: Vec<_> =
        joins.map(|(_, place)| place.start).chain(marks.map(|(at, _)| at)).collect();
    cuts.sort_unstable();
    let holds = |range: Range<usize>| {
        terms.iter().filter(|term| range.contains(&term.place.start)).count() >= 2
    };
    let (mut clauses, mut start) = (Vec::new(), 0);
    for cut in cuts {
        if holds(start..cut) && holds(cut..statement.len()) {
            clauses.push(std::mem::replace(&mut start, cut)..cut);
        }
    }
    clauses.push(start..statement.len());
    clauses
}

fn stem(word: &str) -> String {
    if word.starts_with(|c: char| c.is_ascii_digit()) {
        return word[..word.floor_char_boundary(word.len() - 1)].trim_start_matches('0').to_owned()
            + &word[word.floor_char_boundary(word.len() - 1)..];
    }
    if let Some(count) = COUNTS.iter().find_map(|list| list.split(' ').position(|it| it == word)) {
        return count.to_string();
    }
    let is_short_for =
        |month: &&str| (word.len() == 3 || word == "sept") && month.starts_with(word);
    let word = MONTHS.split(' ').find(is_short_for).unwrap_or(word);
    let bare =
        ["ing", "ed", "en", "es", "s", "e"].iter().filter_map(|ending| word.strip_suffix(ending));
    bare.into_iter().find(|bare| bare.len() >= 3).unwrap_or(word).chars().take(STEM).collect()
}
