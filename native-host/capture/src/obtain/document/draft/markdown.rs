//! An answer in Markdown or plain text. It is read as the HTML that it stands for.

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};
use waybill_shared::record::BlockKind;

use super::{Paragraph, Role, html};

/// Any other tag in a line is taken for text, like the `<String>` of a type.
const TAGS: &str = "a b br code del em i kbd mark s small span strong sub sup u";
const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS);

pub fn read(source: &str) -> Vec<Paragraph> {
    let parser = Parser::new_ext(source, OPTIONS).into_offset_iter();
    let mut definitions: Vec<_> = parser.reference_definitions().iter().collect();
    definitions.sort_by_key(|(_, definition)| definition.span.start);
    let definitions = definitions.into_iter().map(|(label, definition)| {
        let text = format!("[{label}] {}", definition.dest);
        let spans = vec![(label.len() + 3..text.len(), Role::Link(definition.dest.to_string()))];
        Paragraph { kind: BlockKind::Reference, text, spans, ..Paragraph::default() }
    });
    let definitions: Vec<_> = definitions.collect();

    let (mut events, mut is_skipping, mut last_number) = (Vec::new(), false, None);
    for (event, range) in parser {
        let written = &source[range];
        events.push(match event {
            Event::End(TagEnd::Link | TagEnd::Image) if is_skipping => {
                is_skipping = false;
                continue;
            }
            _ if is_skipping => continue,
            Event::Start(Tag::Image { .. }) => {
                is_skipping = true;
                continue;
            }
            // To Markdown, [1][2] is one link, to the second.
            Event::Start(Tag::Link { link_type: LinkType::Reference, .. })
                if written.chars().all(|c| c.is_ascii_digit() || "[]".contains(c)) =>
            {
                is_skipping = true;
                Event::Text(written.into())
            }
            // A list of sources may leave numbers out, and one that repeats a number counts on.
            Event::Start(Tag::Item) => {
                let digits = written.trim_start().split(['.', ')']).next();
                let number = digits.and_then(|digits| digits.parse::<u32>().ok());
                match std::mem::replace(&mut last_number, number).zip(number) {
                    Some((last, own)) if own > last => {
                        Event::Html(format!("<li value={own}>").into())
                    }
                    _ => event,
                }
            }
            Event::SoftBreak => Event::HardBreak,
            Event::InlineHtml(tag) if !is_markup(&tag) => Event::Text(tag),
            event => event,
        });
    }
    let mut page = String::new();
    pulldown_cmark::html::push_html(&mut page, events.into_iter());
    [html::read(&page), definitions].concat()
}

fn is_markup(tag: &str) -> bool {
    let name = tag.trim_start_matches(['<', '/']).split([' ', '/', '>']).next();
    tag.starts_with("<!--") || TAGS.split(' ').any(|listed| Some(listed) == name)
}
