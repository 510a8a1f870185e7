//! What a record says of evidence that was made from other evidence, and of a page's connection.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::digest::Sha256;
use crate::id::CaptureId;

/// In `capture.json`: this capture's text is not a page's visible text, but was made from an
/// artifact of another capture. That artifact's hash is unsalted, so it stays in `contents.json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Derived {
    /// Also the code of the warning on each claim that quotes it.
    pub kind: String,
    pub capture: CaptureId,
    pub artifact: String,
}

impl Derived {
    pub const METADATA: &str = "page_metadata";
    pub const SUBTITLES: &str = "subtitles";
    pub const OCR: &str = "ocr_text";
}

/// In `contents.json`: what an artifact was made from, and how.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Recipe {
    /// An artifact of the same capture, or of the one that it was derived from.
    pub from: String,
    pub sha256: Sha256,
    pub method: String,
}

/// The certificate of the connection that delivered a page, as the browser reported it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Certificate {
    pub subject: String,
    pub issuer: String,
    pub valid_from: String,
    pub valid_to: String,
    pub protocol: String,
    /// Of its DER form.
    pub sha256: Sha256,
}
