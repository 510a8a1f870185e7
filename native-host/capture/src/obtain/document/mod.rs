//! The text of a fetched document.

mod charset;
mod content;
mod delimited;
pub(crate) mod draft;
mod html;
mod kind;
mod office;
mod pdf;
mod reader;
mod rows;
pub(crate) mod written;

use std::time::Duration;

use waybill_shared::capture::File;
use waybill_shared::record::Warning;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::text::PageText;
use waybill_verifier::view::paper::Sheet;

use self::content::{Document, MAX_TEXT, no_text};
pub use self::html::Directions;
use self::kind::Kind;
pub use self::pdf::picture::Sought;
pub use self::reader::{ROLE, serve};
use crate::media_type::extension;

/// Fetched HTML as it was sent. It holds hidden text, so it is never read out.
pub const RAW_HTML: &str = "response.html.txt";

/// The pages of a PDF on which these passages are, with their places.
pub fn draw_pdf(sought: &[Sought], pdf: &[u8], patience: Duration) -> Result<Vec<Sheet>, Refusal> {
    reader::read(reader::PDF_PAGES, &serde_json::json!(sought).to_string(), pdf, patience)
}

/// The visible sheets of an XLSX file, for the links in them.
pub fn sheets(workbook: &[u8]) -> Result<office::xlsx::list::Sheets, Refusal> {
    reader::read(reader::XLSX_LIST, "", workbook, Duration::from_secs(120))
}

/// The document in a reply, and the reply as a file. `name` is the one that the server gave it.
pub(super) fn read(
    content_type: &str,
    name: &str,
    body: Vec<u8>,
    patience: Duration,
) -> Result<(Document, File), Refusal> {
    let (kind, media_type) = kind::of(content_type, name, &body);
    let mut document: Document = match kind {
        Kind::Parsed(format) => reader::read(format, content_type, &body, patience)?,
        Kind::Text => Document {
            page: Some(PageText::preformatted(&charset::decode(content_type, &body, false))),
            how: Some("decoded as it stands".to_owned()),
            ..Document::default()
        },
        Kind::Binary { of, instead } => {
            let message = format!(
                "This is a file in a binary format of {of}, which Waybill does not read, so it has \
                no text to quote. Look for it as {instead}."
            );
            Document { warnings: vec![Warning::new("no_text", message)], ..Document::default() }
        }
        Kind::Locked => {
            let message = "the Office document could not be read: it has a password";
            let hint = "Nothing was stored. Look for a copy without one.";
            return Err(Refusal::new(Code::UnsupportedContent, message, hint));
        }
        Kind::Other => Document { warnings: vec![no_text()], ..Document::default() },
    };
    if let Some(page) = document.page.as_mut().filter(|page| page.text.len() > MAX_TEXT) {
        page.truncate(MAX_TEXT);
        document.warnings.push(Warning::new("truncated", "The text was cut at 10 MiB."));
    }
    let name = format!("response.{}", extension(&media_type));
    Ok((document, File::new(&name, &media_type, body)))
}
