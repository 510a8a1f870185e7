//! What the probe reports about one document. `extension/static/walk.js` writes this shape.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::geometry::{Colour, Rect};
use super::look::{Drawn, Look};
use crate::element::Choice;
use crate::text::is_private;
use crate::veil::Veil;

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

    /// Whether the walk of any document passed over parts of it.
    pub fn is_partial(&self) -> bool {
        self.facts.partial || self.children.values().any(Self::is_partial)
    }

    /// Whether any document had one of the person's secrets in it.
    pub fn had_secret(&self) -> bool {
        self.facts.had_secret || self.children.values().any(Self::had_secret)
    }

    /// The width of this document's viewport, in CSS pixels.
    pub fn viewport_width(&self) -> f32 {
        self.facts.viewport.width()
    }

    /// Where in the viewport a document may show that was not read: the left, top, right and
    /// bottom of each frame that is or holds one, in CSS pixels. Whatever shows a secret counts
    /// as one. A walk that stopped early has not met every frame, so it gives the whole viewport.
    pub fn unread_boxes(&self) -> Vec<[f32; 4]> {
        let boxes = self.unread_elements().filter_map(|element| element.rect);
        let unknown = self.facts.truncated.then_some(self.facts.viewport);
        boxes
            .chain(unknown)
            .chain(self.facts.covered.iter().copied())
            .map(|rect| [rect.0, rect.1, rect.2, rect.3])
            .collect()
    }

    fn unread_elements(&self) -> impl Iterator<Item = &Element> {
        self.facts.nodes.iter().filter_map(|node| {
            let Node::Open(element) = node else { return None };
            if element.secret {
                return Some(&**element);
            }
            let is_whole = self.children.get(&element.frame?).is_some_and(Self::is_whole);
            (!is_whole).then_some(&**element)
        })
    }

    fn is_whole(&self) -> bool {
        !self.facts.truncated
            && self.facts.covered.is_empty()
            && self.unread_elements().next().is_none()
    }
}

/// One walk over a rendered document, through its shadow roots.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Facts {
    pub origin: String,
    /// The browser's id for the document.
    #[serde(default)]
    pub document: String,
    truncated: bool,
    /// The walk passed over parts of the document.
    #[serde(default)]
    partial: bool,
    /// It is an HTTP error without a body, which is also how the egress proxy refuses.
    #[serde(default)]
    pub(super) failed: bool,
    pub(super) dark: bool,
    pub(super) viewport: Rect,
    /// Everything that scrolling the page can reach.
    pub(super) reach: Rect,
    /// The text node in which the person's selection begins, and after how many of its bytes.
    #[serde(default)]
    pub(super) selected: Option<(usize, usize)>,
    pub(super) styles: Vec<Style>,
    pub(super) nodes: Vec<Node>,
    #[serde(default)]
    pub(super) look: Look,
    #[serde(skip)]
    pub(super) had_secret: bool,
    /// The boxes in which a secret may be drawn.
    #[serde(skip)]
    pub(super) covered: Vec<Rect>,
}

impl Facts {
    /// `document` is the browser's id for the one that was walked.
    pub fn read(json: &str, document: &str, veil: &Veil) -> serde_json::Result<Self> {
        let mut facts = Self { document: document.to_owned(), ..serde_json::from_str(json)? };
        if !veil.is_empty() {
            facts.cover(veil);
        }
        Ok(facts)
    }

    fn cover(&mut self, veil: &Veil) {
        for rules in self.look.sheets.iter_mut().flat_map(|sheet| &mut sheet.rules) {
            self.had_secret |= veil.cover(rules);
        }
        let (mut texts, mut boxes) = (Vec::new(), Vec::new());
        for node in &mut self.nodes {
            match node {
                Node::Text(text, rect) => {
                    texts.push(text);
                    boxes.push(*rect);
                }
                Node::Open(element) => {
                    let Element { attrs, content, live, drawn, rect, .. } = &mut **element;
                    let live = live.iter_mut().flat_map(|live| {
                        let options = live.options.iter_mut().map(|option| &mut option.label);
                        [&mut live.to, &mut live.before, &mut live.after, &mut live.value]
                            .into_iter()
                            .flatten()
                            .chain(options)
                    });
                    let strings =
                        attrs.iter_mut().map(|(_, value)| value).chain(content).chain(live).chain(
                            drawn.iter_mut().flat_map(|drawn| {
                                drawn.picture.iter_mut().chain(&mut drawn.filed_as)
                            }),
                        );
                    if strings.map(|text| veil.cover(text)).filter(|had| *had).count() > 0 {
                        self.had_secret = true;
                        self.covered.extend(*rect);
                    }
                }
                Node::Close => {}
            }
        }
        for (_, rect) in
            veil.cover_pieces(&mut texts).into_iter().zip(boxes).filter(|(had, _)| *had)
        {
            self.had_secret = true;
            self.covered.extend(rect);
        }
    }

    /// A document that no browser has laid out, and so has no boxes.
    pub fn unlaid(styles: Vec<Style>, nodes: Vec<Node>) -> Self {
        Self {
            origin: String::new(),
            document: String::new(),
            truncated: false,
            partial: false,
            failed: false,
            dark: false,
            viewport: Rect::ALL,
            reach: Rect::ALL,
            selected: None,
            styles,
            nodes,
            look: Look::default(),
            had_secret: false,
            covered: Vec::new(),
        }
    }

    /// The element's style, unless it is not rendered at all.
    pub(super) fn style_of(&self, element: &Element) -> Option<&Style> {
        self.styles.get(element.style?)
    }
}

/// The tree in document order. It is flat so that no page is too deep to parse.
#[derive(Debug, Deserialize)]
pub enum Node {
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
pub struct Element {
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
    /// It is absolutely positioned and empty, and its background fills its box.
    pub patch: bool,
    /// It is a password or card field whose value is drawn legibly.
    pub secret: bool,
    /// For `::before`, `::after` and `::marker`, which stand among their element's children under
    /// those tags: the computed `content`.
    pub content: Option<String>,
    /// Such a one has room between itself and its element's own words.
    pub apart: bool,
    /// Only in a document whose generated content shows a counter.
    pub counters: Option<Box<Counters>>,
    /// Without a browser it cannot be told how it is shown.
    pub uncertain: bool,
    /// The slot under which its document is reported.
    pub frame: Option<u32>,
    /// Only in a walk that is about controls, and only where there is something to say.
    pub live: Option<Box<Live>>,
    // The rest is only in a walk for a copy.
    /// The place of its style sheet in the document's look.
    pub sheet: Option<usize>,
    pub drawn: Option<Box<Drawn>>,
    /// It is a slot, and its children are its host's.
    pub assigned: bool,
    /// It is a child of a host, and no slot shows it.
    pub unslotted: bool,
}

/// `counter-reset`, `counter-increment` and `counter-set`, as CSS writes them.
#[derive(Debug, Default, Deserialize)]
pub struct Counters(pub String, pub String, pub String);

/// What attributes do not say about a possible control. `static/controls.js` writes this shape.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Live {
    /// The probe's number for the element, which lasts as long as the element does.
    pub node: Option<u32>,
    /// The mouse pointer turns into a hand here, and not over the parent.
    pub hand: bool,
    /// And that hand is one that grips.
    pub grips: bool,
    /// It is a cell of a grid.
    pub cell: bool,
    /// The probe's number for what its row is about.
    pub item: u32,
    /// If a style sheet shows it on a hover: whether it is hidden just now, and only for that.
    pub awaits_mouse: Option<bool>,
    /// For the hidden field of a code editor or a slider: how many levels up the box is that is drawn for it.
    pub face: Option<usize>,
    /// For a field in a table: the headings of its column and its row.
    pub headings: Vec<u32>,
    /// A link's URL, or the method and action of the form that a button submits.
    pub to: Option<String>,
    pub labels: Vec<u32>,
    pub labelled_by: Vec<u32>,
    /// It is a `<label>` with a control.
    pub is_label: bool,
    /// The `content` of `::before` and `::after`.
    pub before: Option<String>,
    pub after: Option<String>,
    pub value: Option<String>,
    /// It is a password or card field, and whether it holds anything.
    pub secret: Option<bool>,
    pub checked: Option<bool>,
    pub mixed: bool,
    pub disabled: bool,
    pub focused: bool,
    pub options: Vec<Choice>,
}

impl Element {
    pub fn attr(&self, name: &str) -> Option<&str> {
        self.attrs.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    /// Whether it is the root or the body.
    pub(super) fn is_page(&self) -> bool {
        matches!(self.tag.as_str(), "html" | "body")
    }

    pub(super) fn is_row(&self) -> bool {
        self.tag == "tr" || self.attr("role") == Some("row")
    }

    pub(super) fn is_closed_details(&self) -> bool {
        self.tag == "details" && self.attr("open").is_none()
    }

    pub(super) fn has_class(&self, name: &str) -> bool {
        self.attr("class").is_some_and(|all| all.split_ascii_whitespace().any(|own| own == name))
    }
}

/// Computed values, under their CSS names.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Style {
    pub display: String,
    pub visibility: String,
    pub content_visibility: String,
    pub opacity: f32,
    pub filter: String,
    pub position: String,
    /// 0 for `auto`.
    pub z_index: f64,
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
    /// Only of a list item.
    #[serde(default)]
    pub list_style_type: String,
    /// The first of them.
    #[serde(default)]
    pub font_family: String,
}

impl Default for Style {
    /// The initial values.
    fn default() -> Self {
        Self {
            display: "inline".into(),
            visibility: "visible".into(),
            content_visibility: "visible".into(),
            opacity: 1.0,
            filter: "none".into(),
            position: "static".into(),
            z_index: 0.0,
            float: "none".into(),
            overflow_x: "visible".into(),
            overflow_y: "visible".into(),
            clip: "auto".into(),
            clip_path: "none".into(),
            ink: Colour(0.0, 0.0, 0.0, 1.0),
            outline: None,
            background: Colour::default(),
            background_image: false,
            background_clip: "border-box".into(),
            font_size: 16.0,
            white_space_collapse: "collapse".into(),
            text_transform: "none".into(),
            text_decoration_line: "none".into(),
            vertical_align: "baseline".into(),
            list_style_type: String::new(),
            font_family: String::new(),
        }
    }
}

impl Style {
    /// Whether `text` is drawn as pictures: by private-use characters, by a font of dingbats, or by
    /// one that turns a name into an icon.
    pub(super) fn draws_symbols_for(&self, text: &str) -> bool {
        let family = self.font_family.to_ascii_lowercase();
        let is_among = |names: [&str; 3]| names.iter().any(|name| family.contains(name));
        !text.is_empty()
            && (text.chars().all(is_private)
                || is_among(["wingdings", "webdings", "dingbats"])
                || (!text.contains(' ')
                    && is_among(["material icons", "material symbols", "google symbols"])))
    }

    pub fn is_out_of_flow(&self) -> bool {
        matches!(self.position.as_str(), "absolute" | "fixed")
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// A document with `slots` frames side by side, of which `children` were read.
    fn page<const N: usize>(slots: u32, children: [(u32, Frame); N]) -> Frame {
        let frame = |slot| json!({ "o": { "frame": slot, "rect": [slot, 0, slot + 1, 9] } });
        let nodes: Vec<_> = (0..slots).flat_map(|slot| [frame(slot), json!("c")]).collect();
        let facts = json!({
            "origin": "https://a.example", "truncated": false, "dark": false,
            "viewport": [0, 0, 800, 600], "reach": [0, 0, 800, 600], "styles": [], "nodes": nodes,
        });
        Frame { facts: serde_json::from_value(facts).unwrap(), children: children.into() }
    }

    #[test]
    fn a_frame_is_unread_if_any_document_in_it_is() {
        let mut top = page(3, [(0, page(1, [(0, page(0, []))])), (2, page(1, []))]);
        assert_eq!(top.viewport_width(), 800.0);
        assert_eq!(top.unread_boxes(), [[1.0, 0.0, 2.0, 9.0], [2.0, 0.0, 3.0, 9.0]]);
        top.facts.truncated = true;
        assert!(top.unread_boxes().contains(&[0.0, 0.0, 800.0, 600.0]));
    }
}
