//! Compares the figures of a statement with those of its quotes.

use super::fold::{MINUS, fold_plain};

const SMALL_NUMBERS: &str = "zero one two three four five six seven eight nine ten eleven twelve \
    thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty";
const TENS: &str = "thirty forty fifty sixty seventy eighty ninety";

/// The figures in `statement` that no passage has, however either spells them.
pub fn unsupported_figures(statement: &str, passages: &[&str]) -> Vec<String> {
    let mut supported = Vec::new();
    for passage in passages.iter().map(|passage| fold_plain(passage)) {
        for figure in figures(&passage) {
            let scaled = figure.values.iter().map(|value| value * figure.scale);
            supported.extend(scaled.chain(figure.values.iter().copied()).chain(figure.pieces()));
        }
        supported.extend(passage.split(|c: char| !c.is_alphabetic()).filter_map(number_word));
    }
    let is_supported =
        |value: f64| supported.iter().any(|known| (known - value).abs() <= value.abs() * 1e-14);
    let statement = fold_plain(statement);
    figures(&statement)
        .filter(|figure| !figure.values.iter().any(|value| is_supported(value * figure.scale)))
        .filter(|figure| !figure.values.is_empty() || !figure.pieces().all(is_supported))
        .map(|figure| figure.spelling.to_owned())
        .collect()
}

struct Figure<'a> {
    spelling: &'a str,
    /// 1,200 has two values, as a comma is also a decimal mark. A date or a version has none.
    values: Vec<f64>,
    /// From a following word such as "million".
    scale: f64,
}

impl Figure<'_> {
    /// The numbers in something that is not one number: 24.12.2026, or cells that read like 12 500.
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
        let negative =
            folded[..start].trim_end_matches(super::letters::is_currency).ends_with(MINUS);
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
    let word: String = after.trim_start().chars().take_while(char::is_ascii_alphabetic).collect();
    match (word.to_lowercase().as_str(), after.chars().next()) {
        ("hundred", _) => 1e2,
        ("thousand", _) | ("k", Some('k' | 'K')) | (_, Some('千')) => 1e3,
        (_, Some('万' | '萬')) => 1e4,
        ("million" | "millions" | "millionen" | "mio" | "mn", _) | ("m", Some('m' | 'M')) => 1e6,
        (_, Some('億' | '亿')) => 1e8,
        ("billion" | "milliard" | "milliards" | "milliarden" | "mrd" | "bn", _)
        | ("b", Some('b' | 'B')) => 1e9,
        ("trillion" | "tn", _) | (_, Some('兆')) => 1e12,
        _ => 1.0,
    }
}

fn number_word(word: &str) -> Option<f64> {
    let position =
        |list: &str| list.split(' ').position(|listed| listed.eq_ignore_ascii_case(word));
    position(SMALL_NUMBERS)
        .or_else(|| position(TENS).map(|tens| 30 + 10 * tens))
        .map(|number| number as f64)
}
