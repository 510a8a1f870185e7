//! Which pictures and symbols are read with the words around them, and so leave a mark.

use crate::page::facts::{Element, Style};
use crate::page::tree::Tree;

/// In pixels. A taller picture at the end of a line illustrates it, and a taller empty box is no icon.
const MAX_HEIGHT: f32 = 96.0;
const MAX_NODES: usize = 400;

pub(super) struct Picture {
    pub noun: &'static str,
    pub label: String,
    /// The page says that it means nothing.
    pub is_decorative: bool,
    pub is_tall: bool,
}

/// Where a picture stands.
pub(super) struct Stand {
    /// The nearest characters on its line, if there are any.
    pub before: Option<char>,
    pub after: Option<char>,
    pub is_in_control: bool,
    pub is_in_cell: bool,
}

impl Picture {
    pub fn at(tree: &Tree, at: usize, element: &Element, style: &Style) -> Option<Self> {
        let is_tall = element.rect.is_some_and(|rect| rect.height() > MAX_HEIGHT);
        let is_picture = match element.tag.as_str() {
            "img" | "canvas" => true,
            "input" => element.attr("type") == Some("image"),
            "svg" => tree.words(at, MAX_NODES).is_none_or(|words| words.is_empty()),
            _ => {
                let is_icon =
                    style.background_image && !is_tall && style.display.starts_with("inline");
                is_icon
                    && element.content.is_none()
                    && tree.words(at, 8).is_some_and(|words| words.is_empty())
            }
        };
        if !is_picture || !tree.seen.shows_picture(at) {
            return None;
        }
        let title = tree.children(at).find(|(_, child)| child.tag == "title");
        let title = title.and_then(|(title, _)| tree.texts(tree.inside(title)).next());
        let label = ["alt", "aria-label", "title"].iter().find_map(|name| element.attr(name));
        let label = label.or(title.map(|(text, ..)| text)).unwrap_or_default().trim().to_owned();
        Some(Self { noun: "picture", label, is_decorative: is_decorative(element), is_tall })
    }

    /// A glyph of an icon font, which `element` holds.
    pub fn symbol(element: Option<&Element>, name: &str) -> Self {
        let label = element.and_then(|own| own.attr("aria-label").or(own.attr("title")));
        // On a column's heading, it is the sign for sorting.
        let is_decorative = element.is_some_and(|own| is_decorative(own) || own.tag == "th");
        let label = label.unwrap_or(name).trim().to_owned();
        Self { noun: "symbol", label, is_decorative, is_tall: false }
    }

    /// A page's word that a picture is mere decoration is taken at the end of a line, but not in a
    /// sentence, beside a figure, or for all that a cell has.
    pub fn is_read(&self, stand: &Stand) -> bool {
        let is_by_figure = [stand.before, stand.after].iter().flatten().any(|c| c.is_numeric());
        match (stand.before, stand.after) {
            (Some(_), Some(_)) => {
                !stand.is_in_control || !(self.is_decorative || self.label.is_empty())
            }
            _ if stand.is_in_control || self.is_tall => false,
            (None, None) => stand.is_in_cell,
            _ => !self.is_decorative || (is_by_figure && self.noun == "symbol"),
        }
    }
}

fn is_decorative(element: &Element) -> bool {
    element.attr("alt").is_some_and(|alt| alt.trim().is_empty())
        || element.attr("aria-hidden") == Some("true")
        || matches!(element.attr("role"), Some("presentation" | "none"))
}
