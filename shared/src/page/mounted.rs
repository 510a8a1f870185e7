//! Notices a virtual list: one that keeps only the rows near the viewport in the document.

use super::facts::{Element, Node};
use super::sight::Seen;

/// Fewer runs of text than this are no list.
const MIN_TEXTS: usize = 5;
/// In pixels. A shorter box has too little to leave out.
const MIN_HEIGHT: f32 = 2000.0;

/// An open element, and what has been met inside it.
#[derive(Clone, Copy)]
struct Tally {
    /// The height that it offers for scrolling through.
    height: f32,
    /// How many rows it says there are, with `aria-rowcount`, and how many are here.
    rows: (usize, usize),
    /// The same for its children, by their `aria-setsize`.
    items: (usize, usize),
    texts: usize,
    /// The top and the bottom of its text and pictures.
    filled: (f32, f32),
}

/// Whether the page or one of its frames shows a list that has more rows than are mounted.
pub fn has_partial_list(seen: &Seen) -> bool {
    let mut open: Vec<Tally> = Vec::new();
    for (node, &visible) in seen.facts.nodes.iter().zip(&seen.visible) {
        match node {
            Node::Open(element) => {
                if let Some(parent) = open.last_mut() {
                    let size = number(element, "aria-setsize").filter(|_| visible);
                    parent.items = (parent.items.0.max(size.unwrap_or(0)), parent.items.1 + 1);
                }
                open.push(Tally::of(element, visible));
            }
            Node::Text(_, Some(rect)) => {
                if let Some(tally) = open.last_mut() {
                    tally.texts += 1;
                    tally.fill((rect.1, rect.3));
                }
            }
            Node::Text(..) => {}
            Node::Close => {
                let Some(inner) = open.pop() else { break };
                if inner.is_partial() {
                    return true;
                }
                if let Some(outer) = open.last_mut() {
                    outer.rows.1 += inner.rows.1;
                    outer.texts += inner.texts;
                    outer.fill(inner.filled);
                }
            }
        }
    }
    seen.children.values().any(has_partial_list)
}

impl Tally {
    fn of(element: &Element, visible: bool) -> Self {
        let is_picture = ["img", "video", "canvas", "svg", "iframe"].contains(&&*element.tag);
        let scrolls = element.reach.filter(|_| !element.is_page()).zip(element.rect);
        let scrolls = scrolls.filter(|(reach, rect)| reach.height() > 3.0 * rect.height());
        let height = scrolls.map(|(reach, _)| reach.height()).or_else(|| set_height(element));
        let declared = number(element, "aria-rowcount").filter(|_| visible);
        let picture = element.rect.filter(|_| is_picture);
        Self {
            height: height.filter(|_| visible).unwrap_or(0.0),
            rows: (declared.unwrap_or(0), usize::from(element.is_row())),
            items: (0, 0),
            texts: 0,
            filled: picture.map_or((f32::MAX, f32::MIN), |rect| (rect.1, rect.3)),
        }
    }

    fn fill(&mut self, (top, bottom): (f32, f32)) {
        self.filled = (self.filled.0.min(top), self.filled.1.max(bottom));
    }

    fn is_partial(&self) -> bool {
        let is_mostly_empty = self.height >= MIN_HEIGHT
            && self.texts >= MIN_TEXTS
            && self.filled.1 - self.filled.0 < self.height / 3.0;
        // A set's members may each have a wrapper of their own, so a lone one says nothing.
        is_mostly_empty || self.rows.0 > self.rows.1 || (2..self.items.0).contains(&self.items.1)
    }
}

fn number(element: &Element, name: &str) -> Option<usize> {
    element.attr(name)?.trim().parse().ok()
}

/// A list that scrolls with the page reserves the room of all its rows in its `style`.
fn set_height(element: &Element) -> Option<f32> {
    element.attr("style")?.split(';').find_map(|declaration| {
        let (name, value) = declaration.split_once(':')?;
        let pixels = value.trim().strip_suffix("px").filter(|_| name.trim() == "height")?;
        pixels.split('.').next()?.parse::<u32>().ok().map(|pixels| pixels as f32)
    })
}
