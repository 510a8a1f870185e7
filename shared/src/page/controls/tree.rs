//! One document's flat nodes, indexed so that they can be read as a tree.

use std::collections::HashMap;
use std::ops::Range;

use crate::page::facts::{Element, Live, Node, Style};
use crate::page::sight::Seen;

/// A document whose controls can be looked up.
pub struct Survey<'a> {
    pub(super) seen: &'a Seen<'a>,
    /// For each node that opens an element: the node that closes it.
    ends: Vec<usize>,
    parents: Vec<Option<usize>>,
    by_number: HashMap<u32, usize>,
    /// All visible text, with single spaces, and how much of it comes before each node.
    text: String,
    offsets: Vec<usize>,
}

impl<'a> Survey<'a> {
    pub fn of(seen: &'a Seen<'a>) -> Self {
        let count = seen.facts.nodes.len();
        let mut survey = Self {
            seen,
            ends: vec![count; count],
            parents: Vec::with_capacity(count),
            by_number: HashMap::new(),
            text: String::new(),
            offsets: Vec::with_capacity(count + 1),
        };
        let mut open: Vec<usize> = Vec::new();
        for (at, node) in seen.facts.nodes.iter().enumerate() {
            survey.parents.push(open.last().copied());
            survey.offsets.push(survey.text.len());
            let edge = match node {
                Node::Open(_) => {
                    survey
                        .by_number
                        .extend(survey.live(at).and_then(|live| Some((live.node?, at))));
                    open.push(at);
                    Some(at)
                }
                Node::Close => open.pop().inspect(|start| survey.ends[*start] = at),
                Node::Text(text, _) if seen.visible[at] => {
                    survey.write(text);
                    None
                }
                Node::Text(..) => None,
            };
            if edge.is_some_and(|element| survey.stands_apart(element)) {
                survey.write(" ");
            }
        }
        survey.offsets.push(survey.text.len());
        survey
    }

    fn write(&mut self, text: &str) {
        for (index, word) in text.split(|c: char| c.is_ascii_whitespace()).enumerate() {
            if index > 0 && !self.text.ends_with(' ') {
                self.text.push(' ');
            }
            self.text.push_str(word);
        }
    }

    pub(super) fn find(&self, node: u32) -> Option<usize> {
        self.by_number.get(&node).copied()
    }

    pub(super) fn node(&self, at: usize) -> &'a Node {
        &self.seen.facts.nodes[at]
    }

    pub(super) fn element(&self, at: usize) -> Option<&'a Element> {
        if let Node::Open(element) = self.node(at) { Some(element) } else { None }
    }

    pub(super) fn live(&self, at: usize) -> Option<&'a Live> {
        self.element(at)?.live.as_deref()
    }

    pub(super) fn style(&self, at: usize) -> Option<&'a Style> {
        self.seen.facts.style_of(self.element(at)?)
    }

    /// The nodes inside an element.
    pub(super) fn inside(&self, at: usize) -> Range<usize> {
        at + 1..self.ends[at]
    }

    /// Innermost first.
    pub(super) fn ancestors(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parents[at], |at| self.parents[*at])
    }

    /// Whether its box was measured, and is on view.
    pub(super) fn is_boxed(&self, at: usize) -> bool {
        self.seen.boxes.binary_search(&at).is_ok()
    }

    /// Whether its text does not run on into its neighbours'.
    pub(super) fn stands_apart(&self, at: usize) -> bool {
        self.element(at).is_some_and(|element| element.tag == "br")
            || self.style(at).is_some_and(|style| style.display != "inline")
    }

    /// The text that a person sees in an element.
    pub(super) fn text_of(&self, at: usize) -> &str {
        self.text[self.span(at)].trim()
    }

    /// The text that a person sees in `outer` before and after `inner`.
    pub(super) fn text_around(&self, inner: usize, outer: usize) -> (&str, &str) {
        let (inner, outer) = (self.span(inner), self.span(outer));
        (self.text[outer.start..inner.start].trim(), self.text[inner.end..outer.end].trim())
    }

    fn span(&self, at: usize) -> Range<usize> {
        self.offsets[at]..self.offsets[self.ends[at]]
    }
}
