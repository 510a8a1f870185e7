//! Whether a person sees a control, or what they see in its place.

use super::{Survey, role};
use crate::page::facts::{Element, Node};

impl Survey<'_> {
    pub fn shows(&self, node: u32) -> bool {
        self.find(node).is_some_and(|at| self.stand_in(at).is_some())
    }

    /// The text that a person sees in an editor.
    pub fn drawn_text(&self, node: u32) -> Option<String> {
        let at = self.find(node)?;
        Some(self.text_of(self.face_of(at).unwrap_or(at)).to_owned())
    }

    /// The element itself, or else what is drawn in its place.
    pub(super) fn stand_in(&self, at: usize) -> Option<usize> {
        if let Some(face) = self.face_of(at) {
            return self.seen.visible[face].then_some(face);
        }
        let is_styled_away = self.element(at).is_some_and(|element: &Element| {
            ["checkbox", "radio", "file", "range"].contains(&role::input_type(element).as_str())
                || (element.tag == "select" && element.style.is_some())
        });
        let labels = self.live(at).filter(|_| is_styled_away).map(|live| &live.labels);
        let labels = labels.into_iter().flatten().filter_map(|label| self.find(*label));
        // A transparent one lies over a picture of itself, and takes the click.
        let takes_clicks = || is_styled_away && self.seen.panes.binary_search(&at).is_ok();
        [at].into_iter()
            .chain(labels)
            .find(|at| self.is_drawn(*at))
            .or_else(|| takes_clicks().then_some(at))
    }

    /// The box that is drawn for a hidden field, such as a code editor's.
    pub(super) fn face_of(&self, at: usize) -> Option<usize> {
        self.ancestors(at).nth(self.live(at)?.face?.checked_sub(1)?)
    }

    /// For a control that shows once the mouse is near: what is on view there.
    pub(super) fn hover_host(&self, at: usize) -> Option<usize> {
        let is_seen = |outer: &usize| !self.text_of(*outer).is_empty() || self.is_boxed(*outer);
        let is_inner =
            |outer: &usize| self.element(*outer).is_some_and(|element| element.tag != "body");
        self.live(at)?.awaits_mouse.filter(|awaits| *awaits)?;
        self.ancestors(at).take(8).take_while(is_inner).find(is_seen)
    }

    fn is_drawn(&self, at: usize) -> bool {
        let paints = |at: usize| {
            let Some((element, style)) = self.element(at).zip(self.style(at)) else { return false };
            let is_widget = ["img", "svg", "canvas", "video", "input", "select", "textarea"];
            let has_icon =
                element.live.as_ref().and_then(|live| live.before.as_ref().or(live.after.as_ref()));
            is_widget.contains(&element.tag.as_str())
                || style.background_image
                || style.background.alpha() > 0.0
                || has_icon.is_some()
        };
        let has_words = |at| matches!(self.node(at), Node::Text(_, Some(_)));
        // A bare box counts, unless all that it holds is hidden words.
        !self.text_of(at).is_empty()
            || if self.is_boxed(at) {
                paints(at) || self.inside(at).any(paints) || !self.inside(at).any(has_words)
            } else {
                self.inside(at).any(|inner| self.is_boxed(inner) && paints(inner))
            }
    }
}
