//! Reads HTML that Waybill or the browser serialized, where every attribute has double quotes and
//! every end tag is written. It is no parser for HTML as sites write it.

use crate::frozen::unicode::is_space;

pub enum Token<'a> {
    Open(Tag<'a>),
    Close(&'a str),
    /// Still escaped.
    Text(&'a str),
    /// A comment or a doctype. In a capture's HTML, hidden text is a comment.
    Other,
}

pub struct Tag<'a> {
    pub name: &'a str,
    /// Values are still escaped.
    pub attributes: Vec<(&'a str, &'a str)>,
}

impl Tag<'_> {
    pub fn get(&self, name: &str) -> Option<String> {
        self.attributes.iter().find(|(own, _)| *own == name).map(|(_, value)| unescape(value))
    }
}

/// Each token with its source.
pub fn tokens(mut html: &str) -> impl Iterator<Item = (Token<'_>, &str)> {
    std::iter::from_fn(move || {
        let (token, length) = next(html)?;
        let source;
        (source, html) = html.split_at(length);
        Some((token, source))
    })
}

/// Calls `visit` with what a person could see, the documents of frames in place.
pub fn visit_shown(html: &str, visit: &mut dyn FnMut(&Token)) {
    fn document(html: &str, depth: u8, visit: &mut dyn FnMut(&Token)) {
        let mut unshown = None;
        for (token, _) in tokens(html) {
            match (&token, unshown) {
                (Token::Close(name), Some(open)) if *name == open => unshown = None,
                (_, Some(_)) => {}
                (Token::Open(tag), _) if ["style", "title"].contains(&tag.name) => {
                    unshown = Some(tag.name)
                }
                (Token::Open(tag), _) if tag.name == "iframe" && depth > 0 => {
                    visit(&token);
                    document(&tag.get("srcdoc").unwrap_or_default(), depth - 1, visit);
                }
                _ => visit(&token),
            }
        }
    }
    document(html, 8, visit);
}

pub fn unescape(text: &str) -> String {
    let plain = text.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"");
    plain.replace("&amp;", "&")
}

pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn next(html: &str) -> Option<(Token<'_>, usize)> {
    let through = |end: &str| html.find(end).map_or(html.len(), |at| at + end.len());
    Some(match html.as_bytes() {
        [] => return None,
        [b'<', b'!', b'-', b'-', ..] => (Token::Other, through("-->")),
        [b'<', b'/', ..] => {
            let length = through(">");
            (Token::Close(html[2..length].trim_end_matches('>')), length)
        }
        [b'<', letter, ..] if letter.is_ascii_alphabetic() => open(html),
        [b'<', ..] => (Token::Other, through(">")),
        _ => {
            let length = html.find('<').unwrap_or(html.len());
            (Token::Text(&html[..length]), length)
        }
    })
}

fn open(html: &str) -> (Token<'_>, usize) {
    let (name, mut rest) = html[1..].split_at(html[1..].find([' ', '>']).unwrap_or(html.len() - 1));
    let mut attributes = Vec::new();
    while let Some(at) = rest.find(['"', '>']).filter(|at| rest.as_bytes()[*at] == b'"') {
        let (value, after) = rest[at + 1..].split_once('"').unwrap_or((&rest[at + 1..], ""));
        attributes.push((rest[..at].trim_matches(is_space).trim_end_matches('='), value));
        rest = after;
    }
    let left = rest.split_once('>').map_or(0, |(_, after)| after.len());
    (Token::Open(Tag { name, attributes }), html.len() - left)
}
