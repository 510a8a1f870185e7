//! Whether a cut falls inside a word or a number.

use unicode_normalization::char::is_combining_mark;

use super::figures::scale_word;
use super::fold::{ends_with_digit, is_sign, starts_with_digit};
use super::letters::{is_currency, is_invisible, is_word, plain};

/// Characters looked at on each side of a cut.
const REACH: usize = 14;

/// Whether the characters on the two sides of `at` belong together.
pub(super) fn is_inside_token(text: &str, at: usize) -> bool {
    let shown = |c: &char| !is_invisible(*c);
    let mut before: Vec<_> =
        text[..at].chars().rev().filter(shown).take(REACH).map(simplify).collect();
    before.reverse();
    let after = text[at..].chars().filter(shown).take(REACH).map(simplify);
    let (before, after): (String, String) = (before.into_iter().collect(), after.collect());
    [in_word, in_compound, in_number, cuts_sign, cuts_measure]
        .iter()
        .any(|test| test(&before, &after))
}

/// One plain character for `c`, keeping apart cells, lines, and the dashes that part words.
fn simplify(c: char) -> char {
    let mut first = None;
    match c {
        '\t' | '\n' | '—' | '―' | '−' | '，' | '、' | '。' => return c,
        '¼'..='¾' | '⅐'..='⅞' => return '1',
        _ if c.is_lowercase() => return c,
        _ => plain(c, &mut |c| first = first.or(Some(c))),
    }
    first.unwrap_or(c)
}

fn in_word(before: &str, after: &str) -> bool {
    after.starts_with(is_combining_mark)
        || (before.ends_with(is_word) && after.starts_with(is_word))
        || (before.ends_with(is_numeral) && after.starts_with(is_numeral))
        || joined_by(&['点'], before, after).is_some_and(|(left, right)| {
            left.ends_with(is_numeral) && right.starts_with(is_numeral)
        })
}

fn is_numeral(c: char) -> bool {
    c.is_numeric() || "零一二三四五六七八九十百千万萬億亿兆两".contains(c)
}

/// "non-toxic", "10-20", "R&D", "C++", "can't". A possessive and an elided article are words of their own.
fn in_compound(before: &str, after: &str) -> bool {
    let letters = |text: &mut dyn Iterator<Item = char>| text.take_while(|&c| is_word(c)).count();
    joined_by(&['-', '−', '&'], before, after)
        .is_some_and(|(left, right)| left.ends_with(is_word) && right.starts_with(is_word))
        || (before.trim_end_matches('+').ends_with(|c: char| c.is_ascii_uppercase())
            && after.starts_with(['+', '#'])
            && !after.trim_start_matches(['+', '#']).starts_with(is_word))
        || joined_by(&['\''], before, after).is_some_and(|(left, right)| {
            let (left_length, right_length) =
                (letters(&mut left.chars().rev()), letters(&mut right.chars()));
            let possessive = left == before && right_length == 1 && right.starts_with(['s', 'S']);
            let article = right == after && left_length <= 2 && right_length > 2;
            left_length > 0 && right_length > 0 && !possessive && !article
        })
}

fn in_number(before: &str, after: &str) -> bool {
    let between_digits =
        |(left, right): (&str, &str)| ends_with_digit(left) && starts_with_digit(right);
    let digits = |text: &mut dyn Iterator<Item = char>| text.take_while(|c| c.is_numeric()).count();
    // 10 000, and the second half of 1 1/2.
    let is_group = |(left, right): (&str, &str)| {
        let is_fraction = right.trim_start_matches(char::is_numeric).starts_with('/');
        (1..=3).contains(&digits(&mut left.chars().rev()))
            && starts_with_digit(right)
            && (digits(&mut right.chars()) == 3 || is_fraction)
    };
    let is_power = |(left, right): (&str, &str)| {
        left.ends_with(|c| is_word(c) || c == ')')
            && right.trim_start_matches(['-', '−', '+']).starts_with(is_word)
    };
    let bare_fraction =
        before.strip_suffix('.').is_some_and(|left| !left.ends_with(|c| is_word(c) || c == '.'));
    joined_by(&['.', ',', ':', '/', '\'', '×', '·', '~'], before, after).is_some_and(between_digits)
        || joined_by(&['^'], before, after).is_some_and(is_power)
        || joined_by(&[' '], before, after).is_some_and(is_group)
        || (bare_fraction && starts_with_digit(after) && !before.ends_with(")."))
}

/// -3, -$3, <5, ±2 and √9 all say something else without their first character.
fn cuts_sign(before: &str, after: &str) -> bool {
    let signed = before.strip_suffix(is_currency).unwrap_or(before);
    // Japanese accounts mark a loss with a triangle.
    let symbol = signed.strip_suffix(['-', '−', '±', '<', '>', '≤', '≥', '~', '≈', '▲', '△']);
    let is_operated = before.ends_with(['√', '∛', '∜', '¬']) && after.starts_with(is_word);
    // Unlike a dash, these are signs even with a space after them.
    let spelled = ["−", "minus", "负", "零下", "マイナス"]
        .iter()
        .find_map(|sign| signed.trim_end_matches(' ').strip_suffix(sign))
        .filter(|left| !ends_with_digit(left.trim_end_matches(' ')));
    is_operated || symbol.or(spelled).is_some_and(|left| is_sign(left, after))
}

/// 15 %, 4.7 million, HK$5 and 5 mg/kg are each another amount without one of their parts.
fn cuts_measure(before: &str, after: &str) -> bool {
    let next = after.strip_prefix(' ').unwrap_or(after);
    let number = before.trim_end_matches(char::is_alphabetic);
    let has_unit = (1..=3).contains(&before[number.len()..].chars().count())
        && ends_with_digit(number.trim_end_matches(' '));
    (ends_with_digit(before) && (next.starts_with(['%', '‰']) || scale_word(next).is_some()))
        || (before.ends_with(|c: char| c.is_ascii_uppercase())
            && after.strip_prefix('$').is_some_and(starts_with_digit))
        || (has_unit
            && after.strip_prefix('/').is_some_and(|per| per.starts_with(char::is_alphabetic)))
}

/// The texts on the two sides of a joining character that touches the cut.
fn joined_by<'a>(joiners: &[char], before: &'a str, after: &'a str) -> Option<(&'a str, &'a str)> {
    match (before.strip_suffix(joiners), after.strip_prefix(joiners)) {
        (Some(left), _) => Some((left, after)),
        (_, Some(right)) => Some((before, right)),
        _ => None,
    }
}
