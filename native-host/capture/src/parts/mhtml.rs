//! The browser's own archive of a page, without the tokens that the page's HTML is kept free of.
//!
//! The browser has already dropped scripts and hidden fields. An address is redacted alike in a
//! part's header and in the markup, so the two still match.

use waybill_shared::capture::File;
use waybill_shared::net::{is_credential_name, redact};
use waybill_shared::page::has_credential_member;
use waybill_verifier::derive::markup::{Tag, Token, escape, tokens, unescape};

use super::material::Missing;

pub(super) fn file(archive: &str) -> Result<File, Missing> {
    let stated = archive.split_once("boundary=\"").and_then(|(_, rest)| rest.split_once('"'));
    let boundary = format!("\r\n--{}", stated.ok_or("the browser's archive could not be read")?.0);
    let parts: Vec<_> = archive.split(&boundary).map(part).collect();
    Ok(File::new("page.mhtml", "multipart/related", parts.join(&boundary).into_bytes()))
}

fn part(part: &str) -> String {
    let Some((head, body)) = part.split_once("\r\n\r\n") else { return part.to_owned() };
    let header = |line: &str| match line.split_once("Content-Location: ") {
        Some((prefix, url)) => format!("{prefix}Content-Location: {}", redact(url)),
        None => line.to_owned(),
    };
    let head = head.split("\r\n").map(header).collect::<Vec<_>>().join("\r\n");
    let body = match head.split("\r\nContent-Type: ").nth(1).and_then(|kind| kind.lines().next()) {
        _ if !head.contains("Content-Transfer-Encoding: quoted-printable") => body.to_owned(),
        Some("text/html" | "application/xhtml+xml") => encode(&html(&decode(body))),
        Some("text/css") => encode(&css(&decode(body))),
        _ => body.to_owned(),
    };
    format!("{head}\r\n\r\n{body}")
}

fn html(html: &str) -> String {
    let mut out = String::new();
    for (token, source) in tokens(html) {
        match token {
            Token::Open(tag) => out += &start_tag(&tag, source.ends_with("/>")),
            Token::Other if source.starts_with("<!--") => {}
            _ => out += source,
        }
    }
    out
}

fn start_tag(tag: &Tag, is_empty: bool) -> String {
    let names = ["name", "property", "id"].iter().filter_map(|key| tag.get(key));
    let holds_token = names.into_iter().any(|name| is_credential_name(&name));
    let mut out = format!("<{}", tag.name.trim_end_matches('/'));
    for (name, escaped) in &tag.attributes {
        let value = unescape(escaped);
        let is_token = holds_token && ["content", "value"].contains(name);
        if is_token || is_credential_name(name) || has_credential_member(&value) {
            continue;
        }
        let redacted = match *name {
            "style" => css(&value),
            _ if value.starts_with("data:") || value.starts_with("cid:") => value.clone(),
            _ => redact(&value).into_owned(),
        };
        let spelled = if redacted == value { (*escaped).to_owned() } else { escape(&redacted) };
        out += &format!(" {name}=\"{spelled}\"");
    }
    out + if is_empty { " />" } else { ">" }
}

/// The browser writes every address in a style as `url("…")`.
fn css(css: &str) -> String {
    let mut pieces = css.split("url(\"");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |out, piece| match piece.split_once('"') {
        Some((url, rest)) if !url.starts_with("data:") => {
            out + "url(\"" + &redact(url) + "\"" + rest
        }
        _ => out + "url(\"" + piece,
    })
}

/// From quoted-printable. Each byte becomes one character, so that any encoding survives.
fn decode(body: &str) -> String {
    let joined = body.replace("=\r\n", "");
    let mut pieces = joined.split('=');
    let mut out = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.get(..2).and_then(|hex| u8::from_str_radix(hex, 16).ok()) {
            Some(byte) => out.extend([char::from(byte)].into_iter().chain(piece[2..].chars())),
            None => out.extend(["=", piece]),
        }
    }
    out
}

fn encode(text: &str) -> String {
    let (mut out, mut width) = (String::new(), 0);
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        if c == '\r' && chars.next_if_eq(&'\n').is_some() {
            (out, width) = (out + "\r\n", 0);
            continue;
        }
        if width > 72 {
            (out, width) = (out + "=\r\n", 0);
        }
        let is_inner_space = c == ' ' && chars.peek().is_some_and(|next| *next != '\r');
        if (c.is_ascii_graphic() && c != '=') || is_inner_space {
            out.push(c);
            width += 1;
        } else {
            (out, width) = (out + &format!("={:02X}", c as u8), width + 3);
        }
    }
    out
}
