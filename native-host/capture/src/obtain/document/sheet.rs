//! What a page's own `<style>` elements and `style` attributes hide, as far as that can be told
//! without layout. The last rule that fits wins, and rules under `@media` are passed over.

use scraper::{ElementRef, Html, Selector};

/// Properties that can hide an element.
const PROPERTIES: [&str; 4] = ["display", "visibility", "opacity", "font-size"];

/// For each property, whether some declarations hide by it, if they set it.
type Effects = [Option<bool>; PROPERTIES.len()];

pub(super) struct Sheet(Vec<(Selector, Effects)>);

impl Sheet {
    pub fn of(html: &Html) -> Self {
        let is_sheet = |element: &ElementRef| {
            element.value().name() == "style"
                && element.attr("media").is_none_or(|media| matches!(media, "" | "all" | "screen"))
        };
        let sheets = html.root_element().descendent_elements().filter(is_sheet);
        Self(sheets.flat_map(|sheet| rules(&sheet.text().collect::<String>())).collect())
    }

    pub fn hides(&self, element: &ElementRef) -> bool {
        let inline = effects(element.attr("style").unwrap_or_default());
        (0..PROPERTIES.len()).any(|property| {
            let last = |hides| {
                self.0.iter().rposition(|(selector, effects)| {
                    effects[property] == Some(hides) && selector.matches(element)
                })
            };
            inline[property].unwrap_or_else(|| last(true).is_some_and(|at| last(false) < Some(at)))
        })
    }
}

fn rules(css: &str) -> Vec<(Selector, Effects)> {
    let css = without_comments(css);
    let (mut rules, mut depth, mut start, mut brace) = (Vec::new(), 0_usize, 0, 0);
    for (at, mark) in css.match_indices(['{', '}', ';']) {
        match (mark, depth) {
            ("{", 0) => (depth, brace) = (1, at),
            ("{", _) => depth += 1,
            ("}", 1) => {
                let own = css[brace + 1..at].split('{').next().unwrap_or_default();
                let effects = effects(own);
                if effects.iter().any(Option::is_some) {
                    let selector = Selector::parse(css[start..brace].trim());
                    rules.extend(selector.ok().map(|selector| (selector, effects)));
                }
                (depth, start) = (0, at + 1);
            }
            (_, 0) => start = at + 1,
            ("}", _) => depth -= 1,
            _ => {}
        }
    }
    rules
}

fn effects(declarations: &str) -> Effects {
    let mut effects = Effects::default();
    for declaration in without_comments(declarations).to_ascii_lowercase().split(';') {
        let Some((name, value)) = declaration.split_once(':') else { continue };
        let Some(property) = PROPERTIES.iter().position(|known| *known == name.trim()) else {
            continue;
        };
        let value = value.split('!').next().unwrap_or_default().trim();
        let number = value.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '%');
        effects[property] =
            Some(matches!(value, "none" | "hidden" | "collapse") || number.parse() == Ok(0.0));
    }
    effects
}

fn without_comments(css: &str) -> String {
    let mut pieces = css.split("/*");
    let first = pieces.next();
    first.into_iter().chain(pieces.filter_map(|piece| Some(piece.split_once("*/")?.1))).collect()
}
