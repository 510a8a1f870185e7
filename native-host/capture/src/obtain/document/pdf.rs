//! A PDF's text layer.

use std::panic::{AssertUnwindSafe, catch_unwind};

use pdf_extract::{PlainTextOutput, decode_text_string, output_doc_page};
use waybill_shared::record::Warning;
use waybill_shared::refusal::shorten;
use waybill_shared::text::{PageText, printable};

use super::content::{Document, no_text};

type Pdf = pdf_extract::Document;

pub(super) fn read(bytes: &[u8]) -> Result<Document, &'static str> {
    let mut pdf = Pdf::load_mem(bytes).map_err(|_| "it is damaged")?;
    if pdf.is_encrypted() {
        pdf.decrypt("").map_err(|_| "it has a password")?;
    }
    let pages: Vec<_> = pdf.get_pages().into_keys().map(|number| page(&pdf, number)).collect();
    let texts: Vec<_> = pages.iter().flatten().map(|text| text.trim()).collect();
    if texts.is_empty() {
        return Err("it is damaged");
    }
    let text = texts.join("\n\n");
    let mut warnings = vec![if text.trim().is_empty() {
        no_text()
    } else {
        let message = "This is the PDF's text layer. It can hold words that its pages do not show, \
            or in another order.";
        Warning::new("no_layout", message)
    }];
    if texts.len() < pages.len() {
        let message = format!("Only {} of {} pages could be read.", texts.len(), pages.len());
        warnings.push(Warning::new("pages_unread", message));
    }
    Ok(Document {
        title: title(&pdf).unwrap_or_default(),
        page: Some(PageText::preformatted(text.trim())),
        how: Some("its text layer, page by page".to_owned()),
        warnings,
    })
}

/// The parser panics on fonts and operators that it does not know. The other pages still count.
fn page(pdf: &Pdf, number: u32) -> Option<String> {
    let mut text = String::new();
    let extract = || output_doc_page(pdf, &mut PlainTextOutput::new(&mut text), number);
    catch_unwind(AssertUnwindSafe(extract)).ok()?.ok()?;
    Some(text)
}

fn title(pdf: &Pdf) -> Option<String> {
    let info = pdf.trailer.get_deref(b"Info", pdf).ok()?.as_dict().ok()?;
    let title = decode_text_string(info.get_deref(b"Title", pdf).ok()?).ok()?;
    Some(shorten(&printable(&title).split_whitespace().collect::<Vec<_>>().join(" "), 300))
}
