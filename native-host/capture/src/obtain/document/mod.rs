//! The text of a fetched document.

mod charset;
mod content;
mod html;
mod pdf;
mod reader;
mod sheet;

use std::time::Duration;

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
        "application/pdf" => reader::read(reader::PDF, content_type, &body, patience)?,
        "text/html" | "application/xhtml+xml" => {
            reader::read(reader::HTML, content_type, &body, patience)?
        }
        _ if is_text(&media_type) || media_type.ends_with("+xml") => Document {
            page: Some(PageText::preformatted(&charset::decode(content_type, &body, false))),
            how: Some("decoded as it stands".to_owned()),
            ..Document::default()
        },
        _ => Document { warnings: vec![no_text()], ..Document::default() },
    };
    if let Some(page) = document.page.as_mut().filter(|page| page.text.len() > MAX_TEXT) {
        page.truncate(MAX_TEXT);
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
