//! Derived captures: metadata, subtitles and OCR text, each quotable by itself.

use waybill_shared::capture::{File, NewCapture};
use waybill_shared::id::CaptureId;
use waybill_shared::record::{Derived, Provenance, Warning};
use waybill_shared::steering;
use waybill_shared::text::{MarkKind, PageText};
use waybill_verifier::derive::cap;

/// Text that was made from a capture's artifact. It becomes a capture of its own.
pub struct Offshoot {
    kind: &'static str,
    artifact: String,
    pub page: PageText,
    /// The text first.
    pub(super) files: Vec<File>,
}

impl Offshoot {
    /// None if there is no text. `text` names the artifact that it was made from.
    pub(super) fn new(kind: &'static str, artifact: &str, text: File) -> Option<Self> {
        let content =
            String::from_utf8(text.content.clone()).ok().filter(|text| !text.is_empty())?;
        let page = PageText { text: content, ..PageText::default() };
        Some(Self { kind, artifact: artifact.to_owned(), page, files: vec![text] })
    }

    pub(super) fn marked(self, kind: MarkKind) -> Self {
        Self { page: self.page.marked(kind), ..self }
    }

    /// It is of the same page, moment and browser as its source, and as obstructed.
    pub fn into_capture(self, capture: CaptureId, source: &Provenance) -> NewCapture {
        let Self { kind, artifact, page, files } = self;
        let mut provenance = Provenance {
            derived: Some(Derived { kind: kind.to_owned(), capture, artifact }),
            warnings: vec![label(kind)],
            timings: Default::default(),
            tls: None,
            ..source.clone()
        };
        if files[0].artifact.truncated {
            provenance.warnings.push(cap::warning(&files[0].artifact));
        }
        if !steering::passages(&page.text).is_empty() {
            provenance.warnings.push(steering::warning());
        }
        NewCapture { provenance, page, files, resources: Vec::new() }
    }
}

/// What a derived capture, and each claim that quotes it, says of itself.
pub fn label(kind: &str) -> Warning {
    let message = match kind {
        Derived::METADATA => "This is the page's metadata, not text that it showed.",
        Derived::SUBTITLES => {
            "These are a video's subtitles as the site supplied them, not a transcript."
        }
        _ => "A program read this text from a picture, and may have misread it.",
    };
    Warning::new(kind, message)
}

/// Whether a warning only says where the site's own words stood. A strict seal takes those.
pub fn is_label(warning: &Warning) -> bool {
    [Derived::METADATA, Derived::SUBTITLES].contains(&warning.code.as_str())
}

/// A passage without the pointers and cue times that Waybill wrote, if it is of this derived kind.
pub fn own_words(kind: Option<&str>, passage: &str) -> String {
    let after = match kind {
        Some(Derived::METADATA) => " = ",
        Some(Derived::SUBTITLES) => "] ",
        _ => return passage.to_owned(),
    };
    let lines = passage.split_inclusive('\n');
    lines.map(|line| line.split_once(after).map_or(line, |(_, own)| own)).collect()
}
