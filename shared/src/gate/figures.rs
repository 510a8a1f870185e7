//! Compares the figures of a statement with those of its quotes.

use unicode_normalization::UnicodeNormalization;

use super::fold::{MINUS, fold_plain};
use super::letters::{ascii_digit, is_currency, is_word};
use crate::text::lists;

const SMALL_NUMBERS: &str = "zero one two three four five six seven eight nine ten eleven twelve \
    thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty";
const TENS: &str = "thirty forty fifty sixty seventy eighty ninety";
const SCALES: [(f64, &str); 7] = [
    (1e2, "hundred"),
    (1e3, "thousand tausend тыс тысяч тысячи"),
    (1e5, "lakh"),
    (
        1e6,
        "million millions millionen mio mn millones millón milhões milhão milioni milione miljoen млн",
    ),
    (1e7, "crore"),
    (
        1e9,
        "billion milliard milliards milliarde milliarden mrd bn miliardi miliardo miljard bilhões млрд",
    ),
    (1e12, "trillion tn"),
];

/// The figures in `statement` that no passage has, however either spells them.
pub fn unsupported_figures(statement: &str, passages: &[&str]) -> Vec<String> {
    let mut supported = Vec::new();
    for passage in passages.iter().flat_map(|passage| passage.split('\t')).map(in_ascii_digits) {
        for figure in figures(&passage) {
            let scaled = figure.values.iter().map(|value| value * figure.scale);
            supported.extend(scaled.chain(figure.values.iter().copied()).chain(figure.pieces()));
        }
        supported.extend(spelled_numbers(&passage));
    }
    let is_supported =
        |value: f64| supported.iter().any(|known| (known - value).abs() <= value.abs() * 1e-14);
    let statement = in_ascii_digits(statement);
    figures(&statement)
        .filter(|figure| !figure.values.iter().any(|value| is_supported(value * figure.scale)))
        .filter(|figure| !figure.values.is_empty() || !figure.pieces().all(is_supported))
        .map(|figure| figure.spelling.to_owned())
        .collect()
}

/// The factor of a word such as "million" at the start of `text`.
pub(super) fn scale_word(text: &str) -> Option<f64> {
    let word: String = text.nfc().take_while(|&c| is_word(c) && !c.is_numeric()).collect();
    let word = word.to_lowercase();
    SCALES.iter().find(|(_, words)| lists(words, &word)).map(|(factor, _)| *factor)
}

fn in_ascii_digits(text: &str) -> String {
    fold_plain(text).chars().map(ascii_digit).collect()
}

struct Figure<'a> {
    spelling: &'a str,
    /// 1,200 has two values, as a comma is also a decimal mark. A date or a version has none.
    values: Vec<f64>,
    /// From a following word such as "million".
    scale: f64,
}

impl Figure<'_> {
    /// The numbers in something that is not one number: 24.12.2026, or two that read like 12 500.
    fn pieces(&self) -> impl Iterator<Item = f64> {
        let separators: &[char] =
            if self.values.is_empty() { &['.', ',', ' ', '\''] } else { &[' '] };
        let pieces = self.spelling.split(separators).filter(|piece| *piece != self.spelling);
        pieces.filter_map(|piece| piece.parse().ok())
    }
}

fn figures(folded: &str) -> impl Iterator<Item = Figure<'_>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let mut start = at + folded[at..].find(|c: char| c.is_ascii_digit())?;
        at = start + number_length(&folded[start..]);
        if folded[..start]
            .strip_suffix('.')
            .is_some_and(|left| left.is_empty() || left.ends_with([' ', MINUS]))
        {
            start -= 1;
        }
        let negative = folded[..start].trim_end_matches(is_currency).ends_with(MINUS);
        let spelling = &folded[start..at];
        let signed = |value: f64| if negative { -value } else { value };
        let values =
            [('.', ','), (',', '.')].into_iter().filter_map(|marks| value(spelling, marks));
        Some(Figure { spelling, values: values.map(signed).collect(), scale: scale(&folded[at..]) })
    })
}

fn number_length(text: &str) -> usize {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let first = digits(text);
    let mut length = first;
    loop {
        let group = text.get(length + 1..).map_or(0, digits);
        match text.as_bytes().get(length) {
            Some(b'.' | b',') if group > 0 => length += 1 + group,
            Some(b' ' | b'\'') if group == 3 && first <= 3 => length += 1 + group,
            _ => return length,
        }
    }
}

/// The value under one convention, if the spelling fits it.
fn value(spelling: &str, (decimal, thousands): (char, char)) -> Option<f64> {
    let (whole, fraction) = spelling.split_once(decimal).unwrap_or((spelling, "0"));
    let groups: Vec<_> = whole.split([thousands, ' ', '\'']).collect();
    // India groups by two above the last three: 12,00,000.
    let well_grouped = match groups[..] {
        [first, ref middle @ .., last] => {
            first != "0"
                && last.len() == 3
                && middle.iter().all(|group| (2..=3).contains(&group.len()))
        }
        _ => true,
    };
    format!("0{}.{fraction}", groups.concat()).parse().ok().filter(|_| well_grouped)
}

fn scale(after: &str) -> f64 {
    let mut next = after.chars();
    match (next.next(), next.next().is_some_and(|c| c.is_ascii_alphabetic())) {
        (Some('k' | 'K'), false) | (Some('千'), _) => 1e3,
        (Some('万' | '萬'), _) => 1e4,
        (Some('m' | 'M'), false) => 1e6,
        (Some('億' | '亿'), _) => 1e8,
        (Some('b' | 'B'), false) => 1e9,
        (Some('兆'), _) => 1e12,
        _ => scale_word(after.trim_start()).unwrap_or(1.0),
    }
}

/// English numbers below a hundred, like "twenty-five", each also times its scale word.
fn spelled_numbers(text: &str) -> Vec<f64> {
    let mut words = text.split(|c: char| !c.is_alphabetic()).peekable();
    let mut numbers = Vec::new();
    while let Some(word) = words.next() {
        let Some(mut number) = number_word(word) else { continue };
        let is_units = |word: &&str| number >= 20.0 && number_word(word).is_some_and(|n| n < 10.0);
        number += words.next_if(is_units).and_then(number_word).unwrap_or(0.0);
        let scale = words.peek().and_then(|word| scale_word(word)).unwrap_or(1.0);
        numbers.extend([number, number * scale]);
    }
    numbers
}

fn number_word(word: &str) -> Option<f64> {
    let position =
        |list: &str| list.split(' ').position(|listed| listed.eq_ignore_ascii_case(word));
    position(SMALL_NUMBERS)
        .or_else(|| position(TENS).map(|tens| 30 + 10 * tens))
        .map(|number| number as f64)
}
