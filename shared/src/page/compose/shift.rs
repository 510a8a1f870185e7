//! Raised and lowered text: an exponent, an index, a footnote mark or a reading.

use crate::page::facts::Style;
use crate::text::{LOWERED, RAISED, shift};

/// Raised after a number, these make an ordinal of it.
const ENDINGS: &str = "st nd rd th d e er re ère ème eme nde o a os as º ª h";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shift {
    Raised,
    Lowered,
    Ruby,
}

impl Shift {
    /// Common style sheets raise `<sup>` by positioning, so the tag counts as well as the alignment.
    pub fn of(tag: &str, style: &Style) -> Option<Self> {
        match (tag, style.vertical_align.as_str()) {
            ("rt", _) => Some(Self::Ruby),
            _ if !style.display.starts_with("inline") => None,
            ("sup", _) | (_, "super") => Some(Self::Raised),
            ("sub", _) | (_, "sub") => Some(Self::Lowered),
            _ => None,
        }
    }

    /// `text` with Unicode's own raised or lowered digits. `so_far` is the run that it goes on with.
    pub fn spell(self, so_far: &str, text: &str) -> String {
        let forms = match self {
            Self::Raised => RAISED,
            Self::Lowered => LOWERED,
            Self::Ruby => return text.to_owned(),
        };
        let is_prose = |c: char| c.is_alphabetic() || c == '[';
        let end =
            if so_far.contains(is_prose) { 0 } else { text.find(is_prose).unwrap_or(text.len()) };
        text[..end]
            .chars()
            .map(|c| shift(c, forms).unwrap_or(c))
            .chain(text[end..].chars())
            .collect()
    }
}

/// An exponent that Unicode cannot raise, as it is typed: 2ⁿ⁻¹ must not read as 2n−1.
pub(super) fn exponent(before: &str, run: &str) -> Option<String> {
    let last_word = before.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    let is_base = before.ends_with(|c: char| c.is_ascii_digit() || c == ')')
        || (last_word.chars().count() == 1 && last_word.starts_with(char::is_lowercase));
    let is_algebra = run.contains(char::is_alphabetic)
        && run.split(|c: char| !c.is_alphabetic()).all(|word| word.chars().count() <= 2)
        && !run.contains(['[', ','])
        && !ENDINGS.split(' ').chain(["tm", "sm"]).any(|ending| ending.eq_ignore_ascii_case(run));
    let is_simple = run.chars().count() == 1;
    (is_base && is_algebra).then(|| if is_simple { format!("^{run}") } else { format!("^({run})") })
}
