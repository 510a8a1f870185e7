//! An answer in HTML.

use scraper::node::Element;
use scraper::{ElementRef, Html, Node};
use waybill_shared::record::BlockKind;
use waybill_shared::text::lists;

use super::{Drafting, Paragraph, Role};

const UNREAD: &str = "button del head nav noscript s script select strike style svg template";
const BLOCKS: &str = "address article aside blockquote caption dd details div dl dt figcaption \
    figure footer header hr main ol p section summary table ul";
/// Deeper elements are read as text, which keeps the walk off the end of its stack.
const MAX_DEPTH: usize = 200;

pub fn read(source: &str) -> Vec<Paragraph> {
    let mut draft = Drafting::default();
    walk(&mut draft, Html::parse_document(source).root_element(), BlockKind::Paragraph, 0);
    draft.finish()
}

fn walk(draft: &mut Drafting, element: ElementRef, outer: BlockKind, depth: usize) {
    let (own, name) = (element.value(), element.value().name());
    if is_unread(own) {
        return;
    }
    if depth > MAX_DEPTH {
        return element.text().for_each(|text| draft.write(text));
    }
    let (kind, role) = (kind_of(own, outer), role_of(own));
    kind.into_iter().for_each(|kind| draft.next(kind));
    draft.open.labels.extend(own.id().or(own.attr("name")).map(str::to_owned));
    match name {
        "br" => draft.break_line(),
        "table" => draft.begin_table(),
        "td" | "th" => draft.begin_cell(),
        _ => {}
    }
    role.iter().for_each(|role| draft.begin(role.clone()));
    let number = |element: &Element, name| element.attr(name)?.parse::<u32>().ok();
    let mut next = (name == "ol").then(|| number(own, "start").unwrap_or(1));
    for child in element.children() {
        if let Node::Text(text) = child.value() {
            draft.write(text);
        } else if let Some(child) = ElementRef::wrap(child) {
            if next.is_some() && child.value().name() == "li" {
                draft.next(BlockKind::Item);
                draft.open.number = number(child.value(), "value").or(next);
                next = draft.open.number.map(|number| number.saturating_add(1));
            }
            walk(draft, child, kind.unwrap_or(outer), depth + 1);
        }
    }
    role.iter().for_each(|_| draft.end());
    match name {
        "td" | "th" => draft.end_cell(),
        "tr" => draft.end_row(element.child_elements().all(|cell| cell.value().name() == "th")),
        _ => {}
    }
    kind.iter().for_each(|_| draft.next(outer));
}

fn is_unread(element: &Element) -> bool {
    lists(UNREAD, element.name())
        || element.attr("hidden").is_some()
        || element
            .attr("style")
            .is_some_and(|style| style.replace(' ', "").contains("display:none"))
        || element.classes().any(|class| class == "footnote-definition-label")
}

/// None for what stands in a line.
fn kind_of(element: &Element, outer: BlockKind) -> Option<BlockKind> {
    Some(match element.name() {
        _ if element.classes().any(|class| class == "footnote-definition") => BlockKind::Reference,
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => BlockKind::Heading,
        "pre" => BlockKind::Code,
        "tr" => BlockKind::Row,
        "li" if outer != BlockKind::Reference => BlockKind::Item,
        name if name == "li" || lists(BLOCKS, name) => outer,
        _ => return None,
    })
}

fn role_of(element: &Element) -> Option<Role> {
    Some(match element.name() {
        "a" => {
            let href = element.attr("href")?.trim();
            let note = href.strip_prefix('#').map(|label| Role::Note(label.to_owned()));
            note.unwrap_or_else(|| Role::Link(href.to_owned()))
        }
        "code" | "kbd" | "samp" | "tt" => Role::Code,
        "sup" => Role::Raised,
        "b" | "strong" => Role::Strong,
        _ => return None,
    })
}
