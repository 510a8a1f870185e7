//! Numbers as fields show them: with groups, a decimal point or comma, and a currency or a unit.

/// A currency or a unit has no more letters than this.
const MAX_UNIT: usize = 4;

/// One way to read a number. It has no zeros that say nothing.
#[derive(PartialEq, Eq)]
pub(super) struct Number {
    is_negative: bool,
    whole: String,
    fraction: String,
}

impl Number {
    /// What an agent means by `text`, if that is only a number. One with a leading zero is a code.
    pub fn plain(text: &str) -> Option<Self> {
        let digits = text.trim().trim_start_matches('-');
        let is_code =
            digits.starts_with('0') && digits[1..].starts_with(|c: char| c.is_ascii_digit());
        let is_plain = digits.chars().all(|c| c.is_ascii_digit() || c == '.');
        Self::shown(text, '.').filter(|_| is_plain && !is_code)
    }

    /// What `text` says where this is the decimal sign. None if it is no number there.
    pub fn shown(text: &str, decimal: char) -> Option<Self> {
        let is_digit = |c: char| c.is_ascii_digit();
        let start = text.find(is_digit)?;
        let start = start - usize::from(text[..start].ends_with(decimal));
        let (before, (body, after)) =
            (&text[..start], text[start..].split_at(text.rfind(is_digit)? + 1 - start));
        // As in ".5", where the comma is the decimal sign. "Rs.5" has no such doubt.
        let is_other_sign = before
            .strip_suffix(['.', ','])
            .is_some_and(|rest| !rest.ends_with(char::is_alphabetic));
        if is_other_sign
            || before.chars().chain(after.chars()).filter(|c| c.is_alphabetic()).count() > MAX_UNIT
        {
            return None;
        }
        let (whole, fraction) = body.split_once(decimal).unwrap_or((body, ""));
        let groups: Vec<_> =
            whole.split(|c: char| c.is_whitespace() || ",.'’".contains(c)).collect();
        let is_grouped = match &groups[..] {
            // India has groups of two before the last.
            [first, middle @ .., last] => {
                (1..=3).contains(&first.len())
                    && last.len() == 3
                    && middle.iter().all(|group| matches!(group.len(), 2 | 3))
            }
            _ => true,
        };
        let whole = groups.concat();
        (is_grouped && whole.chars().chain(fraction.chars()).all(is_digit)).then(|| Self {
            is_negative: before.contains(['-', '−']),
            whole: whole.trim_start_matches('0').to_owned(),
            fraction: fraction.trim_end_matches('0').to_owned(),
        })
    }
}
