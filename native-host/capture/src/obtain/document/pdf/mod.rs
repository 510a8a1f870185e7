//! The text of a PDF, as a person reads it.
//!
//! A PDF only says where each glyph is drawn. [`page`] finds those that are seen and builds rows,
//! lines and blocks from them, and [`write`] joins the blocks across columns and pages.

mod accents;
mod blocks;
mod canvas;
mod direction;
mod figures;
mod flow;
mod formulas;
mod fractions;
mod furniture;
mod glyph;
mod headings;
mod lines;
mod order;
mod page;
pub(super) mod picture;
mod rows;
mod seams;
mod shape;
mod sight;
mod stamp;
mod string;
mod title;
mod words;
mod write;

use std::panic::{AssertUnwindSafe, catch_unwind};

use hayro_interpret::InterpreterCache;
use hayro_interpret::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};
use waybill_shared::record::Warning;
use waybill_shared::text::shorten;

use self::canvas::Fonts;
use self::page::Reading;
use super::content::Document;

const DAMAGED: &str = "it is damaged";
const HOW: &str = "the characters that its fonts name, in the order in which the pages are read";

pub(super) fn read(bytes: &[u8]) -> Result<Document, String> {
    let pdf = Pdf::new(bytes.to_vec()).map_err(|error| match error {
        LoadPdfError::Decryption(DecryptionError::PasswordProtected) => "it needs a password",
        LoadPdfError::Decryption(_) => "it is encrypted in a way that Waybill cannot undo",
        LoadPdfError::Invalid => DAMAGED,
    })?;
    let mut fonts = Fonts { cache: InterpreterCache::new(), outlines: Default::default() };
    let (mut pages, mut hidden, mut unread) = (Vec::new(), Vec::new(), Vec::new());
    for (number, page) in (1..).zip(pdf.pages().iter()) {
        // If the interpreter panics on one page, the others still count.
        let reading = catch_unwind(AssertUnwindSafe(|| page::read(page, number, &mut fonts)))
            .unwrap_or(Reading { lacks_text: true, ..Reading::default() });
        unread.extend(reading.lacks_text.then_some(number));
        hidden.extend(reading.hidden);
        pages.push(reading.blocks);
    }
    furniture::mark(&mut pages);
    let title = title::title(&pdf, pages.first().ok_or(DAMAGED)?);
    let blocks = pages.into_iter().flatten().collect();
    let page = write::write(blocks, &unread).finish(write::write(hidden, &[]).text);
    let mut document = Document::new(title, page, HOW);
    document.warnings.extend((!unread.is_empty()).then(|| pages_unread(&unread)));
    Ok(document)
}

fn pages_unread(numbers: &[u32]) -> Warning {
    let spans = numbers.chunk_by(|a, b| a + 1 == *b).map(|span| match span {
        [first, .., last] => format!("{first}-{last}"),
        _ => span[0].to_string(),
    });
    let list = shorten(&spans.collect::<Vec<_>>().join(", "), 300);
    let pages = if numbers.len() == 1 { "page" } else { "pages" };
    let message = format!(
        "Little or no text could be read on {pages} {list}. What a scan or a picture shows cannot be quoted."
    );
    Warning::new("pages_unread", message)
}

#[cfg(test)]
mod tests;
