//! A capture on its way into a run.

use crate::digest::Sha256;
use crate::record::{Artifact, Provenance, TEXT_ARTIFACT};
use crate::resource::Resource;
use crate::text::PageText;

/// An artifact with its bytes.
pub struct File {
    pub artifact: Artifact,
    pub content: Vec<u8>,
}

impl File {
    pub fn new(name: &str, media_type: &str, content: Vec<u8>) -> Self {
        let (name, media_type) = (name.to_owned(), media_type.to_owned());
        Self {
            artifact: Artifact {
                name,
                media_type,
                sha256: Sha256::of(&content),
                bytes: content.len() as u64,
                truncated: false,
                derived: None,
            },
            content,
        }
    }

    pub fn text(page: &PageText) -> Self {
        Self::new(TEXT_ARTIFACT, "text/plain", page.text.clone().into_bytes())
    }
}

pub struct NewCapture {
    pub provenance: Provenance,
    /// When there is text, it is among the files too.
    pub page: PageText,
    pub files: Vec<File>,
    /// Those of its `page.html`.
    pub resources: Vec<Resource>,
}
