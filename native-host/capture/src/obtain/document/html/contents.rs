//! What stands inside an element, and which of it a browser lays out.

use super::css::{Computed, Property};
use super::dom::{Child, Handle, Space};

/// Their content is source code, or text for a browser that lacks them.
const UNREAD: &str = "script style noscript template iframe noembed noframes";
/// These draw something else in place of their children.
const REPLACED: &str = "img video audio canvas meter progress embed frame";

/// Each child in the order of showing, and whether it is laid out.
pub fn contents(element: Handle, css: Option<&Computed>) -> Vec<(Child, bool)> {
    let all = |children: &[Child], is_laid_out| -> Vec<_> {
        children.iter().map(|child| (child.clone(), is_laid_out)).collect()
    };
    let only = |shown: Option<usize>| -> Vec<_> {
        let is_shown = |child: &Child| shown.is_some() && child.element() == shown;
        element.children.iter().map(|child| (child.clone(), is_shown(child))).collect()
    };
    let is_open = css.is_some_and(|css| !skips_contents(css)) && !element.is(REPLACED);
    match &element.shadow {
        _ if element.is(UNREAD) || matches!(element.tag(), "script" | "style") => Vec::new(),
        Some(shadow) => [all(shadow, is_open), all(&element.unslotted, false)].concat(),
        None if !element.assigned.is_empty() => all(&element.assigned, is_open),
        None if !is_open => all(&element.children, false),
        None if element.is("input") => {
            Vec::from_iter(value(element).map(|text| (Child::Text(text.into()), true)))
        }
        None if element.is("details") && !element.has("open") => {
            only(element.child_elements().find(|child| child.is("summary")).map(|own| own.at))
        }
        None if element.is("select") && is_drop_down(element) => only(
            chosen(element)
                .map(|own| own.parent.filter(|group| *group != element.at).unwrap_or(own.at)),
        ),
        None if element.is("optgroup") => match element.to(element.parent) {
            Some(list) if list.is("select") && is_drop_down(list) => {
                only(chosen(list).map(|own| own.at))
            }
            _ => all(&element.children, true),
        },
        None if !draws_own_text(element) => element
            .children
            .iter()
            .map(|child| (child.clone(), child.element().is_some()))
            .collect(),
        None => all(&element.children, true),
    }
}

/// Whether it can have a `::before` and an `::after`.
pub fn takes_generated(element: Handle, css: &Computed) -> bool {
    element.space != Space::Svg
        && !skips_contents(css)
        && !element.is(REPLACED)
        && !element.is("input select textarea br iframe object")
}

/// Whether anyone at the keyboard can change its words.
pub fn is_editable(element: Handle) -> bool {
    match element.tag() {
        "textarea" => true,
        "input" => !matches!(element.keyword("type").as_str(), "button" | "submit" | "reset"),
        _ => element.has("contenteditable") && element.keyword("contenteditable") != "false",
    }
}

fn skips_contents(css: &Computed) -> bool {
    let is_container = match css.display.as_str() {
        "inline" | "contents" | "ruby" | "ruby-text" | "table" | "inline-table" => false,
        display => display == "table-cell" || !display.starts_with("table-"),
    };
    (css.is(Property::ContentVisibility, "hidden") && is_container)
        || css.display.starts_with("table-column")
}

fn draws_own_text(element: Handle) -> bool {
    element.space != Space::Svg
        || element.ancestors().any(|outer| matches!(outer.tag(), "text" | "foreignObject"))
}

fn value(input: Handle<'_>) -> Option<&str> {
    let is_textless = matches!(
        input.keyword("type").as_str(),
        "password" | "hidden" | "checkbox" | "radio" | "file" | "image" | "range" | "color"
    );
    // As in a browser, a card's number is never read.
    let is_secret = input.keyword("autocomplete").contains("cc-");
    input.element().attr("value").filter(|_| !is_textless && !is_secret)
}

fn is_drop_down(list: Handle) -> bool {
    !list.has("multiple") && !list.keyword("size").parse().is_ok_and(|rows: u32| rows > 1)
}

fn chosen(list: Handle) -> Option<Handle> {
    let options = || {
        let all = list
            .child_elements()
            .flat_map(|child| [child].into_iter().chain(child.child_elements()));
        all.filter(|option| option.is("option"))
    };
    let selected = options().filter(|option| option.has("selected")).last();
    selected.or_else(|| options().find(|option| !option.has("disabled")))
}
