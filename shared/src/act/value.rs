//! Whether a field took the value that it was given.

use super::number::Number;
use crate::element::Choice;
use crate::refusal::{Code, Refusal};
use crate::text::single_spaced;

/// What masks put between the parts of a value, and swap for one another.
const SEPARATORS: &str = "-–()/.";

/// A number with fewer digits is no telephone's.
const MIN_PHONE: usize = 7;

/// Whether a field holds what it was given, give or take the formatting of a mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kept {
    Yes,
    No,
    Unsure,
}

impl Kept {
    pub fn of(wanted: &str, held: &str) -> Self {
        let readings = ['.', ','].map(|decimal| Number::shown(held, decimal));
        match (Number::plain(wanted), readings) {
            _ if wanted == held || has_country_code(wanted, held) => Self::Yes,
            (Some(number), [Some(with_point), _]) if number == with_point => Self::Yes,
            // As 1.250 is, which is 1250 only in some countries.
            (Some(number), [Some(_), Some(with_comma)]) if number == with_comma => Self::Unsure,
            (Some(number), [None, Some(with_comma)]) if number == with_comma => Self::Yes,
            (Some(_), [Some(_), _] | [_, Some(_)]) => Self::No,
            _ => is_spelt_alike(wanted, held).into(),
        }
    }

    /// Whether it has just the letters and digits that were typed, in another order.
    pub fn is_shuffled(wanted: &str, held: &str) -> bool {
        let [mut wanted, mut held] =
            [wanted, held].map(|text| Vec::from_iter(text.chars().filter(|c| c.is_alphanumeric())));
        let differs = wanted != held;
        wanted.sort_unstable();
        held.sort_unstable();
        differs && wanted == held
    }

    /// In code, indentation and case count.
    pub fn of_code(wanted: &str, held: &str) -> Self {
        wanted
            .trim_end()
            .lines()
            .map(str::trim_end)
            .eq(held.trim_end().lines().map(str::trim_end))
            .into()
    }

    /// For an editor that draws only some of its lines, and perhaps their numbers.
    pub fn in_part(typed: &str, drawn: &str) -> Self {
        let bare = |text: &str| text.split_whitespace().collect::<String>();
        let last = typed.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default();
        if bare(drawn).contains(&bare(last)) { Self::Unsure } else { Self::No }
    }
}

impl From<bool> for Kept {
    fn from(is_kept: bool) -> Self {
        if is_kept { Self::Yes } else { Self::No }
    }
}

/// Whether `held` is the telephone number `wanted`, as it is dialled from abroad.
fn has_country_code(wanted: &str, held: &str) -> bool {
    let digits = |text: &str| text.matches(|c: char| c.is_ascii_digit()).collect::<String>();
    let is_national = !wanted.contains(|c: char| c == '+' || c.is_alphabetic());
    let (national, whole) = (digits(wanted), digits(held));
    let code = whole.strip_suffix(national.strip_prefix('0').unwrap_or(&national));
    is_national
        && held.trim_start_matches([' ', '(']).starts_with('+')
        && national.len() >= MIN_PHONE
        && code.is_some_and(|code| (1..=4).contains(&code.len()))
}

fn is_spelt_alike(wanted: &str, held: &str) -> bool {
    let (wanted, held) = (pieces(wanted), pieces(held));
    let last = wanted.len() - 1;
    let is_space = |c: char| c.is_whitespace();
    wanted.len() == held.len()
        && wanted.iter().zip(&held).enumerate().all(
            |(at, ((gap, letter), (held_gap, held_letter)))| {
                let may_go = |c: char| match at == 0 || at == last {
                    // A sign, or a leading point, is part of the number.
                    true => is_space(c) || "()".contains(c),
                    false => (is_space(c) || SEPARATORS.contains(c)) && !held_gap.is_empty(),
                };
                let mut rest = held_gap.chars();
                letter.to_lowercase().eq(held_letter.to_lowercase())
                    && gap.chars().all(|c| may_go(c) || rest.any(|held| held == c))
            },
        )
}

/// Each letter or digit with what stands before it, and then what stands after the last.
fn pieces(text: &str) -> Vec<(&str, char)> {
    let letters = text.chars().filter(|c| c.is_alphanumeric()).chain(['\0']);
    text.split(char::is_alphanumeric).zip(letters).collect()
}

/// The option with this label. Case and spacing count only where they tell options apart.
pub fn choose(options: &[Choice], label: &str) -> Result<usize, Refusal> {
    let fold = |text: &str| single_spaced(text).to_lowercase();
    let wanted = fold(label);
    let alike = options.iter().enumerate().filter(|(_, option)| fold(&option.label) == wanted);
    match alike.min_by_key(|(_, option)| (option.label != label, option.disabled)) {
        Some((_, option)) if option.disabled => {
            Err(Refusal::new(Code::NotActionable, "that option is disabled", "Choose another."))
        }
        Some((index, _)) => Ok(index),
        None => {
            let mut labels: Vec<_> = options.iter().filter(|option| !option.disabled).collect();
            labels.sort_by_key(|option| !fold(&option.label).contains(&wanted));
            let labels: Vec<_> = labels.iter().map(|option| option.label.as_str()).collect();
            let refusal = Refusal::new(
                Code::ValueRejected,
                "no option has that label",
                "Give one of `options`.",
            );
            Err(refusal.with_untrusted("options", &labels.join(" | ")))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formatting_is_forgiven_and_loss_is_not() {
        for (wanted, held, kept) in [
            ("5551234567", "(555) 123-4567", true),
            ("555-123-4567", "(555) 123 4567", true),
            ("de89 3704", "DE89 3704", true),
            ("1200", "$1,200", true),
            ("one\ntwo ", "one\n\ntwo", true),
            ("", "(___) ___", true),
            ("Lisbon", "Lisb", false),
            ("Lisbon", "PortoLisbon", false),
            ("12.50", "1250", false),
            ("-5", "5", false),
            ("a b", "ab", false),
            ("a+b@c.example", "a.b@c.example", false),
            ("Done!", "Done", false),
            ("ok 👍", "ok", false),
            ("", "left", false),
            ("125", "1.25", false),
            ("125", "1,25 €", false),
            ("125", "125.00", true),
            ("12.5", "12,50 €", true),
            ("1234567.5", "CHF 1’234’567.50", true),
            ("1234.5", "1.234,50", true),
            ("5", "-5", false),
            ("5", ".5", false),
            ("5", "05", true),
            ("01234", "1234", false),
            ("12312030", "12/31/2030", true),
            ("5551234567", "555.123.4567", true),
            ("5551234567", "+1 (555) 123-4567", true),
            ("030 1234567", "+49 30 1234567", true),
            ("5551234567", "+1 (555) 123-456", false),
            ("5551234567", "15551234567", false),
        ] {
            assert_eq!(Kept::of(wanted, held), kept.into(), "{wanted:?} and {held:?}");
        }
        assert_eq!(Kept::of("1250", "1.250"), Kept::Unsure);
        assert_eq!(Kept::of_code("if a:\n  b\nc\n", "if a:\r\n  b\r\nc"), Kept::Yes);
        assert_eq!(Kept::of_code("if a:\n  b\nc", "if a:\n  b\n  c"), Kept::No);
    }
}
