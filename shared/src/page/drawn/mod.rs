//! What a page draws that is not the text of its nodes: generated content, list numbers, formulas.

mod content;
mod counters;
mod formula;

use std::collections::BTreeMap;

pub(super) use self::content::Generated;
use self::counters::Counters;
pub(super) use self::formula::Formula;
use super::facts::Node;
use super::tree::Tree;

pub(super) enum Drawn {
    /// For a `::before` or an `::after`.
    Generated(Generated),
    /// For a list item.
    Marker(Generated),
    /// In place of all that is in the element.
    Formula(Formula),
}

/// By the node that opens its element.
pub(super) fn all(tree: &Tree) -> BTreeMap<usize, Drawn> {
    let (mut drawn, mut counters) = (BTreeMap::new(), Counters::default());
    let (mut open, mut formula_end) = (Vec::new(), 0);
    for (at, node) in tree.nodes().iter().enumerate() {
        match node {
            Node::Open(element) => {
                let parent = open.last().copied();
                open.push(at);
                let Some(style) = tree.seen.facts.style_of(element) else { continue };
                counters.enter(tree, at, element, style, open.len());
                if !tree.is_shown(at) || at < formula_end {
                    continue;
                }
                if let Some(content) = &element.content {
                    let generated = Generated::of(content, &counters);
                    match parent.filter(|_| element.tag == "::marker") {
                        Some(item) => drawn.insert(item, Drawn::Marker(generated)),
                        None => drawn.insert(at, Drawn::Generated(generated)),
                    };
                } else if let Some(formula) = Formula::at(tree, at, element, style) {
                    formula_end = tree.partner(at);
                    drawn.insert(at, Drawn::Formula(formula));
                } else if style.display.contains("list-item") {
                    drawn.insert(
                        at,
                        Drawn::Marker(Generated::marker(&style.list_style_type, &counters)),
                    );
                }
            }
            Node::Close => {
                counters.leave(open.len());
                open.pop();
            }
            Node::Text(..) => {}
        }
    }
    drawn
}
