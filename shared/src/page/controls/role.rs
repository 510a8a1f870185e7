//! What an element is to assistive technology, as ARIA and HTML-AAM have it.

use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

use super::Survey;
use crate::element::{Entry, Role};
use crate::page::facts::Element;

/// Explicit roles that leave an element what its tag makes it, if that is a control.
const IGNORED: &[&str] = &["", "none", "presentation"];

pub(super) fn of(element: &Element) -> Option<Role> {
    let explicit = element.attr("role").unwrap_or_default();
    let named = explicit.split_ascii_whitespace().find_map(|word| {
        let word = word.to_ascii_lowercase();
        let is_link = ["doc-noteref", "doc-backlink", "doc-biblioref"].contains(&word.as_str());
        let role = Role::deserialize(StrDeserializer::<Error>::new(&word)).ok();
        role.filter(|role| !matches!(role, Role::Clickable | Role::Text))
            .or(is_link.then_some(Role::Link))
    });
    let can_be_clicked = || {
        element.live.as_ref().is_some_and(|live| live.hand && !live.is_label)
            || element.attr("onclick").is_some()
            || element.attr("draggable") == Some("true")
            || (IGNORED.contains(&explicit)
                && element.attr("tabindex").is_some_and(|index| !index.starts_with('-')))
    };
    let is_page = element.is_page() || element.frame.is_some();
    named.or_else(|| native(element)).or((!is_page && can_be_clicked()).then_some(Role::Clickable))
}

fn native(element: &Element) -> Option<Role> {
    Some(match element.tag.as_str() {
        "a" if element.attr("href").or(element.attr("onclick")).is_some() => Role::Link,
        "button" | "summary" => Role::Button,
        "textarea" => Role::Textbox,
        "select" => {
            let rows = element.attr("size").and_then(|size| size.parse::<u32>().ok());
            let is_list = rows.map_or(element.attr("multiple").is_some(), |rows| rows > 1);
            if is_list { Role::Listbox } else { Role::Combobox }
        }
        "input" => match input_type(element).as_str() {
            "hidden" => return None,
            "button" | "submit" | "reset" | "image" | "file" => Role::Button,
            "checkbox" => Role::Checkbox,
            "radio" => Role::Radio,
            "range" => Role::Slider,
            _ if element.attr("list").is_some() => Role::Combobox,
            "number" => Role::Spinbutton,
            "search" => Role::Searchbox,
            _ => Role::Textbox,
        },
        _ if is_editor(element) => Role::Textbox,
        "td" if element.live.as_ref().is_some_and(|live| live.cell) => Role::GridCell,
        _ => return None,
    })
}

/// A document in design mode has no attribute to say so.
fn is_editor(element: &Element) -> bool {
    element.editable && (element.attr("contenteditable").is_some() || element.tag == "body")
}

/// How a value gets into it.
pub(super) fn entry(element: &Element, role: Role) -> Option<Entry> {
    Some(match (element.tag.as_str(), input_type(element).as_str()) {
        _ if role.is_toggle() => Entry::Toggle,
        ("select", _) => Entry::Choice,
        ("input", "file") => Entry::File,
        ("input", "button" | "submit" | "reset" | "image") => return None,
        ("input", "checkbox" | "radio") => Entry::Toggle,
        ("input", "date" | "datetime-local" | "month" | "week" | "time" | "color" | "range") => {
            Entry::Picker
        }
        ("input", _) => Entry::Line,
        ("textarea", _) => Entry::Lines,
        _ if is_editor(element) => Entry::Lines,
        _ => return None,
    })
}

pub(super) fn input_type(element: &Element) -> String {
    element.attr("type").filter(|_| element.tag == "input").unwrap_or_default().to_ascii_lowercase()
}

/// Whether it holds the children of a tree's or a menu's item, which are no part of the item's own words.
pub(super) fn is_branch(element: &Element) -> bool {
    matches!(element.attr("role"), Some("group" | "menu" | "tree"))
}

pub(super) fn is_heading(element: &Element) -> bool {
    matches!(element.tag.as_bytes(), [b'h', b'1'..=b'6'])
        || element.tag == "legend"
        || element.attr("role") == Some("heading")
}

pub(super) fn landmark(survey: &Survey, at: usize) -> Option<&'static str> {
    const ROLES: &[&str] = &[
        "banner",
        "navigation",
        "main",
        "complementary",
        "contentinfo",
        "search",
        "form",
        "dialog",
        "alertdialog",
    ];
    let element = survey.element(at)?;
    if let Some(role) = element.attr("role") {
        return ROLES.iter().copied().find(|own| *own == role);
    }
    let is_of_page = || {
        let mut outer = survey.ancestors(at).filter_map(|outer| survey.element(outer));
        !outer.any(|outer| ["article", "aside", "main", "nav", "section"].contains(&&*outer.tag))
    };
    Some(match element.tag.as_str() {
        "nav" => "navigation",
        "main" => "main",
        "aside" => "complementary",
        "search" => "search",
        "dialog" => "dialog",
        "header" if is_of_page() => "banner",
        "footer" if is_of_page() => "contentinfo",
        _ => return None,
    })
}
