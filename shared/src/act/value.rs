//! Whether a field took the value that it was given.

use crate::element::Choice;
use crate::refusal::{Code, Refusal};

/// What masks put between the parts of a value, and swap for one another.
const SEPARATORS: &str = "-–()/.";

/// Whether `held` is `wanted`, give or take the formatting of a mask.
pub fn is_kept(wanted: &str, held: &str) -> bool {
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
    let fold = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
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
        ] {
            assert_eq!(is_kept(wanted, held), kept, "{wanted:?} and {held:?}");
        }
    }
}
