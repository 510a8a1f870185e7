//! Finds a property in the styles that a paragraph or a run inherits from.

use std::collections::HashMap;
use std::iter::successors;

use roxmltree::Node;

use crate::obtain::document::office::xml::Element;

/// Styles can be based on each other in a ring.
const MAX_CHAIN: usize = 16;

pub(super) struct Styles<'a> {
    by_id: HashMap<&'a str, Node<'a, 'a>>,
    /// The style of a paragraph that names none.
    normal: Option<&'a str>,
    defaults: Option<Node<'a, 'a>>,
}

/// What gives a run its look.
pub(super) struct Look<'s, 'a> {
    styles: &'s Styles<'a>,
    own: Option<Node<'a, 'a>>,
    /// The styles of the run, its paragraph and its table.
    ids: [Option<&'a str>; 3],
}

impl<'a> Styles<'a> {
    pub fn new(root: Node<'a, 'a>) -> Self {
        let normal = root
            .all("style")
            .find(|style| style.is("default") && style.get("type") == Some("paragraph"));
        Self {
            by_id: root
                .all("style")
                .filter_map(|style| Some((style.get("styleId")?, style)))
                .collect(),
            normal: normal.and_then(|style| style.get("styleId")),
            defaults: root.child("docDefaults").and_then(|defaults| defaults.inner("rPr")),
        }
    }

    /// The style of a paragraph with these properties.
    pub fn style_of(&self, own: Option<Node<'a, 'a>>) -> Option<&'a str> {
        own.and_then(|own| own.value("pStyle")).or(self.normal)
    }

    /// A style, and then those that it is based on.
    pub fn chain(&self, id: Option<&str>) -> impl Iterator<Item = Node<'a, 'a>> {
        let first = id.and_then(|id| self.by_id.get(id)).copied();
        successors(first, |style| self.by_id.get(style.value("basedOn")?).copied()).take(MAX_CHAIN)
    }

    /// A paragraph's own properties, and then those that it inherits.
    pub fn of_paragraph(
        &self,
        own: Option<Node<'a, 'a>>,
        id: Option<&str>,
    ) -> impl Iterator<Item = Node<'a, 'a>> {
        own.into_iter().chain(self.chain(id).filter_map(|style| style.child("pPr")))
    }

    /// The id of the list that a paragraph is an item of, and its level if that is stated.
    pub fn list_of(
        &self,
        own: Option<Node<'a, 'a>>,
        id: Option<&str>,
    ) -> Option<(&'a str, Option<usize>)> {
        let stated = |name| {
            self.of_paragraph(own, id).find_map(|properties| properties.child("numPr")?.value(name))
        };
        Some((stated("numId")?, stated("ilvl").and_then(|level| level.parse().ok())))
    }

    pub fn heading_level(&self, own: Option<Node<'a, 'a>>, id: Option<&str>) -> Option<u8> {
        let stated = self
            .of_paragraph(own, id)
            .find_map(|properties| properties.child("outlineLvl")?.number::<u8>("val"));
        // Built-in styles have English names in every language.
        let named = || {
            let name = self
                .chain(id)
                .next()
                .and_then(|style| style.value("name"))
                .or(id)?
                .to_ascii_lowercase();
            let level = name
                .strip_prefix("heading")
                .and_then(|level| level.trim().parse::<u8>().ok()?.checked_sub(1));
            level.or((name == "title").then_some(0))
        };
        stated.or_else(named).filter(|level| *level < 9).map(|level| level + 1)
    }

    pub fn look(
        &self,
        own: Option<Node<'a, 'a>>,
        paragraph: Option<&'a str>,
        table: Option<&'a str>,
    ) -> Look<'_, 'a> {
        Look { styles: self, own, ids: [own.and_then(|own| own.value("rStyle")), paragraph, table] }
    }
}

impl<'a> Look<'_, 'a> {
    pub fn get(&self, name: &str, attribute: &str) -> Option<&'a str> {
        let inherited = self
            .ids
            .into_iter()
            .flat_map(|id| self.styles.chain(id))
            .filter_map(|style| style.child("rPr"));
        let mut all = self.own.into_iter().chain(inherited).chain(self.styles.defaults);
        all.find_map(|properties| properties.child(name)?.get(attribute))
    }

    /// A run's own word is final. Among styles, each one that sets a switch flips it.
    pub fn has(&self, switch: &str) -> bool {
        if let Some(own) = self.own.and_then(|own| own.child(switch)) {
            return own.is_on();
        }
        let set_by = |id| self.styles.chain(id).find_map(|style| style.child("rPr")?.child(switch));
        let flips = self.ids.into_iter().filter_map(set_by).filter(|found| found.is_on()).count();
        flips % 2 == 1 || self.styles.defaults.is_some_and(|defaults| defaults.has(switch))
    }
}
