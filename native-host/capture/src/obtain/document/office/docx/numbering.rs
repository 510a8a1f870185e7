//! The numbers of lists, which Word counts as it draws them.

use std::collections::{HashMap, HashSet};

use roxmltree::Node;

use crate::obtain::document::office::xml::Element;

const LEVELS: usize = 9;

pub(super) struct Numbering<'a> {
    lists: HashMap<&'a str, Node<'a, 'a>>,
    schemes: HashMap<&'a str, Node<'a, 'a>>,
    /// The lists of one scheme count together.
    counts: HashMap<&'a str, [Option<u32>; LEVELS]>,
    /// The lists and levels that have had an item.
    begun: HashSet<(&'a str, usize)>,
}

impl<'a> Numbering<'a> {
    pub fn new(root: Node<'a, 'a>) -> Self {
        let by = |name, id| root.all(name).filter_map(|node| Some((node.get(id)?, node))).collect();
        Self {
            lists: by("num", "numId"),
            schemes: by("abstractNum", "abstractNumId"),
            counts: HashMap::new(),
            begun: HashSet::new(),
        }
    }

    /// Counts an item, and gives its number. A bullet has none. Without a `level`, it is the one
    /// that names the paragraph's `style`.
    pub fn next(
        &mut self,
        id: &'a str,
        level: Option<usize>,
        style: Option<&str>,
    ) -> Option<String> {
        let list = *self.lists.get(id)?;
        let scheme = self.scheme(list)?;
        let of_style = || {
            scheme
                .all("lvl")
                .find(|level| style.is_some() && level.value("pStyle") == style)?
                .number("ilvl")
        };
        let level = level.or_else(of_style).unwrap_or(0).min(LEVELS - 1);
        let at = |parent: Node<'a, 'a>, name, level: usize| {
            parent.all(name).find(|node| node.number("ilvl") == Some(level))
        };
        let rule = |level| {
            at(list, "lvlOverride", level)
                .and_then(|own| own.child("lvl"))
                .or(at(scheme, "lvl", level))
        };
        let stated = |level, name| rule(level)?.child(name)?.number::<u32>("val");
        let restart =
            |level| at(list, "lvlOverride", level)?.child("startOverride")?.number::<u32>("val");
        let start = |level| restart(level).or(stated(level, "start")).unwrap_or(0);

        let counts = self.counts.entry(scheme.get("abstractNumId")?).or_default();
        if self.begun.insert((id, level)) && restart(level).is_some() {
            counts[level] = None;
        }
        for (other, count) in counts.iter_mut().enumerate() {
            *count = match *count {
                None if other <= level => Some(start(other)),
                Some(count) if other == level => Some(count.saturating_add(1)),
                _ if other > level
                    && stated(other, "lvlRestart").is_none_or(|after| level < after as usize) =>
                {
                    None
                }
                count => count,
            };
        }

        let own = rule(level).filter(|own| own.value("numFmt") != Some("bullet"))?;
        let mut number = own.value("lvlText")?.to_owned();
        for (other, count) in counts.iter().enumerate().take(level + 1) {
            let format = rule(other).and_then(|rule| rule.inner("numFmt")?.get("val"));
            let format = format.filter(|_| !own.has("isLgl")).unwrap_or_default();
            number =
                number.replace(&format!("%{}", other + 1), &spelled(count.unwrap_or(0), format));
        }
        Some(number)
    }

    /// One that only names a list style stands for the one that defines that style.
    fn scheme(&self, list: Node<'a, 'a>) -> Option<Node<'a, 'a>> {
        let scheme = *self.schemes.get(list.value("abstractNumId")?)?;
        let Some(style) = scheme.value("numStyleLink") else { return Some(scheme) };
        let defining =
            self.schemes.values().filter(|other| other.value("styleLink") == Some(style));
        defining.min_by_key(|other| other.id().get()).copied()
    }
}

/// Other ways of counting, such as in words or in Chinese, are written as digits.
pub(super) fn spelled(number: u32, format: &str) -> String {
    let repeated = |signs: &str| {
        let (count, index) = (signs.chars().count(), number as usize - 1);
        signs.chars().skip(index % count).take(1).collect::<String>().repeat(index / count + 1)
    };
    match (format, number) {
        ("none" | "bullet", _) => String::new(),
        ("decimalZero", _) => format!("{number:02}"),
        ("lowerLetter", 1..800) => repeated("abcdefghijklmnopqrstuvwxyz"),
        ("upperLetter", 1..800) => repeated("ABCDEFGHIJKLMNOPQRSTUVWXYZ"),
        ("chicago", 1..100) => repeated("*†‡§"),
        ("lowerRoman", 1..4000) => roman(number).to_ascii_lowercase(),
        ("upperRoman", 1..4000) => roman(number),
        _ => number.to_string(),
    }
}

fn roman(mut number: u32) -> String {
    let values = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];
    let signs = "M CM D CD C XC L XL X IX V IV I".split(' ').zip(values);
    let part = |(sign, value): (&str, u32)| {
        let times = number / value;
        number %= value;
        sign.repeat(times as usize)
    };
    signs.map(part).collect()
}
