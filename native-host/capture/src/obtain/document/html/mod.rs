//! The text of HTML that no browser has laid out.
//!
//! Its own styles are worked out into the facts that a browser would report, and the text is
//! composed from those as a browser's is. What only a browser could tell is marked as uncertain.

mod contents;
mod css;
mod dom;
mod doubt;
mod encoding;
mod generated;
mod name;
mod place;
mod reply;
mod shape;
mod sight;
mod spacing;
mod style;
mod survey;
#[cfg(test)]
mod tests;
mod walk;

use waybill_shared::page::{Facts, Seen, compose};
use waybill_shared::text::{MarkKind, printable, shorten, single_spaced};

use self::css::Cascade;
use self::dom::Dom;
pub use self::reply::Directions;
use self::survey::Survey;
use self::walk::Walked;
use super::charset;
use super::content::Document;

pub(super) fn read(content_type: &str, bytes: &[u8]) -> Document {
    let source = charset::decode(content_type, bytes, true);
    let dom = Dom::parse(&source);
    let Survey { sheets, mut doubts } = Survey::of(&dom, content_type);
    let mut cascade = Cascade::new(&dom, &sheets);
    let is_guessed = encoding::is_guessed(content_type, bytes, &dom, &source);
    let Walked { styles, nodes, visible, doubts: local } =
        walk::walk(&dom, &mut cascade, is_guessed);
    doubts.extend(cascade.finish());

    let page = compose(&Seen::judged(&Facts::unlaid(styles, nodes), visible));
    let title = dom.handles().find(|element| element.is("title") && element.host.is_none());
    let title = title.map(|title| title.text()).unwrap_or_default();
    Document {
        title: shorten(&printable(&single_spaced(&title)), 300),
        page: Some(if doubts.is_empty() { page } else { page.marked(MarkKind::Uncertain) }),
        how: Some("parsed with its own styles, without layout or scripts".to_owned()),
        warnings: vec![doubt::warning(&doubts, &local)],
    }
}
