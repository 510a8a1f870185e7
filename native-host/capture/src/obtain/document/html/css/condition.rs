//! The conditions of `@media` and `@supports`. None is a condition that cannot be decided.

use cssparser::Parser;

use super::length::{HEIGHT, Units, WIDTH};
use super::property::{Grammar, Property};
use super::shorthand::{expand, longhands};
use super::value::{Part, by_commas, is_foreign, parts};

/// A `media` attribute.
pub fn media(text: &str) -> Option<bool> {
    queries(&parts(&mut Parser::new(text), true).ok()?)
}

pub fn queries(list: &[Part]) -> Option<bool> {
    if list.is_empty() { Some(true) } else { any(by_commas(list).map(query)) }
}

pub fn supports(condition: &[Part]) -> Option<bool> {
    logic(condition, |declaration| {
        let [Part::Word(name), Part::Sign(':'), value @ ..] = declaration else { return None };
        let name = name.to_ascii_lowercase();
        let is_checked = |own: &Property| !matches!(own.grammar(), Grammar::Any);
        let is_plain = !value.iter().any(|part| matches!(part, Part::Call(..)));
        match longhands(&name) {
            _ if name.starts_with("--") => Some(true),
            _ if is_foreign(&name) || value.iter().any(Part::is_foreign) => Some(false),
            [own] if is_checked(own) && is_plain => expand(&name, value, false).map(|_| true),
            _ => None,
        }
    })
}

fn query(query: &[Part]) -> Option<bool> {
    let (is_negated, typed) = match query {
        [first, rest @ ..] if first.is("not only") => (first.is("not"), rest),
        _ => (false, query),
    };
    let holds = match typed {
        [kind @ Part::Word(_)] => Some(kind.is("all screen")),
        [kind @ Part::Word(_), and, rest @ ..] if and.is("and") => {
            all([Some(kind.is("all screen")), logic(rest, feature)].into_iter())
        }
        _ => return logic(query, feature),
    };
    holds.map(|holds| holds != is_negated)
}

fn logic(condition: &[Part], test: fn(&[Part]) -> Option<bool>) -> Option<bool> {
    let term = |part: &Part| match part {
        Part::Call(name, inside) if name.is_empty() => match inside.first() {
            Some(Part::Call(name, _)) if name.is_empty() => logic(inside, test),
            Some(first) if first.is("not") => logic(inside, test),
            _ => test(inside),
        },
        Part::Call(..) => None,
        _ => Some(false),
    };
    let is_joined_by = |word| {
        condition.len() % 2 == 1 && condition.iter().skip(1).step_by(2).all(|part| part.is(word))
    };
    match condition {
        [not, only] if not.is("not") => term(only).map(|holds| !holds),
        _ if is_joined_by("and") => all(condition.iter().step_by(2).map(term)),
        _ if is_joined_by("or") => any(condition.iter().step_by(2).map(term)),
        _ => Some(false),
    }
}

fn any(terms: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let terms: Vec<_> = terms.collect();
    if terms.contains(&Some(true)) { Some(true) } else { (!terms.contains(&None)).then_some(false) }
}

fn all(terms: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    any(terms.map(|term| term.map(|holds| !holds))).map(|fails| !fails)
}

fn feature(test: &[Part]) -> Option<bool> {
    let (name, wanted) = match test {
        [Part::Word(name)] => (name.to_ascii_lowercase(), None),
        [Part::Word(name), Part::Sign(':'), value @ ..] => (name.to_ascii_lowercase(), Some(value)),
        _ => return range(test),
    };
    if is_foreign(&name) {
        return Some(false);
    }
    match (setting(&name), wanted) {
        (Some(own), None) => Some(!matches!(own, "none" | "no-preference")),
        (Some(own), Some(wanted)) => Some(matches!(wanted, [only] if only.is(own))),
        (None, None) => Some(measure(&name)? != 0.0),
        (None, Some(wanted)) => {
            let own = measure(&name.replace("min-", "").replace("max-", ""))?;
            let wanted = amount(wanted)?;
            Some(
                (name.contains("min-") || own <= wanted)
                    && (name.contains("max-") || own >= wanted),
            )
        }
    }
}

/// Such as `400px < width <= 60em`.
fn range(test: &[Part]) -> Option<bool> {
    let is_sign = |part: &Part| matches!(part, Part::Sign('<' | '>' | '='));
    let runs: Vec<_> = test.chunk_by(|one, other| is_sign(one) == is_sign(other)).collect();
    let compare = |runs: &[&[Part]]| {
        let sign = match amount(runs[0])?.partial_cmp(&amount(runs[2])?)? {
            std::cmp::Ordering::Less => '<',
            std::cmp::Ordering::Equal => '=',
            std::cmp::Ordering::Greater => '>',
        };
        Some(runs[1].contains(&Part::Sign(sign)))
    };
    matches!(runs.len(), 3 | 5).then(|| all(runs.windows(3).step_by(2).map(compare)))?
}

fn amount(parts: &[Part]) -> Option<f32> {
    match parts {
        [Part::Word(name)] => measure(&name.to_ascii_lowercase()),
        [Part::Number(over, _), Part::Sign('/'), Part::Number(under, _)] => Some(over / under),
        [Part::Number(dots, unit)] if unit == "dppx" || unit == "x" => Some(*dots),
        [Part::Number(dots, unit)] if unit == "dpi" => Some(dots / 96.0),
        [length] => Units::INITIAL.pixels(length),
        _ => None,
    }
}

fn measure(name: &str) -> Option<f32> {
    Some(match name {
        "width" | "device-width" => WIDTH,
        "height" | "device-height" => HEIGHT,
        "aspect-ratio" | "device-aspect-ratio" => WIDTH / HEIGHT,
        "resolution" | "-webkit-device-pixel-ratio" | "-webkit-transform-3d" => 1.0,
        "color" => 8.0,
        "monochrome" | "color-index" | "grid" => 0.0,
        _ => return None,
    })
}

fn setting(name: &str) -> Option<&'static str> {
    Some(match name {
        "orientation" => "landscape",
        "prefers-color-scheme" => "light",
        "prefers-reduced-motion" | "prefers-reduced-transparency" | "prefers-contrast" => {
            "no-preference"
        }
        "forced-colors" => "none",
        "hover" | "any-hover" => "hover",
        "pointer" | "any-pointer" => "fine",
        "scripting" => "enabled",
        "display-mode" => "browser",
        "update" => "fast",
        _ => return None,
    })
}
