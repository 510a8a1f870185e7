//! Serializes a page as HTML that runs nothing and fetches nothing.
//!
//! Every `<` in the output is written by this file: text, attribute values and style sheets are all
//! escaped. So no page can make a parser see a tag that is not listed here, in any context.

use std::collections::BTreeMap;

use super::drawn::{self, Drawn};
use super::facts::{Element, Node};
use super::sight::Seen;
use super::tree::Tree;
use crate::net::{is_credential_name, redact};

const PRELUDE: &str = concat!(
    "<!doctype html><meta charset=\"utf-8\">",
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; ",
    "style-src 'unsafe-inline'; img-src data:; font-src data:; form-action 'none'; base-uri 'none'\">",
    "<meta http-equiv=\"x-dns-prefetch-control\" content=\"off\">\n",
);
/// Stands on both sides of hidden text, and nowhere else. Unlike the comment around it, this
/// invisible separator looks the same inside an inlined frame.
const HIDDEN: &str = "\u{2063}";
const VOID: &[&str] =
    &["area", "br", "col", "hr", "img", "input", "meta", "source", "track", "wbr"];

/// The rendered tree, with shadow roots declared and frames inlined. Hidden text becomes comments.
pub fn serialize(page: &Seen) -> String {
    let mut out = String::from(PRELUDE);
    // For each open element: its tag, unless it is left out, and whether it opened a shadow root.
    let mut open: Vec<(Option<&str>, bool)> = Vec::new();
    let tree = Tree::of(page);
    let (drawn, mut hidden_until) = (drawn::all(&tree), 0);
    for (at, (node, &visible)) in page.facts.nodes.iter().zip(&page.visible).enumerate() {
        match node {
            Node::Open(element) => {
                let tag = safe_tag(element);
                if let Some(tag) = tag {
                    start_tag(&mut out, tag, element, page);
                    let is_hidden = !visible || (tag == "img" && !page.shows_picture(at));
                    if is_hidden && at >= hidden_until && !matches!(tag, "head" | "style" | "meta")
                    {
                        out.push_str(" data-waybill-hidden");
                        hidden_until = tree.partner(at);
                    }
                    describe(&mut out, &tree, at, &drawn);
                    out.push('>');
                }
                if element.shadow {
                    out.push_str("<template shadowrootmode=\"open\">");
                }
                open.push((tag, element.shadow));
            }
            Node::Text(text, _) => match open.last().and_then(|(tag, _)| *tag) {
                Some("style") => out.push_str(&text.replace('<', "\\3c ").replace(HIDDEN, "")),
                Some("input") => {}
                tag if visible || tag == Some("title") || text.trim().is_empty() => {
                    escape(&mut out, text)
                }
                _ => {
                    out.extend(["<!--", HIDDEN]);
                    escape(&mut out, text);
                    out.extend([HIDDEN, "-->"]);
                }
            },
            Node::Close => {
                let (tag, shadow) = open.pop().unwrap_or_default();
                if shadow {
                    out.push_str("</template>");
                }
                if let Some(tag) = tag.filter(|tag| !VOID.contains(tag)) {
                    out.extend(["</", tag, ">"]);
                }
            }
        }
    }
    out
}

/// Captured HTML with its comments of hidden text emptied, those in its frames included.
pub fn without_hidden_text(html: &str) -> String {
    html.split(HIDDEN).step_by(2).collect()
}

/// The tag to write, or none for an element that holds a token, or acts in spite of the policy.
fn safe_tag(element: &Element) -> Option<&str> {
    let tag = element.tag.as_str();
    // Through the DOM, a page can give an attribute capitals that a parser would lower again.
    let steers = element
        .attrs
        .iter()
        .any(|(name, _)| name.eq_ignore_ascii_case("http-equiv") || name == "charset");
    let holds_token = || {
        ["name", "property", "id"]
            .iter()
            .filter_map(|key| element.attr(key))
            .any(is_credential_name)
    };
    match tag.to_ascii_lowercase().as_str() {
        _ if element.content.is_some() => None,
        "script" | "link" | "base" | "template" | "animate" | "set" => None,
        "meta" if steers || holds_token() => None,
        "frame" => Some("iframe"),
        "frameset" | "object" | "embed" => Some("div"),
        "plaintext" | "xmp" | "listing" => Some("pre"),
        _ if is_name(tag) => Some(tag),
        _ => Some("span"),
    }
}

fn start_tag(out: &mut String, tag: &str, element: &Element, page: &Seen) {
    out.extend(["<", tag]);
    for (name, value) in element.attrs.iter().filter(|(name, _)| is_name(name)) {
        let lower = name.to_ascii_lowercase();
        let is_picture = tag == "img" && value.starts_with("data:image/");
        let is_link = matches!(tag, "a" | "area") || value.starts_with('#');
        match lower.as_str() {
            "srcdoc" | "sandbox" | "ping" | "nonce" => {}
            _ if lower.starts_with("data-waybill-") => {}
            _ if lower.starts_with("on") || is_credential_name(name) => {}
            _ if has_credential_member(value) => {}
            "value" if element.style.is_none() => {}
            "src" if is_picture => attribute(out, "", name, value),
            "href" | "xlink:href" if is_link && is_plain_link(value) => {
                attribute(out, "", name, &redact(value))
            }
            "href" | "xlink:href" | "src" | "srcset" | "poster" | "background" | "data"
            | "action" | "formaction" | "manifest" => {
                attribute(out, "data-was-", name, &redact(value))
            }
            "style" => attribute(out, "", name, value),
            _ => attribute(out, "", name, &redact(value)),
        }
    }
    // A sheet that cannot be read may be all that keeps a drawing from filling the window.
    let is_unsized = ["width", "height"].iter().all(|name| element.attr(name).is_none());
    if let Some(rect) = element.rect.filter(|_| tag == "svg" && is_unsized) {
        attribute(out, "", "width", &rect.width().to_string());
        attribute(out, "", "height", &rect.height().to_string());
    }
    if let Some(child) = element.frame.and_then(|slot| page.children.get(&slot)) {
        out.push_str(" sandbox srcdoc=\"");
        escape_markup(out, &serialize(child));
        out.push('"');
    }
}

/// Says what the element draws, for whoever reads the file without laying it out.
fn describe(out: &mut String, tree: &Tree, at: usize, drawn: &BTreeMap<usize, Drawn>) {
    if let Some(Drawn::Formula(formula)) = drawn.get(&at) {
        attribute(
            out,
            "data-waybill-",
            "text",
            if formula.is_exact { &formula.line } else { "[formula]" },
        );
    }
    for (child, element) in tree.children(at).filter(|(_, child)| child.content.is_some()) {
        if let Some(Drawn::Generated(generated)) = drawn.get(&child)
            && generated.says_something()
        {
            let side = if element.tag == "::before" { "before" } else { "after" };
            attribute(out, "data-waybill-", side, &generated.text);
        }
    }
}

fn attribute(out: &mut String, prefix: &str, name: &str, value: &str) {
    out.extend([" ", prefix, name, "=\""]);
    escape(out, value);
    out.push('"');
}

/// Frameworks keep their state, tokens included, as JSON in an attribute.
pub fn has_credential_member(value: &str) -> bool {
    let names = value.split("\":").filter_map(|before| before.rsplit_once('"'));
    value.trim_start().starts_with(['{', '['])
        && names.map(|(_, name)| name).any(is_credential_name)
}

/// Relative, or in a scheme that only navigates.
fn is_plain_link(href: &str) -> bool {
    let scheme = href.split(['/', '?', '#']).next().and_then(|start| start.split_once(':'));
    scheme.is_none_or(|(scheme, _)| ["http", "https", "mailto", "tel"].contains(&scheme))
}

fn is_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_:.".contains(&byte))
}

fn escape(out: &mut String, text: &str) {
    text.split(HIDDEN).for_each(|piece| escape_markup(out, piece));
}

fn escape_markup(out: &mut String, text: &str) {
    let mut rest = text;
    while let Some(at) = rest.bytes().position(|byte| b"&<>\"".contains(&byte)) {
        out.push_str(&rest[..at]);
        out.push_str(match rest.as_bytes()[at] {
            b'&' => "&amp;",
            b'<' => "&lt;",
            b'>' => "&gt;",
            _ => "&quot;",
        });
        rest = &rest[at + 1..];
    }
    out.push_str(rest);
}
