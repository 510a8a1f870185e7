//! Words in quotation marks.

use std::ops::Range;

/// Each opening mark, with those that close it.
const MARKS: [(char, &str); 8] = [
    ('"', "\"”"),
    ('“', "”\""),
    ('„', "“”\""),
    ('«', "»"),
    ('»', "«"),
    ('‘', "’"),
    ('「', "」"),
    ('『', "』"),
];
/// A mark that is not closed within this many bytes opened nothing.
const LONGEST: usize = 2000;

/// What stands between the marks, outside `code`.
pub(super) fn find(text: &str, code: &[Range<usize>]) -> Vec<Range<usize>> {
    let is_prose = |at: usize| !code.iter().any(|code| code.contains(&at));
    let is_in_word = |c: char| c.is_alphanumeric() && c < '\u{3000}';
    let (mut found, mut read) = (Vec::new(), 0);
    for (at, mark) in text.char_indices() {
        let Some((_, closers)) = MARKS.iter().find(|(opener, _)| *opener == mark) else { continue };
        // A mark after a figure is one of inches.
        if at < read || !is_prose(at) || text[..at].ends_with(is_in_word) {
            continue;
        }
        let start = at + mark.len_utf8();
        let rest = &text[start..text.floor_char_boundary(start + LONGEST)];
        let closes = |(offset, closer): &(usize, &str)| {
            is_prose(start + offset) && !rest[offset + closer.len()..].starts_with(is_in_word)
        };
        if let Some((length, closer)) = rest.match_indices(|c| closers.contains(c)).find(closes) {
            found.push(start..start + length);
            read = start + length + closer.len();
        }
    }
    found
}

/// As the gate is to look for them: a writer's punctuation at the end is not the source's, and
/// words in square brackets stand for others.
pub(super) fn as_quote(words: &str) -> String {
    let mut quote = String::new();
    for (position, piece) in words.split(['[', ']']).enumerate() {
        let is_letter = piece.chars().count() == 1 && piece != "…";
        quote.push_str(if position % 2 == 0 || is_letter { piece } else { " ... " });
    }
    quote.trim_matches(|c: char| c.is_whitespace() || ".,;:!?…。、".contains(c)).to_owned()
}
