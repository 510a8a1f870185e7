//! What the probe reports about one document. `extension/static/probe.js` writes this shape.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::geometry::{Colour, Rect};

/// A document with the documents of its frames, by slot.
#[derive(Debug)]
pub struct Frame {
    pub facts: Facts,
    pub children: BTreeMap<u32, Frame>,
}

impl Frame {
    /// Whether the walk of any document stopped at its size limit.
    pub fn is_truncated(&self) -> bool {
        self.facts.truncated || self.children.values().any(Self::is_truncated)
    }
}

/// One walk over a rendered document, through its shadow roots.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Facts {
    pub origin: String,
    truncated: bool,
    pub(super) dark: bool,
    pub(super) viewport: Rect,
    /// Everything that scrolling the page can reach.
    pub(super) reach: Rect,
    pub(super) styles: Vec<Style>,
    pub(super) nodes: Vec<Node>,
}

impl Facts {
    /// The element's style, unless it is not rendered at all.
    pub(super) fn style_of(&self, element: &Element) -> Option<&Style> {
        self.styles.get(element.style?)
    }
}

/// The tree in document order. It is flat so that no page is too deep to parse.
#[derive(Debug, Deserialize)]
pub(super) enum Node {
    #[serde(rename = "o")]
    Open(Box<Element>),
    /// A text node and its bounding box, if it has one.
    #[serde(rename = "t")]
    Text(String, Option<Rect>),
    #[serde(rename = "c")]
    Close,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Element {
    pub tag: String,
    pub attrs: Vec<(String, String)>,
    pub style: Option<usize>,
    pub rect: Option<Rect>,
    /// For a box that clips: everything that scrolling it could reach.
    pub reach: Option<Rect>,
    /// Its children come from a shadow root.
    pub shadow: bool,
    pub editable: bool,
    /// Its `::before` or `::after` paints a background.
    pub decorated: bool,
    /// The slot under which its document is reported.
    pub frame: Option<u32>,
}

impl Element {
    pub fn attr(&self, name: &str) -> Option<&str> {
        self.attrs.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }
}

/// Computed values, under their CSS names.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Style {
    pub display: String,
    pub visibility: String,
    pub content_visibility: String,
    pub opacity: f32,
    pub filter: String,
    pub position: String,
    pub float: String,
    pub overflow_x: String,
    pub overflow_y: String,
    pub clip: String,
    pub clip_path: String,
    pub ink: Colour,
    /// The colour of the text's stroke or shadow.
    pub outline: Option<Colour>,
    pub background: Colour,
    pub background_image: bool,
    pub background_clip: String,
    pub font_size: f32,
    pub white_space_collapse: String,
    pub text_transform: String,
    pub text_decoration_line: String,
    pub vertical_align: String,
}

impl Style {
    pub fn is_out_of_flow(&self) -> bool {
        matches!(self.position.as_str(), "absolute" | "fixed")
    }
}
