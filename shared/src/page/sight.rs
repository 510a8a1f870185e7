//! Decides which of a page's words a person could see, scrolling as needed.

use std::collections::BTreeMap;

use super::facts::{Facts, Frame, Node};
use super::geometry::{Colour, Rect};
use super::scope::Scope;
use super::{backdrop, cover};

/// A frame with the verdict on each of its nodes.
pub struct Seen<'a> {
    pub(super) facts: &'a Facts,
    /// For a text node: it can be read. For an element: it is laid out, and not hidden as a whole.
    pub(super) visible: Vec<bool>,
    /// The elements whose boxes were measured and are on view, in order.
    pub(super) boxes: Vec<usize>,
    /// The elements whose boxes are transparent, and would otherwise be on view, in order.
    pub(super) panes: Vec<usize>,
    pub(super) children: BTreeMap<u32, Seen<'a>>,
    unread: usize,
}

impl<'a> Seen<'a> {
    pub fn of(page: &'a Frame) -> Self {
        Self::inside(page, &Scope::root(&page.facts, true, Some(Colour::WHITE)))
    }

    /// A document without a layout, with its reader's verdict on each node. A `::before`, `::after`
    /// or picture is seen if its own verdict is true.
    pub fn judged(facts: &'a Facts, visible: Vec<bool>) -> Self {
        Self {
            facts,
            visible,
            boxes: Vec::new(),
            panes: Vec::new(),
            children: BTreeMap::new(),
            unread: 0,
        }
    }

    /// Whether the picture at this node is on view. One that waits to be scrolled to has no size yet.
    pub(super) fn shows_picture(&self, at: usize) -> bool {
        let Node::Open(element) = &self.facts.nodes[at] else { return false };
        let is_unsized =
            |rect: Rect| rect.width() == 0.0 && element.attr("loading") == Some("lazy");
        self.visible[at]
            && (element.rect.is_none_or(is_unsized) || self.boxes.binary_search(&at).is_ok())
    }

    /// How many frames are on view whose documents could not be read.
    pub fn unread_frames(&self) -> usize {
        self.unread + self.children.values().map(Self::unread_frames).sum::<usize>()
    }

    fn inside(frame: &'a Frame, root: &Scope<'a>) -> Self {
        let facts = &frame.facts;
        let mut seen = Self::judged(facts, Vec::with_capacity(facts.nodes.len()));
        let backdrops = backdrop::all(facts);
        let mut scopes: Vec<Scope> = Vec::new();
        for (at, node) in facts.nodes.iter().enumerate() {
            let scope = scopes.last().unwrap_or(root);
            match node {
                Node::Text(text, rect) => seen.visible.push(match rect {
                    Some(rect) => scope.shows(text, *rect) && scope.legible(*rect, at, &backdrops),
                    // White space has no box worth measuring.
                    None => scope.shown && !scope.folded && text.trim().is_empty(),
                }),
                Node::Open(element) => {
                    let inner = scope.enter(element, facts.style_of(element), at);
                    // Generated content is measured only by the box of its element.
                    seen.visible.push(match element.content.as_deref().zip(element.rect) {
                        Some((content, rect)) if content.contains("url(") => inner.shows_box(rect),
                        Some((_, rect)) => {
                            inner.shows("", rect) && inner.legible(rect, at, &backdrops)
                        }
                        None => inner.shown,
                    });
                    seen.boxes
                        .extend(element.rect.filter(|rect| inner.shows_box(*rect)).map(|_| at));
                    seen.panes.extend(
                        element.rect.filter(|rect| inner.is_clear_pane(scope, *rect)).map(|_| at),
                    );
                    if let Some(slot) = element.frame {
                        let on_view = element.rect.is_some_and(|rect| inner.shows_frame(rect));
                        match frame.children.get(&slot).filter(|child| !child.facts.failed) {
                            Some(child) => {
                                let mut root = Scope::root(&child.facts, on_view, inner.paper);
                                if element.attr("scrolling") == Some("no") {
                                    root.cut_to(child.facts.viewport);
                                }
                                seen.children.insert(slot, Self::inside(child, &root));
                            }
                            None => seen.unread += usize::from(on_view),
                        }
                    }
                    scopes.push(inner);
                }
                Node::Close => {
                    seen.visible.push(false);
                    scopes.pop();
                }
            }
        }
        cover::hide_covered(facts, &mut seen.visible);
        seen
    }
}
