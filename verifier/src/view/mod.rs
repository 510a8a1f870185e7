//! A source with its quotes marked, as one click from a claim shows it.

mod page;
pub mod paper;
mod text;

use std::ops::Range;

use maud::{Markup, PreEscaped, html};
use waybill_shared::record::{Evidence, Passage, Provenance};

pub use self::page::{embed, of_page};
pub use self::text::of_text;
use crate::time::readable;

/// It allows no script, and nothing but what the document itself holds.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";

pub struct Quote<'a> {
    /// The id of its place in a view.
    pub anchor: String,
    pub evidence: &'a Evidence,
}

/// How a view shows a quote.
#[derive(Clone, Copy, PartialEq)]
pub enum Shown {
    No,
    AtAnchor,
    /// In a shadow root or a frame. A link to its anchor leads only to the element that holds that.
    Nested,
}

/// What a view says of itself.
pub struct Banner<'a> {
    pub source: &'a Provenance,
    /// The way back, and any others, each with its words.
    pub links: &'a [(&'a str, String)],
}

impl Quote<'_> {
    pub fn ranges(&self) -> impl Iterator<Item = Range<usize>> {
        self.evidence.passages.iter().map(Passage::range)
    }

    fn start(&self) -> usize {
        self.evidence.passages.first().map_or(0, |passage| passage.start)
    }

    /// A view that marks less of a quote than this would mislead.
    fn is_shown_by(&self, marked_signs: usize) -> bool {
        let signs = self
            .evidence
            .passages
            .iter()
            .flat_map(|passage| passage.text.chars())
            .filter(|c| !c.is_whitespace());
        marked_signs > 0 && marked_signs * 10 >= signs.count() * 7
    }
}

impl Banner<'_> {
    /// `style` is that of each link.
    fn words(&self, style: &str) -> Markup {
        html! {
            "Saved on " (readable(&self.source.captured_at)) ". The yellow marks are Waybill's."
            @for (words, href) in self.links { " " a href=(href) style=(style) { (words) } }
        }
    }

    /// A view of Waybill's own making.
    fn document(&self, content: &Markup) -> String {
        let head = html! {
            title { (self.source.title) " (saved)" }
            style { (PreEscaped(crate::STYLE)) (PreEscaped(include_str!("view.css"))) }
        };
        let content = html! {
            h1 dir="auto" { (self.source.title) }
            @if let Some(url) = &self.source.url { p.label { (url) } }
            (content)
            p.banner { (self.words("margin-left:1em")) }
        };
        crate::html::document(POLICY, &head, &content)
    }
}
