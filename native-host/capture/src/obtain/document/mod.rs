//! The text of a fetched document.

mod content;
mod html;
mod pdf;
mod reader;
mod sheet;

use std::time::Duration;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use waybill_shared::capture::File;
use waybill_shared::record::Warning;
use waybill_shared::refusal::Refusal;
use waybill_shared::text::PageText;

use self::content::{Document, no_text};
pub use self::reader::{ROLE, serve};
use crate::media_type::{essence, extension, is_text};

/// Fetched HTML as it was sent. It holds hidden text, so it is never read out.
pub const RAW_HTML: &str = "response.html.txt";
const MAX_TEXT: usize = 10 << 20;

/// The document in a reply, and the reply as a file.
pub(super) fn read(
    content_type: &str,
    body: Vec<u8>,
    patience: Duration,
) -> Result<(Document, File), Refusal> {
    let media_type = media_type(content_type, &body);
    let mut document = match media_type.as_str() {
        "application/pdf" => reader::read(reader::PDF, &body, patience)?,
        "text/html" | "application/xhtml+xml" => {
            reader::read(reader::HTML, decode(content_type, &body, true).as_bytes(), patience)?
        }
        _ if is_text(&media_type) || media_type.ends_with("+xml") => Document {
            page: Some(PageText::preformatted(&decode(content_type, &body, false))),
            how: Some("decoded as it stands".to_owned()),
            ..Document::default()
        },
        _ => Document { warnings: vec![no_text()], ..Document::default() },
    };
    if let Some(page) = document.page.as_mut().filter(|page| page.text.len() > MAX_TEXT) {
        let end = page.text.floor_char_boundary(MAX_TEXT);
        page.text.truncate(end);
        page.marks.retain(|mark| mark.start < end);
        page.marks.iter_mut().for_each(|mark| mark.end = mark.end.min(end));
        document.warnings.push(Warning::new("truncated", "The text was cut at 10 MiB."));
    }
    let name = format!("response.{}", extension(&media_type));
    Ok((document, File::new(&name, &media_type, body)))
}

/// Servers often send a PDF under another type, and some send no type.
fn media_type(content_type: &str, body: &[u8]) -> String {
    let start = body.trim_ascii_start();
    match essence(content_type) {
        _ if start.starts_with(b"%PDF-") => "application/pdf".to_owned(),
        Ok(stated) => stated,
        _ if start.starts_with(b"<") => "text/html".to_owned(),
        _ if std::str::from_utf8(body).is_ok() => "text/plain".to_owned(),
        _ => "application/octet-stream".to_owned(),
    }
}

/// By a byte order mark, the header, or an HTML page's own word, in that order.
fn decode(content_type: &str, body: &[u8], is_html: bool) -> String {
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

fn charset(text: &str) -> Option<&'static Encoding> {
    let label = text.split_once("charset")?.1.trim_start_matches([' ', '=', '"', '\'']);
    Encoding::for_label(label.split([' ', ';', '"', '\'', '/']).next()?.as_bytes())
}
