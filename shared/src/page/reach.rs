//! How far a person would scroll a page.
//!
//! A box thrown far out enlarges the page, but nobody scrolls across the void to it.

use super::facts::{Facts, Node};
use super::geometry::Rect;

/// The widest and the tallest void that a person would cross, in pixels.
const ACROSS: f32 = 2500.0;
const DOWN: f32 = 4000.0;

pub(super) fn of(facts: &Facts) -> Rect {
    let mut boxes = Vec::new();
    // Designers leave tall gaps in the flow, so all of it counts.
    let mut flow_bottom = facts.viewport.3;
    let mut out_of_flow: Vec<bool> = Vec::new();
    for node in &facts.nodes {
        let rect = match node {
            Node::Open(element) => {
                let leaves = facts.style_of(element).is_some_and(|style| style.is_out_of_flow());
                out_of_flow.push(leaves || out_of_flow.last() == Some(&true));
                element.rect
            }
            Node::Text(_, rect) => *rect,
            Node::Close => out_of_flow.pop().and(None),
        };
        if let Some(rect) = rect.filter(|_| out_of_flow.last() != Some(&true)) {
            flow_bottom = flow_bottom.max(rect.3);
        }
        boxes.extend(rect);
    }
    let edge = |start, void, span: fn(&Rect) -> (f32, f32)| {
        first_void_end(start, void, boxes.iter().map(span).collect())
    };
    facts.reach.within(Rect(
        -edge(0.0, ACROSS, |rect| (-rect.2, -rect.0)),
        f32::MIN,
        edge(facts.viewport.2, ACROSS, |rect| (rect.0, rect.2)),
        edge(flow_bottom, DOWN, |rect| (rect.1, rect.3)),
    ))
}

/// Where the first stretch of length `void` after `start` ends that none of `spans` begins in.
fn first_void_end(start: f32, void: f32, mut spans: Vec<(f32, f32)>) -> f32 {
    spans.retain(|span| span.1 > start);
    spans.sort_by(|one, other| one.0.total_cmp(&other.0));
    spans
        .iter()
        .fold(start + void, |end, span| if span.0 < end { end.max(span.1 + void) } else { end })
}
