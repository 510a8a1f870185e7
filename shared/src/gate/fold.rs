//! Folds typography away, remembering where each byte came from.
//!
//! The page and the quote are folded by the same rules, and then compared exactly.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::canonical_combining_class;

use super::letters::{is_currency, is_invisible, is_word, plain, shift_sign};
use crate::text::{Mark, MarkKind};

/// A dash that is the sign of a number. It matches no other dash.
pub(super) const MINUS: char = '−';

/// Folded text.
#[derive(Default)]
pub(super) struct Folded {
    pub text: String,
    /// For each byte, where its character starts in the source.
    starts: Vec<u32>,
    /// For each byte, that character's length, with its accents.
    lengths: Vec<u8>,
}

impl Folded {
    /// The source range of a non-empty folded range.
    pub fn source_of(&self, range: Range<usize>) -> Range<usize> {
        let last = range.end - 1;
        self.starts[range.start] as usize
            ..self.starts[last] as usize + usize::from(self.lengths[last])
    }

    /// Where the character at the folded offset `at` starts in the source.
    pub fn source_at(&self, at: usize) -> Option<usize> {
        self.starts.get(at).map(|&start| start as usize)
    }

    /// Whether `at` falls inside what one source character became, like the `fi` of `ﬁ`.
    pub fn is_inside_character(&self, at: usize) -> bool {
        at > 0
            && self.starts.get(at) == self.starts.get(at - 1)
            && self.text.as_bytes()[at - 1] != b' '
    }

    /// The first folded offset that comes from `source` or later.
    pub fn offset_of(&self, source: usize) -> usize {
        self.starts.partition_point(|&start| (start as usize) < source)
    }

    /// Makes the last character stand for the source as far as `end`.
    fn lengthen(&mut self, end: u32) {
        if let Some((start, length)) = self.starts.last().zip(self.lengths.last_mut()) {
            *length = u8::try_from(end - start).unwrap_or(*length);
        }
    }

    fn push(&mut self, c: char, start: u32, length: u8) {
        if c == ' ' && (self.text.is_empty() || self.text.ends_with(' ')) {
            return;
        }
        self.text.push(c);
        self.starts.resize(self.text.len(), start);
        self.lengths.resize(self.text.len(), length);
    }
}

/// Folds text that has no marks.
pub(super) fn fold_plain(text: &str) -> String {
    fold(text, Reading::default()).text
}

/// One way to read a text aloud. Each list is in the text's order.
#[derive(Clone, Copy, Default)]
pub(super) struct Reading<'a> {
    /// Each becomes a space.
    pub skipped: &'a [Mark],
    pub recased: &'a [Mark],
    /// Hyphens at the ends of lines, which are dropped.
    pub joints: &'a [Mark],
    /// In place of each tab.
    pub delimiter: Option<char>,
}

pub(super) fn fold(text: &str, reading: Reading) -> Folded {
    fold_spacing(&fold_letters(text, reading))
}

fn fold_letters(text: &str, reading: Reading) -> Folded {
    let Reading { mut skipped, mut recased, mut joints, delimiter } = reading;
    let mut out = Folded::default();
    let mut shift = None;
    let mut chars = text.char_indices().peekable();
    while let Some((at, c)) = chars.next() {
        let mut end = at + c.len_utf8();
        while let Some((_, accent)) = chars.next_if(|&(_, next)| is_accent(next) && end - at < 64) {
            end += accent.len_utf8();
        }
        let (start, length) = (at as u32, (end - at) as u8);
        if covering(&mut skipped, at).is_some() {
            out.push(' ', start, length);
            continue;
        }
        if covering(&mut joints, at).is_some() {
            continue;
        }
        let c = delimiter.filter(|_| c == '\t').unwrap_or(c);
        if !is_invisible(c) {
            let before = std::mem::replace(&mut shift, shift_sign(c));
            match (before, shift) {
                (None, Some(sign)) if ends_in_number(&out.text) => out.push(sign, start, length),
                (Some(other), Some(sign)) if other != sign => out.push(sign, start, length),
                (Some(_), None) if c.is_numeric() => out.push(' ', start, length),
                _ => {}
            }
        }
        let starts_word = || !out.text.trim_end_matches('\'').ends_with(is_word);
        let cased: Option<String> = match covering(&mut recased, at) {
            Some(MarkKind::Lowercase) => Some(text[at..end].to_lowercase()),
            Some(MarkKind::Capitalized) if !starts_word() => None,
            Some(_) => Some(text[at..end].to_uppercase()),
            None => None,
        };
        let mut emit = |c| out.push(c, start, length);
        if cased.is_none() && end <= at + c.len_utf8() {
            plain(c, &mut emit);
        } else {
            cased.as_deref().unwrap_or(&text[at..end]).nfd().for_each(|c| plain(c, &mut emit));
        }
    }
    out
}

/// Keeps only the spaces that part words or numbers, and tells a minus sign from a dash.
fn fold_spacing(letters: &Folded) -> Folded {
    let mut out = Folded::default();
    for (at, c) in letters.text.char_indices() {
        let (before, after) = (&letters.text[..at], &letters.text[at + c.len_utf8()..]);
        let folded = match c {
            ' ' if !parts_tokens(&out.text, after) => continue,
            '-' if before.ends_with('-') => {
                out.lengthen(letters.starts[at] + u32::from(letters.lengths[at]));
                continue;
            }
            // km^2 is how km² is typed, and s^-1 how s⁻¹ is.
            '^' if is_power(before, after.trim_start_matches('-')) => continue,
            '-' if before.strip_suffix('^').is_some_and(|base| is_power(base, after)) => c,
            '-' if is_sign(before, after.trim_start_matches('-')) => MINUS,
            _ => c,
        };
        out.push(folded, letters.starts[at], letters.lengths[at]);
    }
    out
}

fn is_power(base: &str, exponent: &str) -> bool {
    base.ends_with(char::is_alphabetic) && starts_with_digit(exponent)
}

/// Whether a dash between these two texts is the sign of a number.
pub(super) fn is_sign(before: &str, after: &str) -> bool {
    let number = after.strip_prefix(is_currency).unwrap_or(after);
    starts_with_digit(number.strip_prefix('.').unwrap_or(number))
        && !before.ends_with(|c| is_word(c) || matches!(c, ')' | '%'))
}

fn parts_tokens(before: &str, after: &str) -> bool {
    let separator = ['.', ',', ':', '/', '\''];
    (before.ends_with(is_word) && after.starts_with(is_word))
        || (before.strip_suffix(separator).is_some_and(ends_with_digit) && starts_with_digit(after))
        || after.strip_prefix(separator).is_some_and(|rest| {
            starts_with_digit(rest) && (after.starts_with('.') || ends_with_digit(before))
        })
}

fn ends_in_number(text: &str) -> bool {
    text.ends_with(')') || ends_with_digit(text.strip_suffix(['.', ',']).unwrap_or(text))
}

pub(super) fn starts_with_digit(text: &str) -> bool {
    text.starts_with(char::is_numeric)
}

pub(super) fn ends_with_digit(text: &str) -> bool {
    text.ends_with(char::is_numeric)
}

fn is_accent(c: char) -> bool {
    !c.is_ascii() && canonical_combining_class(c) != 0
}

/// The kind of the mark that covers `at`, dropping from `marks` those that end before it.
fn covering(marks: &mut &[Mark], at: usize) -> Option<MarkKind> {
    while marks.first().is_some_and(|mark| mark.end <= at) {
        *marks = &marks[1..];
    }
    marks.first().filter(|mark| mark.start <= at).map(|mark| mark.kind)
}

/// Whether a digit is raised in one of two texts and lowered in the other. Folded, x² is x₂.
pub(super) fn shifts_conflict(one: &str, other: &str) -> bool {
    let shifts = |text: &str| -> Vec<Option<char>> {
        let digits = text.char_indices().filter(|(_, c)| c.is_numeric());
        digits.map(|(at, c)| shift_sign(c).or(text[..at].ends_with('^').then_some('^'))).collect()
    };
    let (one, other) = (shifts(one), shifts(other));
    one.len() == other.len()
        && one.iter().zip(other).any(|(a, b)| a.zip(b).is_some_and(|(a, b)| a != b))
}
