//! Finds text under a patch: an empty, opaque box laid over its siblings.
//!
//! A box with content, or one that fills the window, is a menu or a dialog that a person can close.

use super::facts::{Element, Facts, Node};
use super::geometry::Rect;

/// How many nodes are searched, for all patches together.
const MAX_SEARCHED: usize = 5_000_000;

/// Takes back the verdict `visible` on each text that a patch covers.
pub(super) fn hide_covered(facts: &Facts, visible: &mut [bool]) {
    let mut parents = Vec::new();
    let mut searched = 0;
    for (at, node) in facts.nodes.iter().enumerate() {
        match node {
            Node::Open(element) => {
                let patch = Patch::of(facts, element, at).filter(|_| visible[at]);
                if let (Some(patch), Some(&parent), ..MAX_SEARCHED) =
                    (patch, parents.last(), searched)
                {
                    searched += patch.hide_under(facts, parent, visible);
                }
                parents.push(at);
            }
            Node::Close => drop(parents.pop()),
            Node::Text(..) => {}
        }
    }
}

struct Patch {
    at: usize,
    rect: Rect,
    z_index: f64,
}

impl Patch {
    fn of(facts: &Facts, element: &Element, at: usize) -> Option<Self> {
        let (style, rect) = facts.style_of(element).zip(element.rect).filter(|_| element.patch)?;
        let covers = style.background.faded(style.opacity).alpha() > 0.95
            && style.visibility == "visible"
            && style.clip == "auto"
            && style.z_index >= 0.0
            && !rect.holds(facts.viewport);
        covers.then_some(Self { at, rect, z_index: style.z_index })
    }

    /// Searches the node `parent`, and says how many nodes that took.
    fn hide_under(&self, facts: &Facts, parent: usize, visible: &mut [bool]) -> usize {
        // For each open element: whether it may be painted above the patch, or move out from under it.
        let mut escapes = vec![false];
        for (at, node) in facts.nodes.iter().enumerate().skip(parent + 1) {
            // On one layer, what comes later is painted later.
            let is_above =
                |z_index| z_index > self.z_index || (z_index == self.z_index && at > self.at);
            let Some(&escaped) = escapes.last().filter(|_| !is_above(0.0)) else {
                return at - parent;
            };
            match node {
                Node::Open(element) => escapes.push(
                    escaped
                        || facts.style_of(element).is_some_and(|style| {
                            is_above(style.z_index)
                                || matches!(style.position.as_str(), "fixed" | "sticky")
                                || matches!(style.overflow_x.as_str(), "auto" | "scroll")
                                || matches!(style.overflow_y.as_str(), "auto" | "scroll")
                        }),
                ),
                Node::Text(_, Some(rect)) if !escaped && self.rect.holds(*rect) => {
                    visible[at] = false
                }
                Node::Text(..) => {}
                Node::Close => drop(escapes.pop()),
            }
        }
        facts.nodes.len() - parent
    }
}
