//! Footnotes, endnotes and comments, in the order in which the text refers to them.

use std::collections::HashMap;

use roxmltree::Node;

use super::numbering::spelled;
use crate::obtain::document::office::xml::Element;

pub(super) struct Notes<'a> {
    pub kind: &'static str,
    /// Those that nothing visible has referred to.
    pub unused: HashMap<&'a str, Node<'a, 'a>>,
    /// Each with its number.
    pub used: Vec<(Node<'a, 'a>, String)>,
    format: &'a str,
    next: u32,
}

impl<'a> Notes<'a> {
    pub fn new(kind: &'static str, part: Node<'a, 'a>, body: Node<'a, 'a>) -> Self {
        let rules = body.child("sectPr").and_then(|section| section.child(&format!("{kind}Pr")));
        let usual = if kind == "endnote" { "lowerRoman" } else { "decimal" };
        Self {
            kind,
            unused: part.all(kind).filter_map(|note| Some((note.get("id")?, note))).collect(),
            used: Vec::new(),
            format: rules.and_then(|rules| rules.value("numFmt")).unwrap_or(usual),
            next: rules.and_then(|rules| rules.child("numStart")?.number("val")).unwrap_or(1),
        }
    }

    /// The number that stands in the text. It is empty where the author's own sign follows.
    pub fn refer(&mut self, reference: Node<'a, 'a>) -> Option<String> {
        let note = self.unused.remove(reference.get("id")?)?;
        let mut number = String::new();
        if !reference.is("customMarkFollows") {
            number = spelled(self.next, self.format);
            self.next = self.next.saturating_add(1);
        }
        self.used.push((note, number.clone()));
        Some(number)
    }
}
