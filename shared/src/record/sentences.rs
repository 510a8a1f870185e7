//! Where a text is cut into the leaves of its sentence tree.
//!
//! A cited bundle shows every leaf that a quote touches. A cut too many costs a little context, and
//! a cut too few gives a sentence away, so whatever may end a sentence does.

use unicode_segmentation::UnicodeSegmentation;

use crate::text::{Mark, MarkKind, lists};

/// A text with more sentences than this has several in each leaf.
const MAX_SENTENCES: usize = 500_000;
const STOPS: &str = ".!?…。！？｡؟۔।॥።։။។\u{37e}";
const CLOSERS: &str = "\"'”’»«“)]}」』）*_";
/// No sentence ends with these.
const ABBREVIATIONS: [&str; 4] = ["e.g.", "i.e.", " vs.", " cf."];
/// A dot before these is in a name.
const SUFFIXES: &str =
    "com org net edu gov io dev html htm pdf txt csv json xml js py rs md png jpg";

/// Cuts `text` into sentences, and cells. The lengths are stored, so a verifier needs no such rules.
pub fn sentence_lengths(text: &str, marks: &[Mark]) -> Vec<usize> {
    let (mut ends, mut start) = (Vec::new(), 0);
    let cells = text.split_inclusive(['\t', '\n']).flat_map(members);
    for piece in cells.flat_map(UnicodeSegmentation::split_sentence_bounds) {
        ends.extend(further_ends(piece).map(|end| start + end));
        start += piece.len();
        ends.push(start);
    }
    // A chat's messages are often parted only by line breaks, and a footnote mark hides a full stop.
    let ends_one = |mark: &&Mark| match mark.kind {
        MarkKind::LineBreak => true,
        MarkKind::Note => text.get(..mark.start).is_some_and(ends_sentence),
        _ => false,
    };
    let after =
        |mark: &Mark| Some(text.len() - text.get(mark.end..)?.trim_start_matches(' ').len());
    ends.extend(marks.iter().filter(ends_one).filter_map(after).filter(|end| *end > 0));
    ends.sort_unstable();
    ends.dedup();
    let per_leaf = ends.len().div_ceil(MAX_SENTENCES).max(1);
    let mut start = 0;
    let last = ends.chunks(per_leaf).filter_map(<[usize]>::last);
    last.map(|&end| end - std::mem::replace(&mut start, end)).collect()
}

/// Whether `text` ends as a sentence may.
pub fn ends_sentence(text: &str) -> bool {
    text.trim_end_matches(|c| CLOSERS.contains(c)).ends_with(|c| STOPS.contains(c))
}

/// Unicode ends no sentence before a digit or a small letter, nor in a chat or in Thai.
fn further_ends(piece: &str) -> impl Iterator<Item = usize> {
    let mut start = 0;
    let words = piece.trim_end().split_inclusive(|c: char| c.is_whitespace());
    words.flat_map(move |spaced| {
        let (at, word) = (start, spaced.trim_end());
        start += spaced.len();
        let so_far = piece[..start].trim_end();
        let is_last = piece[start..].starts_with(|c: char| !c.is_whitespace())
            && (ends_sentence(so_far) || ends_message(so_far) || so_far.ends_with(is_stopless))
            && !ABBREVIATIONS.iter().any(|short| so_far.ends_with(short));
        run_on_ends(word).map(move |end| at + end).chain(is_last.then_some(start))
    })
}

/// Where a word is really two with a stop and no space between them.
fn run_on_ends(word: &str) -> impl Iterator<Item = usize> {
    let is_name = word.contains(['/', '@', '_', '(', '=']) || word.starts_with("www.");
    let stops = if is_name { "" } else { word }.match_indices(['.', '…', '!', '?']);
    stops.filter_map(|(at, stop)| {
        let (before, after) = (word[..at].trim_end_matches('.'), &word[at + stop.len()..]);
        let next = after.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        let follows_word = before.chars().rev().take(2).filter(|c| c.is_alphabetic()).count() == 2;
        let starts_one = after.starts_with(|c: char| c.is_alphanumeric() || "$£€¥".contains(c));
        (follows_word && starts_one && !lists(SUFFIXES, next)).then_some(at + stop.len())
    })
}

/// An emoji or a smiley stands for a full stop.
fn ends_message(text: &str) -> bool {
    let is_emoji =
        |c| matches!(c, '\u{2600}'..='\u{27bf}' | '\u{fe0f}' | '\u{1f000}'..='\u{1faff}');
    text.ends_with(is_emoji)
        || [":)", ":(", ";)", ":-)", ":D"].iter().any(|smiley| text.ends_with(smiley))
}

/// In Thai and Lao, and in Chinese and Japanese chats, a space is what ends a sentence.
fn is_stopless(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{30ff}' | '\u{4e00}'..='\u{9fff}')
}

/// JSON on one line has no sentences, so it is cut before each name.
fn members(line: &str) -> impl Iterator<Item = &str> {
    let is_json = line.trim_start().starts_with(['{', '[']) && line.contains("\":");
    let commas = if is_json { line } else { "" }.match_indices(',').map(|(at, _)| at + 1);
    let ends = commas.filter(|end| line[*end..].trim_start().starts_with(['"', '{', '[']));
    let mut start = 0;
    ends.chain([line.len()]).map(move |end| &line[std::mem::replace(&mut start, end)..end])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `|` is where a leaf must end, and `{…}` is marked.
    fn check(kind: MarkKind, cut: &str) {
        let (mut text, mut marks) = (String::new(), Vec::new());
        for (i, piece) in cut.replace('|', "").split(['{', '}']).enumerate() {
            let start = text.len();
            text.push_str(piece);
            marks.extend((i % 2 == 1).then_some(Mark { kind, start, end: text.len() }));
        }
        let expected: Vec<_> = cut.replace(['{', '}'], "").split('|').map(str::len).collect();
        assert_eq!(sentence_lengths(&text, &marks), expected, "{cut}");
    }

    #[test]
    fn a_sentence_ends_whatever_the_next_starts_with() {
        for cut in [
            "The port closed on Monday. |14 staff were sent home. |Nobody knows.",
            "hi there. |the contract was signed friday.  |keep this to yourself.\n",
            "It was cancelled. |£40,000 is missing. |(see below) it says \"no.\" |iPhones sold.",
            "signed friday.|keep it quiet...|really 😀 |the pin is 4711 :) |bye",
            "well… |maybe",
            "أغلق الميناء. |14 موظفا غادروا؟ |نعم",
            "ท่าเรือปิดวันจันทร์ |พนักงานกลับบ้าน",
            "港は閉じた。|14人が帰った |秘密です",
            "It costs 4.7 million, e.g. at example.com or in a/b.c today.",
        ] {
            check(MarkKind::Note, cut);
        }
    }

    #[test]
    fn a_line_break_ends_a_message_and_a_note_hides_no_full_stop() {
        check(MarkKind::LineBreak, "see you at eight{ }|the code is 4711");
        check(MarkKind::Note, "It closed.|{¹²} |14 staff{³} left.");
    }
}
