//! A document's flat list of nodes, as a tree.

use std::ops::Range;

use super::facts::{Element, Node, Style};
use super::geometry::Rect;
use super::sight::Seen;

pub(super) struct Tree<'a> {
    pub seen: &'a Seen<'a>,
    /// For a node that opens an element, the one that closes it, and the other way round.
    partners: Vec<usize>,
}

impl<'a> Tree<'a> {
    pub fn of(seen: &'a Seen<'a>) -> Self {
        let nodes = &seen.facts.nodes;
        let (mut partners, mut open) = (Vec::from_iter(0..nodes.len()), Vec::new());
        for (at, node) in nodes.iter().enumerate() {
            match node {
                Node::Open(_) => {
                    partners[at] = nodes.len();
                    open.push(at);
                }
                Node::Close => {
                    if let Some(start) = open.pop() {
                        (partners[start], partners[at]) = (at, start);
                    }
                }
                Node::Text(..) => {}
            }
        }
        Self { seen, partners }
    }

    pub fn nodes(&self) -> &'a [Node] {
        &self.seen.facts.nodes
    }

    pub fn partner(&self, at: usize) -> usize {
        self.partners[at]
    }

    pub fn element(&self, at: usize) -> Option<&'a Element> {
        match self.nodes().get(at)? {
            Node::Open(element) => Some(element),
            Node::Text(..) | Node::Close => None,
        }
    }

    /// Unless the element is not shown.
    pub fn style(&self, at: usize) -> Option<&'a Style> {
        self.seen.facts.style_of(self.element(at).filter(|_| self.is_shown(at))?)
    }

    pub fn is_shown(&self, at: usize) -> bool {
        self.seen.visible.get(at) == Some(&true)
    }

    pub fn inside(&self, at: usize) -> Range<usize> {
        at + 1..self.partner(at).max(at + 1)
    }

    /// Its child elements.
    pub fn children(&self, at: usize) -> impl Iterator<Item = (usize, &'a Element)> {
        let end = self.inside(at).end;
        let next = move |child: &usize| Some(self.partner(*child) + 1).filter(|next| *next < end);
        let all = std::iter::successors(Some(at + 1).filter(|first| *first < end), next);
        all.filter_map(|child| Some((child, self.element(child)?)))
    }

    /// The text nodes among `nodes` that are not blank, each with its box and whether it is seen.
    pub fn texts(
        &self,
        nodes: Range<usize>,
    ) -> impl Iterator<Item = (&'a str, Option<Rect>, bool)> {
        nodes.filter_map(|at| match self.nodes().get(at)? {
            Node::Text(text, rect) if !text.trim().is_empty() => {
                Some((text.as_str(), *rect, self.is_shown(at)))
            }
            _ => None,
        })
    }

    /// What a person reads in an element, run together. None if it has more than `most` nodes.
    pub fn words(&self, at: usize, most: usize) -> Option<String> {
        let inside = Some(self.inside(at)).filter(|inside| inside.len() <= most)?;
        Some(self.texts(inside).filter(|(.., is_shown)| *is_shown).map(|(text, ..)| text).collect())
    }
}
