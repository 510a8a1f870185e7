//! A capture's `page.html` with its quotes marked.
//!
//! The file may be a stranger's. So it is written anew token by token: every `<` is this module's,
//! and no element that fetches or acts in spite of a policy is kept.

use std::ops::Range;

use waybill_shared::page::Mode;
use waybill_shared::resource::{FROM_BESIDE, FROM_PAGE, Resource, relocate};
use waybill_shared::text::is_printable;

use super::{Banner, Quote, Shown};
use crate::derive::markup::{Tag, Token, escape, tokens, unescape};

const LEFT_OUT: [&str; 8] =
    ["script", "link", "base", "meta", "object", "embed", "frame", "portal"];
const MAX_FRAME_DEPTH: u8 = 8;
/// Of all that [`embed`] puts into one page.
const MAX_EMBEDDED_BYTES: usize = 200 << 20;
/// A page's sheets reach neither into its shadow roots nor into its frames, so each mark has its own.
const MARK: &str = "<mark style=\"all:unset;background:#ffe34d!important;color:#000!important;\
    -webkit-text-fill-color:#000!important;text-shadow:none!important;print-color-adjust:exact\">";
const STYLE: &str = "<style>waybill-at{scroll-margin:35vh 30vw}\
    waybill-at:target+mark{outline:2px solid #b35c00!important}@media print{waybill-banner{display:none!important}}</style>";
/// Lets a quote at the page's end be scrolled clear of the banner.
const ROOM: &str = "<waybill-room style=\"all:initial;display:block;position:absolute;width:1px;height:120px\"></waybill-room>";
const BANNER: &str = "all:initial;position:fixed;inset:auto 8px 8px auto;z-index:2147483647;max-width:calc(100vw - 40px);\
    padding:6px 12px;border-radius:8px;background:#1b1f24;color:#fff;font:13px/1.4 system-ui,sans-serif";

/// The view, which stands in a folder beside the resources, and how it shows each quote.
pub fn of_page(html: &str, text: &str, quotes: &[Quote], banner: &Banner) -> (String, Vec<Shown>) {
    let ranges = quotes
        .iter()
        .enumerate()
        .flat_map(|(i, quote)| quote.ranges().map(move |range| (range, i)));
    let mut marker = Marker {
        text,
        quotes,
        ranges: ranges.collect(),
        cursor: Some(0),
        found: vec![(0, Shown::No); quotes.len()],
        nested: Vec::new(),
    };
    let mut view =
        relocate(&marker.document(html, 0), FROM_PAGE, |name| format!("{FROM_BESIDE}{name}"));
    let words = banner.words("all:unset;margin-left:1em;color:#9cc4ff;text-decoration:underline;cursor:pointer;outline:revert");
    view.extend([
        STYLE,
        ROOM,
        "<waybill-banner style=\"",
        BANNER,
        "\">",
        &words.into_string(),
        "</waybill-banner>",
    ]);
    let shown = quotes
        .iter()
        .zip(marker.found)
        .map(|(quote, (signs, how))| if quote.is_shown_by(signs) { how } else { Shown::No });
    (view, shown.collect())
}

/// A view with its resources inside it.
pub fn embed(view: &str, read: &mut dyn FnMut(&str) -> Option<Vec<u8>>) -> String {
    fn inner(
        text: &str,
        read: &mut dyn FnMut(&str) -> Option<Vec<u8>>,
        depth: u8,
        left: &mut usize,
    ) -> String {
        relocate(text, FROM_BESIDE, |name| {
            let content = (depth < 10 && *left > 0).then(|| read(name)).flatten();
            let mut resource =
                Resource { name: name.to_owned(), content: content.unwrap_or_default() };
            *left = left.saturating_sub(resource.content.len() + 1000);
            if resource.is_sheet() {
                resource.content =
                    inner(&String::from_utf8_lossy(&resource.content), read, depth + 1, left)
                        .into_bytes();
            }
            resource.data_url()
        })
    }
    inner(view, read, 0, &mut { MAX_EMBEDDED_BYTES })
}

struct Marker<'a> {
    text: &'a str,
    quotes: &'a [Quote<'a>],
    /// Each passage, with the place of its quote.
    ranges: Vec<(Range<usize>, usize)>,
    /// The offset in `text` of the next words, unless the markup has left it.
    cursor: Option<usize>,
    /// For each quote: how many of its signs are marked.
    found: Vec<(usize, Shown)>,
    /// The quotes that have begun inside a shadow root or a frame, and wait for an anchor outside.
    nested: Vec<usize>,
}

/// Where in a document the tokens are.
#[derive(Default)]
struct Within {
    /// The element whose text is no markup.
    raw: Option<&'static str>,
    shadows: usize,
    /// Those in which a mark cannot stand.
    drawings: usize,
    /// Where the start tag of the latest element outside all shadow roots is.
    outermost: usize,
}

impl Marker<'_> {
    fn document(&mut self, html: &str, depth: u8) -> String {
        let mut out = format!(
            "{}<meta charset=\"utf-8\"><meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; \
            style-src 'unsafe-inline' data: 'self' file:; img-src data: 'self' file:; font-src data: 'self' file:; \
            form-action 'none'; base-uri 'none'\"><meta http-equiv=\"x-dns-prefetch-control\" content=\"off\">",
            Mode::ALL
                .into_iter()
                .find(|mode| html.starts_with(mode.doctype()))
                .unwrap_or_default()
                .doctype(),
        );
        let mut within = Within::default();
        for (token, source) in tokens(html) {
            match token {
                Token::Open(tag) if is_kept(tag.name) || tag.name == "meta" => {
                    self.open(&mut out, &tag, &mut within, depth)
                }
                Token::Close(name) if is_kept(name) => {
                    within.raw.take_if(|raw| *raw == name);
                    within.shadows -= usize::from(name == "template" && within.shadows > 0);
                    within.drawings -= usize::from(is_drawing(name) && within.drawings > 0);
                    out.extend(["</", name, ">"]);
                }
                Token::Text(words) if within.raw.is_some() => out.push_str(words),
                Token::Text(words) => self.words(&mut out, &unescape(words), &within, depth),
                Token::Other => {
                    if let Some(offset) = source.strip_prefix("<!--@") {
                        self.cursor = offset.trim_end_matches("-->").parse().ok();
                    }
                }
                Token::Open(_) | Token::Close(_) => {}
            }
            if depth == 0 {
                for quote in self.nested.drain(..) {
                    out.insert_str(within.outermost, &anchor("id", &self.quotes[quote].anchor));
                }
            }
        }
        out
    }

    fn open(&mut self, out: &mut String, tag: &Tag, within: &mut Within, depth: u8) {
        let is_harmless = |name: String| ["viewport", "color-scheme"].contains(&name.as_str());
        if tag.name == "meta" {
            if let Some((name, content)) =
                tag.get("name").filter(|name| is_harmless(name.clone())).zip(tag.get("content"))
            {
                *out += &format!("<meta name=\"{name}\" content=\"{}\">", escape(&content));
            }
            return;
        }
        if within.shadows == 0 && tag.name != "template" {
            within.outermost = out.len();
        }
        within.raw =
            within.raw.or(["style", "title", "textarea"].into_iter().find(|raw| *raw == tag.name));
        within.shadows += usize::from(tag.name == "template");
        within.drawings += usize::from(is_drawing(tag.name));
        out.extend(["<", tag.name]);
        for (name, value) in tag.attributes.iter().filter(|(name, _)| is_name(name)) {
            let value = match name.to_ascii_lowercase().as_str() {
                "srcdoc" if depth < MAX_FRAME_DEPTH => {
                    escape(&self.document(&unescape(value), depth + 1))
                }
                "srcdoc" | "ping" => continue,
                "src" if tag.name.eq_ignore_ascii_case("iframe") => continue,
                lower if lower.starts_with("on") => continue,
                _ => value.replace('<', "&lt;"),
            };
            out.extend([" ", name, "=\"", &value, "\""]);
        }
        out.push('>');
    }

    /// Follows the words through the text, and marks a sign only where both have the same.
    fn words(&mut self, out: &mut String, words: &str, within: &Within, depth: u8) {
        let (mut marked, mut is_open, mut has_marks) = (String::new(), false, false);
        let next = self.cursor.map_or(0..0, |at| at..at.saturating_add(words.len() * 2 + 1000));
        let near: Vec<_> = self
            .ranges
            .iter()
            .filter(|(range, _)| range.start < next.end && next.start < range.end)
            .cloned()
            .collect();
        let mut plain = 0;
        for (index, c) in words.char_indices() {
            let is_sign = !c.is_whitespace() && is_printable(c);
            let at = if is_sign { self.pass(c) } else { self.cursor };
            let holds = |range: &Range<usize>| {
                at.is_some_and(|at| {
                    range.contains(&at) && (is_sign || (is_open && range.start < at))
                })
            };
            let (mut anchors, mut is_marked) = (String::new(), false);
            for (_, quote) in near.iter().filter(|(range, _)| within.drawings == 0 && holds(range))
            {
                is_marked = true;
                let (signs, how) = &mut self.found[*quote];
                *signs += usize::from(is_sign);
                if *how == Shown::No && is_sign {
                    let is_nested = depth > 0 || within.shadows > 0;
                    *how = if is_nested { Shown::Nested } else { Shown::AtAnchor };
                    self.nested.extend(is_nested.then_some(*quote));
                    anchors += &anchor(
                        if is_nested { "data-for" } else { "id" },
                        &self.quotes[*quote].anchor,
                    );
                }
            }
            if is_marked != is_open || !anchors.is_empty() {
                marked += &escape(&words[plain..index]);
                marked.extend([
                    if is_open { "</mark>" } else { "" },
                    &anchors,
                    if is_marked { MARK } else { "" },
                ]);
                (plain, is_open, has_marks) = (index, is_marked, true);
            }
        }
        marked += &escape(&words[plain..]);
        match has_marks {
            // In a flex box, each piece would be an item of its own.
            true => out.extend([
                "<waybill-text style=\"all:unset\">",
                &marked,
                if is_open { "</mark>" } else { "" },
                "</waybill-text>",
            ]),
            false => out.push_str(&marked),
        }
    }

    /// Moves over the text's next sign if that is `c`, and gives its offset.
    fn pass(&mut self, c: char) -> Option<usize> {
        let rest = self.text.get(self.cursor.take()?..)?.trim_start();
        self.cursor = Some(self.text.len() - rest.strip_prefix(c)?.len());
        Some(self.text.len() - rest.len())
    }
}

fn anchor(attribute: &str, id: &str) -> String {
    format!("<waybill-at {attribute}=\"{id}\" style=\"position:absolute\"></waybill-at>")
}

fn is_kept(name: &str) -> bool {
    is_name(name) && !LEFT_OUT.iter().any(|own| name.eq_ignore_ascii_case(own))
}

fn is_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_:.".contains(&byte))
}

fn is_drawing(name: &str) -> bool {
    ["svg", "math", "select"].contains(&name)
}

#[cfg(test)]
mod tests {
    use waybill_shared::record::{Evidence, Passage, Provenance};

    use super::*;

    fn marked(html: &str, text: &str, range: Range<usize>) -> (String, Shown) {
        let passage = Passage { start: range.start, end: range.end, text: text[range].to_owned() };
        let evidence = Evidence {
            capture: "cap_a".parse().unwrap(),
            passages: vec![passage],
            place: Default::default(),
        };
        let banner = Banner { source: &Provenance::default(), links: &[] };
        let (view, shown) =
            of_page(html, text, &[Quote { anchor: "q".to_owned(), evidence: &evidence }], &banner);
        (
            view.split_once("\"off\">")
                .unwrap()
                .1
                .split(STYLE)
                .next()
                .unwrap()
                .replace(MARK, "[")
                .replace("</mark>", "]"),
            shown[0],
        )
    }

    #[test]
    fn the_signed_occurrence_is_marked_and_no_other() {
        let (view, shown) = marked(
            "<p>4 euros</p><li><!--@11-->4\n <b>euros</b> &amp; up",
            "4 euros\n1. 4 euros & up",
            11..18,
        );
        assert!(shown == Shown::AtAnchor && view.starts_with("<p>4 euros</p>"), "{view}");
        assert!(
            view.contains("[4\n ]") && view.contains("[euros]") && view.ends_with("</b> &amp; up"),
            "{view}"
        );
        assert!(marked("<p>5 euros</p>", "4 euros", 0..7).1 == Shown::No);
    }

    #[test]
    fn a_strangers_page_keeps_nothing_that_fetches_or_acts() {
        let html = "<LINK rel=\"preconnect\" href=\"//far\"><link/rel=preconnect href=//far><meta http-equiv=\"refresh\" content=\"0;//far\">\
            <iframe src=\"//far\" srcdoc=\"&amp;#60;link href=//near&gt;&lt;link href=&quot;//far&quot;&gt;\"></iframe>\
            <style><a title=\"</style><link>\" onclick=\"far\"></style><!-- --!><link href=//far>-->";
        let view = marked(html, "a", 0..1).0;
        assert!(
            !view.contains("far") && !view.contains("<link") && !view.contains("&lt;link href"),
            "{view}"
        );
    }
}
