//! CSS counters, which a browser works out and tells no script.

use crate::page::facts::{self, Element, Style};
use crate::page::tree::Tree;

pub(super) const LIST_ITEM: &str = "list-item";
const MAX_COUNTERS: usize = 200;

/// Those in scope, outermost first.
#[derive(Default)]
pub(super) struct Counters<'a>(Vec<Counter<'a>>);

struct Counter<'a> {
    name: &'a str,
    value: i64,
    /// What a list item adds to it.
    step: i64,
    /// It is in scope until an element that is less deep than this closes.
    depth: usize,
}

impl<'a> Counters<'a> {
    pub fn values(&self, name: &str) -> impl Iterator<Item = i64> {
        self.0.iter().filter(move |counter| counter.name == name).map(|counter| counter.value)
    }

    pub fn enter(
        &mut self,
        tree: &Tree,
        at: usize,
        element: &'a Element,
        style: &Style,
        depth: usize,
    ) {
        let number = |name| element.attr(name)?.trim().parse::<i32>().ok().map(i64::from);
        let [reset, increment, set] = match element.counters.as_deref() {
            Some(facts::Counters(reset, increment, set)) => {
                [reset, increment, set].map(String::as_str)
            }
            None => [""; 3],
        };
        if matches!(element.tag.as_str(), "ol" | "ul" | "menu") {
            let items =
                || tree.children(at).filter(|(item, own)| own.tag == "li" && tree.is_shown(*item));
            let (first, step) = match element.attr("reversed") {
                Some(_) => (items().count() as i64, -1),
                None => (1, 1),
            };
            let value = number("start").unwrap_or(first) - step;
            self.reset(Counter { name: LIST_ITEM, value, step, depth: depth + 1 });
        }
        for (name, value) in pairs(reset, 0) {
            // A list inside another's scope, but not inside an item, does not go on to its siblings.
            let is_nested = self.0.iter().any(|outer| outer.name == name && outer.depth < depth);
            let depth = depth + usize::from(is_nested || name == LIST_ITEM);
            self.reset(Counter { name, value, step: 1, depth });
        }
        let is_item = style.display.contains(LIST_ITEM) && element.tag != "summary";
        if is_item && !increment.contains(LIST_ITEM) {
            self.change(LIST_ITEM, depth, |own| number("value").unwrap_or(own.value + own.step));
        }
        for (name, value) in pairs(increment, 1) {
            self.change(name, depth, |own| own.value + value);
        }
        for (name, value) in pairs(set, 0) {
            self.change(name, depth, |_| value);
        }
    }

    pub fn leave(&mut self, depth: usize) {
        self.0.retain(|counter| counter.depth <= depth);
    }

    fn reset(&mut self, counter: Counter<'a>) {
        self.0.retain(|other| other.name != counter.name || other.depth < counter.depth);
        self.0.extend((self.0.len() < MAX_COUNTERS).then_some(counter));
    }

    fn change(&mut self, name: &'a str, depth: usize, to: impl Fn(&Counter) -> i64) {
        if self.values(name).next().is_none() {
            self.reset(Counter { name, value: 0, step: 1, depth });
        }
        if let Some(counter) = self.0.iter_mut().rfind(|counter| counter.name == name) {
            counter.value = to(counter).clamp(i32::MIN.into(), i32::MAX.into());
        }
    }
}

/// The names of a `counter-*` property, each with its number or else `usual`.
fn pairs(property: &str, usual: i64) -> impl Iterator<Item = (&str, i64)> {
    let mut words = property.split_whitespace().filter(|word| *word != "none").peekable();
    std::iter::from_fn(move || {
        let name = words.next()?;
        let value = words.peek().and_then(|word| word.parse::<i32>().ok());
        value.and_then(|_| words.next());
        Some((name, value.map_or(usual, i64::from)))
    })
}

/// Empty for a bullet. None for numerals that are not known here.
pub(super) fn spell(value: i64, style: &str) -> Option<String> {
    let cased =
        |lower: String| if style.starts_with("upper-") { lower.to_uppercase() } else { lower };
    Some(match style.trim_start_matches("upper-").trim_start_matches("lower-") {
        "none" | "disc" | "circle" | "square" | "disclosure-open" | "disclosure-closed" => {
            String::new()
        }
        "alpha" | "latin" if value > 0 => cased(letters(value, "abcdefghijklmnopqrstuvwxyz")),
        "greek" if value > 0 => letters(value, "αβγδεζηθικλμνξοπρστυφχψω"),
        "roman" if (1..4000).contains(&value) => cased(roman(value)),
        "decimal" | "alpha" | "latin" | "greek" | "roman" => value.to_string(),
        "decimal-leading-zero" => format!("{value:02}"),
        _ => return None,
    })
}

fn letters(mut value: i64, alphabet: &str) -> String {
    let (alphabet, mut spelt) = (Vec::from_iter(alphabet.chars()), String::new());
    while value > 0 {
        spelt.insert(0, alphabet[(value - 1) as usize % alphabet.len()]);
        value = (value - 1) / alphabet.len() as i64;
    }
    spelt
}

fn roman(mut value: i64) -> String {
    let worths = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];
    let numerals = "m cm d cd c xc l xl x ix v iv i".split(' ').zip(worths);
    let repeated = numerals.map(|(numeral, worth)| {
        let times = value / worth;
        value %= worth;
        numeral.repeat(times as usize)
    });
    repeated.collect()
}
