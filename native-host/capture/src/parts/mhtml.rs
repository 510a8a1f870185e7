//! The browser's own archive of a page, without the tokens that the page's HTML is kept free of.
//!
//! The browser has already dropped scripts and hidden fields. An address is redacted alike in a
//! part's header and in the markup, so the two still match.

use quoted_printable::{ParseMode, decode, encode_to_str};
use waybill_shared::capture::File;
use waybill_shared::net::{is_credential_name, redact};
use waybill_shared::page::has_credential_member;
use waybill_verifier::derive::markup::{Tag, Token, escape, tokens, unescape};

use super::material::Missing;

const UNREADABLE: Missing = "the browser's archive could not be read";

pub(super) fn file(archive: &str) -> Result<File, Missing> {
    let stated = archive.split_once("boundary=\"").and_then(|(_, rest)| rest.split_once('"'));
    let boundary = format!("\r\n--{}", stated.ok_or(UNREADABLE)?.0);
    let parts: Vec<_> = archive.split(&boundary).map(part).collect::<Result<_, _>>()?;
    Ok(File::new("page.mhtml", "multipart/related", parts.join(&boundary).into_bytes()))
}

fn part(part: &str) -> Result<String, Missing> {
    let Some((head, body)) = part.split_once("\r\n\r\n") else { return Ok(part.to_owned()) };
    let header = |line: &str| match line.split_once("Content-Location: ") {
        Some((prefix, url)) => format!("{prefix}Content-Location: {}", redact(url)),
        None => line.to_owned(),
    };
    let head = head.split("\r\n").map(header).collect::<Vec<_>>().join("\r\n");
    let body = match head.split("\r\nContent-Type: ").nth(1).and_then(|kind| kind.lines().next()) {
        _ if !head.contains("Content-Transfer-Encoding: quoted-printable") => body.to_owned(),
        Some("text/html" | "application/xhtml+xml") => changed(body, html)?,
        Some("text/css") => changed(body, css)?,
        _ => body.to_owned(),
    };
    Ok(format!("{head}\r\n\r\n{body}"))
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

/// Changes quoted-printable text. Each byte is one character, so that any encoding survives.
fn changed(body: &str, change: fn(&str) -> String) -> Result<String, Missing> {
    let bytes = decode(body, ParseMode::Robust).map_err(|_| UNREADABLE)?;
    let text = change(&bytes.into_iter().map(char::from).collect::<String>());
    Ok(encode_to_str(text.chars().map(|c| c as u8).collect::<Vec<_>>()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_loses_its_token_and_keeps_every_other_byte() {
        let head = "boundary=\"B\"\r\n--B\r\nContent-Type: text/html\r\n\
            Content-Transfer-Encoding: quoted-printable\r\n\r\n";
        let long = "x".repeat(70);
        let body = format!(
            "<p csrf-to=\r\nken=3D\"secret\">=E9=C3=A9=20\r\n=09{long}=\r\n{long}=0A=3D\r\n\r\n"
        );
        let made = file(&format!("{head}{body}\r\n--B--")).unwrap().content;
        let made = made.strip_prefix(head.as_bytes()).unwrap().strip_suffix(b"\r\n--B--").unwrap();
        let rest = format!(" \r\n\t{long}{long}\n=\r\n\r\n");
        let expected = [b"<p>\xe9\xc3\xa9", rest.as_bytes()].concat();
        assert_eq!(decode(made, ParseMode::Strict).unwrap(), expected);
    }
}
