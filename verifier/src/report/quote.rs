//! A quote in its context, with the ways to see it in its source.

use std::ops::Range;

use maud::{Markup, html};
use waybill_shared::gate::block_around;
use waybill_shared::record::{Evidence, Passage};
use waybill_shared::text::{View, printable};

use super::source::{address, name};
use super::{Capture, Medium, context, parts};
use crate::sentences::Excerpts;
use crate::view::Quote;

/// Bytes of the page shown on each side of a quote.
const CONTEXT: usize = 240;

/// `number` is that of its source.
pub(super) fn quote(
    Quote { anchor, evidence }: &Quote,
    capture: &Capture,
    number: usize,
    medium: Medium,
) -> Markup {
    let (source, view) = (&capture.record.provenance, capture.views.get(anchor));
    html! {
        figure {
            blockquote dir="auto" { (highlighted(evidence, capture.text, capture.struck)) }
            @let facts = evidence.place.facts();
            @if !facts.is_empty() {
                dl.place { @for (name, fact) in facts { dt { (name) } dd { bdi { (printable(&fact)) } } } }
            }
            figcaption {
                @if let Some(view) = view {
                    @match medium {
                        Medium::Bundle => a.show href=(view) { "See it in the page" },
                        Medium::Verifier => a.show href="#" data-view=(view) { "See it in the page" },
                    }
                    " "
                }
                a href={ "#source-" (number) } { "Source " (number) } ": " bdi { (name(source)) } (parts::kind(source))
                (context::caption(source))
                @if let Some((url, origin)) = address(source).filter(|_| source.derived.is_none()) {
                    span.live { " · " a href=(live_link(url, evidence)) { "find it on " (origin.host()) } }
                }
            }
        }
    }
}

/// The passages, marked, with the words around and between them.
fn highlighted(evidence: &Evidence, text: &Excerpts, struck: &[Range<usize>]) -> Markup {
    let marked: Vec<_> = evidence.passages.iter().map(Passage::range).collect();
    let locate = |passage: &Passage| {
        text.locate(passage).map(|(text, range)| (text, passage.start - range.start, range))
    };
    let located: Vec<_> = evidence.passages.iter().filter_map(locate).collect();
    html! {
        @for (number, run) in located.chunk_by(|(_, a, left), (_, b, right)| a == b && left.start <= right.start && right.start <= left.end + 2 * CONTEXT).enumerate() {
            @let (text, start, first) = &run[0];
            @let around = block_around(text, first.start..run[run.len() - 1].2.end, CONTEXT);
            // Two cited sentences must not read as if they were neighbours.
            @if number > 0 || (around.start > 0 && !text[..around.start].ends_with('\n')) { "… " }
            (View { text, start: *start, marked: &marked, struck, ..View::default() }.inline(start + around.start..start + around.end))
            @if around.end < text.len() && !text[around.end..].starts_with('\n') { " …" }
            " "
        }
    }
}

/// It makes a browser scroll to the quote and highlight it, or turn to its page.
fn live_link(url: &str, evidence: &Evidence) -> String {
    match evidence.place.page {
        Some(page) => format!("{}#page={page}", url.split('#').next().unwrap_or(url)),
        None => {
            format!("{url}{}{}", if url.contains('#') { "" } else { "#" }, text_directive(evidence))
        }
    }
}

/// What makes a browser look for the quote, at the end of a fragment.
pub fn text_directive(evidence: &Evidence) -> String {
    let encode = |words: &[&str]| {
        let encoded: String =
            url::form_urlencoded::byte_serialize(words.join(" ").as_bytes()).collect();
        encoded.replace('+', "%20").replace('-', "%2D")
    };
    // A fragment's two ends must each lie within one block.
    let quote = evidence.passages.iter().flat_map(|passage| passage.text.split(['\n', '\t']));
    let blocks: Vec<Vec<_>> = quote
        .map(|block| block.split_ascii_whitespace().collect())
        .filter(|words: &Vec<_>| !words.is_empty())
        .collect();
    let directive = match &blocks[..] {
        [only] if only.len() <= 12 => encode(only),
        [first, ..] => {
            let last = blocks.last().unwrap_or(first);
            format!(
                "{},{}",
                encode(&first[..first.len().min(5)]),
                encode(&last[last.len().saturating_sub(5)..])
            )
        }
        [] => String::new(),
    };
    format!(":~:text={directive}")
}
