//! An element's accessible name, computed as Chromium computes it.

use super::{Survey, role};
use crate::card::without_card_numbers;
use crate::element::Entry;
use crate::page::facts::{Element, Node};
use crate::text::{is_printable, is_private};

/// Names are cut long before this. It bounds the work on a control that holds a whole page.
const MAX_BYTES: usize = 2000;

/// How the text of an element came to be wanted.
#[derive(Clone, Copy)]
struct Way {
    /// The control being named, which is no part of its own label.
    named: usize,
    /// By `aria-labelledby`, which is not followed twice.
    referred: bool,
    /// What was referred to is hidden, or the control waits for the mouse, so that hidden text counts.
    hidden: bool,
}

pub(super) fn of(survey: &Survey, at: usize, from_content: bool) -> String {
    let Some(element) = survey.element(at) else { return String::new() };
    let hidden = survey.live(at).is_some_and(|live| live.awaits_mouse == Some(true));
    let way = Way { named: at, referred: false, hidden };
    let attribute = |name| tidy(element.attr(name).unwrap_or_default());
    let labels = || {
        let labels = survey.live(at).into_iter().flat_map(|live| &live.labels);
        let labels = labels.filter_map(|label| survey.find(*label));
        let texts = labels.map(|label| {
            let stated = survey.element(label).and_then(|label| stated(survey, label, way));
            stated.unwrap_or_else(|| content(survey, label, way))
        });
        tidy(&texts.collect::<Vec<_>>().join(" "))
    };
    let sources: [&dyn Fn() -> String; 7] = [
        &|| tidy(&stated(survey, element, way).unwrap_or_default()),
        &labels,
        &|| tidy(caption(element).unwrap_or_default()),
        &|| if from_content { tidy(&content(survey, at, way)) } else { String::new() },
        &|| attribute("title"),
        &|| attribute("placeholder"),
        &|| attribute("aria-placeholder"),
    ];
    sources.iter().map(|source| source()).find(|name| !name.is_empty()).unwrap_or_default()
}

/// One line, without what nobody can read: icon fonts' characters, and controls. Card numbers go too.
pub(super) fn tidy(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_whitespace() {
            line.extend((!line.is_empty() && !line.ends_with(' ')).then_some(' '));
        } else if is_printable(c) && !is_private(c) && !matches!(c, '\u{200b}' | '\u{feff}') {
            line.push(c);
        }
    }
    line.truncate(line.trim_end().len());
    without_card_numbers(line)
}

/// What ARIA attributes say.
fn stated(survey: &Survey, element: &Element, way: Way) -> Option<String> {
    let referred = element.live.iter().flat_map(|live| &live.labelled_by).filter(|_| !way.referred);
    let texts = referred.filter_map(|node| survey.find(*node)).map(|at| {
        let way = Way { referred: true, hidden: is_hidden(survey, at), ..way };
        replacement(survey, at, way).unwrap_or_else(|| content(survey, at, way))
    });
    let label = || element.attr("aria-label").map(str::to_owned);
    let has_words = |text: &String| !text.trim().is_empty();
    Some(texts.collect::<Vec<_>>().join(" ")).filter(has_words).or_else(label).filter(has_words)
}

/// What HTML draws on it, or says in its place.
pub(super) fn caption(element: &Element) -> Option<&str> {
    let value = element.live.as_ref().and_then(|live| live.value.as_deref());
    let value = value.filter(|value| !value.is_empty());
    match (element.tag.as_str(), role::input_type(element).as_str()) {
        ("img", _) => element.attr("alt").or(element.attr("title")),
        (_, "button") => value,
        (_, "submit") => value.or(Some("Submit")),
        (_, "reset") => value.or(Some("Reset")),
        (_, "file") => Some("Choose File"),
        (_, "image") => element.attr("alt").or(value).or(element.attr("title")).or(Some("Submit")),
        _ => None,
    }
}

/// What stands for an element inside a name, if not its content.
fn replacement(survey: &Survey, at: usize, way: Way) -> Option<String> {
    let element = survey.element(at)?;
    let entry = role::of(element).and_then(|role| role::entry(element, role));
    let live = element.live.as_deref().filter(|_| at != way.named);
    match (entry, live) {
        (Some(Entry::Choice), Some(live)) => {
            let chosen = live.options.iter().find(|option| option.selected);
            Some(chosen.map(|option| option.label.clone()).unwrap_or_default())
        }
        (Some(Entry::Line | Entry::Lines | Entry::Picker), Some(live)) => live.value.clone(),
        _ => stated(survey, element, way).or_else(|| caption(element).map(str::to_owned)),
    }
}

fn content(survey: &Survey, root: usize, way: Way) -> String {
    let generated = |at, after| {
        let live = survey.live(at)?;
        (if after { &live.after } else { &live.before }).as_deref().map(strings)
    };
    let is_item = survey.is_item(root);
    let mut text = generated(root, false).unwrap_or_default();
    let (mut nodes, mut open) = (survey.inside(root), vec![(root, 0)]);
    while let Some(at) = nodes.next().filter(|_| text.len() < MAX_BYTES) {
        let Some(&(parent, start)) = open.last() else { break };
        match survey.node(at) {
            Node::Text(words, _) => {
                let style = survey.style(parent);
                if way.hidden || style.is_none_or(|style| style.visibility == "visible") {
                    match style.map(|style| style.text_transform.as_str()) {
                        Some("uppercase") => text.push_str(&words.to_uppercase()),
                        Some("lowercase") => text.push_str(&words.to_lowercase()),
                        Some("capitalize") => {
                            words.chars().for_each(|c| push_capitalized(&mut text, c))
                        }
                        _ => text.push_str(words),
                    }
                }
            }
            Node::Open(element) => {
                let is_tooltip = element.tag == "title" && survey.seen.visible[parent];
                let is_skipped = (at == way.named && !way.referred)
                    || (is_item && role::is_branch(element))
                    || matches!(element.tag.as_str(), "desc" | "style" | "script" | "noscript")
                    || (!way.hidden && !is_tooltip && is_hidden(survey, at));
                let replaced = if is_skipped { None } else { replacement(survey, at, way) };
                if is_skipped || replaced.is_some() {
                    let replaced = replaced.filter(|words| !words.is_empty());
                    text.extend(replaced.iter().flat_map(|words| [" ", words, " "]));
                    nodes.start = survey.inside(at).end + 1;
                } else {
                    text.extend((survey.stands_apart(at) || is_tooltip).then_some(' '));
                    open.push((at, text.len()));
                    text.extend(generated(at, false));
                }
            }
            Node::Close => {
                text.extend(generated(parent, true));
                let element = survey.element(parent).filter(|_| text[start..].trim().is_empty());
                let title = element
                    .filter(|element| element.tag == "svg" || element.attr("role").is_some());
                text.extend(title.and_then(|element| element.attr("title")));
                text.extend(survey.stands_apart(parent).then_some(' '));
                open.pop();
            }
        }
    }
    text.extend(generated(root, true));
    text
}

fn push_capitalized(text: &mut String, c: char) {
    if text.ends_with(|last: char| last.is_alphanumeric() || "'’".contains(last)) {
        text.push(c);
    } else {
        text.extend(c.to_uppercase());
    }
}

fn is_hidden(survey: &Survey, at: usize) -> bool {
    !survey.seen.visible[at]
        || survey.element(at).is_some_and(|element| element.attr("aria-hidden") == Some("true"))
}

/// The words of a computed `content`: its strings, or those of its alternative after a slash.
fn strings(content: &str) -> String {
    let (mut words, mut depth) = (String::new(), 0);
    let mut chars = content.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '(' => depth += 1,
            ')' => depth -= 1,
            '/' if depth == 0 => words.clear(),
            '"' => {
                while let Some(mut c) = chars.next().filter(|c| *c != '"') {
                    if c == '\\' {
                        // Only control characters are written by number.
                        let digits = std::iter::from_fn(|| chars.next_if(char::is_ascii_hexdigit));
                        digits.for_each(drop);
                        c = chars.next().unwrap_or(' ');
                    }
                    words.extend((depth == 0).then_some(c));
                }
            }
            _ => {}
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn generated_content_gives_its_words() {
        assert_eq!(strings(r#""Say \"a\"" counter(x, ".") "\a b""#), "Say \"a\" b");
        assert_eq!(strings(r#"url("a/b.png") "★" / "Starred""#), "Starred");
    }
}
