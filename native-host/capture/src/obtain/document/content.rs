//! What is read from a document of any kind.

use serde::{Deserialize, Serialize};
use waybill_shared::record::Warning;
use waybill_shared::text::PageText;

#[derive(Default, Serialize, Deserialize)]
pub struct Document {
    pub title: String,
    /// None for a picture, or any other file without text.
    pub page: Option<PageText>,
    /// How the text was derived.
    pub how: Option<String>,
    pub warnings: Vec<Warning>,
}

pub(super) fn no_text() -> Warning {
    Warning::new("no_text", "The document has no text that Waybill can read, so none to quote.")
}
