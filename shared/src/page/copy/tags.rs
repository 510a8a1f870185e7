//! Which tags and attributes a copy has, and how text is escaped in it.

use super::store::Store;
use crate::net::{is_credential_name, redact};
use crate::page::facts::Element;
use crate::page::look::{Drawn, Look};

/// Stands on both sides of hidden text, and nowhere else. Unlike the comment around it, this
/// invisible separator looks the same inside an inlined frame.
pub(super) const HIDDEN: &str = "\u{2063}";
/// Beside `style`, the attributes that a browser reads as CSS with addresses.
const PRESENTATION: [&str; 10] = [
    "fill",
    "stroke",
    "filter",
    "mask",
    "clip-path",
    "cursor",
    "marker",
    "marker-start",
    "marker-mid",
    "marker-end",
];

/// The tag to write, or none for an element that holds a token, or acts in spite of the policy.
pub(super) fn safe_tag(element: &Element) -> Option<&str> {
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
        "link" if element.sheet.is_some() => Some("style"),
        "object" if element.frame.is_some() => Some("iframe"),
        "script" | "link" | "base" | "template" | "animate" | "set" | "discard" => None,
        "meta" if steers || holds_token() => None,
        "frame" => Some("iframe"),
        "frameset" | "object" | "embed" => Some("div"),
        "plaintext" | "xmp" | "listing" => Some("pre"),
        _ if is_name(tag) => Some(tag),
        _ => Some("span"),
    }
}

pub(super) fn attributes(
    out: &mut String,
    tag: &str,
    element: &Element,
    look: &Look,
    store: &mut Store,
) {
    let drawn = element.drawn.as_deref();
    let picture = drawn.and_then(|drawn| store.picture(look, drawn.picture.as_ref()?));
    let mut style = String::new();
    for (name, value) in element.attrs.iter().filter(|(name, _)| is_name(name)) {
        let lower = name.to_ascii_lowercase();
        let is_link = matches!(tag, "a" | "area") || value.starts_with('#');
        match lower.as_str() {
            _ if tag == "style" && lower != "media" => {}
            "srcdoc" | "sandbox" | "ping" | "nonce" | "crossorigin" | "autofocus" => {}
            // Only a script can show one.
            "popover" if drawn.is_some_and(|drawn| drawn.backdrop.is_some()) => {}
            _ if lower.starts_with("data-waybill-") => {}
            _ if lower.starts_with("on") || is_credential_name(name) => {}
            _ if has_credential_member(value) => {}
            "value" if element.style.is_none() => {}
            "href" | "xlink:href" if is_link && is_plain_link(value) => {
                attribute(out, "", name, &redact(value))
            }
            "href" | "xlink:href" | "src" | "srcset" | "poster" | "background" | "data"
            | "action" | "formaction" | "manifest" => {
                if !value.starts_with("data:") {
                    attribute(out, "data-was-", name, &redact(value));
                }
            }
            "style" => style.clone_from(value),
            _ if PRESENTATION.contains(&lower.as_str()) => {
                attribute(out, "", name, &store.css(look, value))
            }
            _ => attribute(out, "", name, &redact(value)),
        }
    }
    style +=
        &drawn.map(|drawn| as_drawn(tag, element, drawn, picture.is_some())).unwrap_or_default();
    let mut style = store.css(look, &style);
    match (tag, picture) {
        ("canvas", Some(picture)) => {
            style += &format!(
                ";background-image:url(\"{}\")",
                picture.replace(['"', '\\', '\n', '\r', '\x0c'], "")
            )
        }
        ("img" | "input", Some(picture)) => attribute(out, "", "src", &picture),
        ("image", Some(picture)) => attribute(out, "", "href", &picture),
        ("video", Some(picture)) => attribute(out, "", "poster", &picture),
        ("body" | "table" | "td" | "th", Some(picture)) => {
            attribute(out, "", "background", &picture)
        }
        _ => {}
    }
    if !style.is_empty() {
        attribute(out, "", "style", &style);
    }
    // A sheet that cannot be had may be all that keeps a drawing from filling the window.
    let is_unsized = ["width", "height"].iter().all(|name| element.attr(name).is_none());
    if let Some(rect) = element.rect.filter(|_| tag == "svg" && is_unsized) {
        attribute(out, "", "width", &rect.width().to_string());
        attribute(out, "", "height", &rect.height().to_string());
    }
}

/// Declarations for what the copy would otherwise draw in another way.
fn as_drawn(tag: &str, element: &Element, drawn: &Drawn, has_picture: bool) -> String {
    let mut style = drawn.restored.clone();
    // A picture that was chosen for the screen's density has another size by itself.
    let sizes_itself = has_picture
        && tag == "img"
        && drawn
            .picture
            .as_ref()
            .is_some_and(|url| drawn.filed_as.is_none() || url.starts_with("data:"));
    if let Some((width, height)) =
        drawn.size.as_ref().filter(|_| !sizes_itself && element.style.is_some())
    {
        style += &format!(";width:{width};height:{height}");
    }
    if tag == "canvas" {
        style +=
            ";background-size:100% 100%;background-origin:content-box;background-repeat:no-repeat";
    }
    if let Some((colour, rect)) = drawn.backdrop.as_ref().zip(element.rect) {
        let (left, top) = (rect.0, rect.1);
        style += &format!(
            ";position:fixed;z-index:2147483646;inset:{top}px auto auto {left}px;margin:0;transform:none;outline:200vmax solid {colour}"
        );
    }
    style
}

pub(super) fn attribute(out: &mut String, prefix: &str, name: &str, value: &str) {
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

pub(super) fn escape(out: &mut String, text: &str) {
    text.split(HIDDEN).for_each(|piece| escape_markup(out, piece));
}

pub(super) fn escape_markup(out: &mut String, text: &str) {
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
