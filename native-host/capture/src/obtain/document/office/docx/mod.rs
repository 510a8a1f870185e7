//! A Word document as it reads with its tracked changes accepted: the body, and then its notes,
//! headers, footers and comments.

pub mod draft;
mod field;
mod formula;
mod notes;
mod numbering;
mod run;
mod story;
mod styles;
mod table;
#[cfg(test)]
mod tests;

use roxmltree::Node;

use self::notes::Notes;
use self::numbering::Numbering;
use self::story::{Scope, Story};
use self::styles::Styles;
use super::package::Package;
use super::xml::{self, DAMAGED, Element};
use crate::obtain::document::content::Document;

pub fn read(bytes: &[u8]) -> Result<Document, &'static str> {
    let mut package = Package::open(bytes)?;
    let path = package.main()?;
    let (main, links) = (package.read(&path)?, package.links(&path)?);
    let main = xml::parse(&main)?;
    let body = main.root_element().child("body").ok_or(DAMAGED)?;
    let [styles, numbering, settings, footnotes, endnotes, comments] =
        ["styles", "numbering", "settings", "footnotes", "endnotes", "comments"]
            .map(|kind| package.linked(&links, kind));
    let sources = [styles?, numbering?, settings?, footnotes?, endnotes?, comments?];
    let [styles, numbering, settings, footnotes, endnotes, comments] =
        sources.each_ref().map(|source| xml::parse_optional(source.as_deref()));
    let trees = [styles?, numbering?, settings?, footnotes?, endnotes?, comments?];
    let [styles, numbering, settings, footnotes, endnotes, comments] =
        trees.each_ref().map(|tree| tree.root_element());

    let mut margins = Vec::new();
    for (id, is_shown) in margin_parts(body, settings) {
        let margin = package.read_optional(links.path(id))?.map(|source| (source, is_shown));
        margins.extend(margin.filter(|margin| !margins.contains(margin)));
    }
    let margins = margins.iter().map(|(source, is_shown)| Ok((xml::parse(source)?, *is_shown)));
    let margins = margins.collect::<Result<Vec<_>, &str>>().map_err(|_| DAMAGED)?;

    let styles = Styles::new(styles);
    let notes = [("footnote", footnotes), ("endnote", endnotes), ("comment", comments)]
        .map(|(kind, part)| Notes::new(kind, part, body));
    let mut story = Story::new(&styles, Numbering::new(numbering), notes);
    let scope = Scope::on(main.root_element().child("background"), settings);
    story.write(body, scope);
    story.write_notes(scope);
    for (margin, is_shown) in &margins {
        story.write(margin.root_element(), Scope { is_hidden: !is_shown, ..scope });
    }
    Ok(Document::new(package.title(), story.finish(), "its text, with tracked changes accepted"))
}

/// The ids of the headers and footers, and whether any page shows each.
fn margin_parts<'a>(body: Node<'a, 'a>, settings: Node<'a, 'a>) -> Vec<(&'a str, bool)> {
    let is_current = |node: &Node<'a, 'a>| {
        node.name() == "sectPr"
            && node.parent().is_some_and(|parent| parent.name() != "sectPrChange")
    };
    let sections: Vec<_> = body.descendants().filter(is_current).collect();
    // A section that names none takes those of the one before.
    let last_title_page = sections.iter().rposition(|section| section.has("titlePg"));
    let references = sections.iter().enumerate().flat_map(|(at, section)| {
        let references = section.all("headerReference").chain(section.all("footerReference"));
        references.map(move |reference| (at, reference))
    });
    let part = |(at, reference): (usize, Node<'a, 'a>)| {
        let is_shown = match reference.get("type") {
            Some("first") => last_title_page >= Some(at),
            Some("even") => settings.has("evenAndOddHeaders"),
            _ => true,
        };
        Some((reference.get("id")?, is_shown))
    };
    references.filter_map(part).collect()
}
