//! Turns a reply into text.

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

/// By a byte order mark, the header, or an HTML page's own word, in that order.
pub(super) fn decode(content_type: &str, body: &[u8], is_html: bool) -> String {
    let head = String::from_utf8_lossy(&body[..body.len().min(4096)]).to_ascii_lowercase();
    let is_utf8 = std::str::from_utf8(body).is_ok();
    // A page that was converted to UTF-8 often keeps its old `<meta>`.
    let heeds_meta = is_html && (!is_utf8 || body.is_ascii());
    let in_meta = || {
        let mut metas = head.split("<meta").skip(1).filter(|_| heeds_meta);
        Some(metas.find_map(|meta| charset(meta.split('>').next()?))?.output_encoding())
    };
    let stated = charset(&content_type.to_ascii_lowercase()).or_else(in_meta);
    stated.unwrap_or(if is_utf8 { UTF_8 } else { WINDOWS_1252 }).decode(body).0.into_owned()
}

/// Like [`decode`], with every line ending as `\n`.
pub(super) fn decode_lines(content_type: &str, body: &[u8], is_html: bool) -> String {
    decode(content_type, body, is_html).replace("\r\n", "\n").replace('\r', "\n")
}

fn charset(text: &str) -> Option<&'static Encoding> {
    let label = text.split_once("charset")?.1.trim_start_matches([' ', '=', '"', '\'']);
    Encoding::for_label(label.split([' ', ';', '"', '\'', '/']).next()?.as_bytes())
}
