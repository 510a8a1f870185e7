//! Finds what is painted behind a text, other than by its ancestors.

use super::facts::{Facts, Node};
use super::geometry::{Colour, Rect};

/// How many painted boxes are searched for one that lies behind faint text.
const MAX_SEARCHED: usize = 2000;

/// A painted box that could lie behind text which is not inside it.
pub(super) struct Backdrop {
    /// The range of its nodes.
    start: usize,
    end: usize,
    rect: Rect,
    /// None for a picture.
    colour: Option<Colour>,
}

pub(super) fn all(facts: &Facts) -> Vec<Backdrop> {
    let mut found: Vec<Backdrop> = Vec::new();
    let mut open = Vec::new();
    for (at, node) in facts.nodes.iter().enumerate() {
        match node {
            Node::Open(element) => {
                let backdrop = facts
                    .style_of(element)
                    .zip(element.rect.filter(|_| element.content.is_none()))
                    .and_then(|(style, rect)| {
                        let picture = style.background_image
                            || element.decorated
                            || matches!(
                                element.tag.as_str(),
                                "img" | "video" | "canvas" | "svg" | "iframe"
                            );
                        let colour = (!picture).then_some(style.background);
                        let paints = colour.is_none_or(|colour| colour.alpha() > 0.0);
                        paints.then_some(Backdrop { start: at, end: usize::MAX, rect, colour })
                    });
                open.push(backdrop.is_some().then_some(found.len()));
                found.extend(backdrop);
            }
            Node::Close => {
                if let Some(index) = open.pop().flatten() {
                    found[index].end = at;
                }
            }
            Node::Text(..) => {}
        }
    }
    found
}

/// The colours that may lie behind `rect`, the box of node `at`. Its opaque ancestor, the node
/// `paper`, covers whatever is outside that.
pub(super) fn under(
    backdrops: &[Backdrop],
    paper: usize,
    at: usize,
    rect: Rect,
) -> impl Iterator<Item = Option<Colour>> {
    let first = backdrops.partition_point(|backdrop| backdrop.start <= paper);
    let end = first.checked_sub(1).map_or(usize::MAX, |paper| backdrops[paper].end);
    backdrops[first..]
        .iter()
        .take(MAX_SEARCHED)
        .take_while(move |backdrop| backdrop.start < end)
        .filter(move |backdrop| !(backdrop.start..backdrop.end).contains(&at))
        .filter(move |backdrop| backdrop.rect.holds_centre_of(rect))
        .map(|backdrop| backdrop.colour)
}
