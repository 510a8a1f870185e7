//! What is read from a document of any kind.

use serde::{Deserialize, Serialize};
use waybill_shared::record::Warning;
use waybill_shared::text::PageText;

/// In bytes. The rest is cut off.
pub(super) const MAX_TEXT: usize = 10 << 20;

#[derive(Default, Serialize, Deserialize)]
pub struct Document {
    pub title: String,
    /// None for a picture, or any other file without text.
    pub page: Option<PageText>,
    /// How the text was derived.
    pub how: Option<String>,
    pub warnings: Vec<Warning>,
}

impl Document {
    pub(super) fn new(title: String, page: PageText, how: &str) -> Self {
        let warnings = page.text.is_empty().then(no_text).into_iter().collect();
        Self { title, page: Some(page), how: Some(how.to_owned()), warnings }
    }
}

pub(super) fn no_text() -> Warning {
    Warning::new("no_text", "The document has no text that Waybill can read, so none to quote.")
}

/// The words under each mark of this kind.
#[cfg(test)]
pub(super) fn marked(page: &PageText, kind: waybill_shared::text::MarkKind) -> Vec<&str> {
    let marks = page.marks.iter().filter(|mark| mark.kind == kind);
    marks.map(|mark| &page.text[mark.start..mark.end]).collect()
}
