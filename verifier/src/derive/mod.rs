//! The ways in which one artifact is made from another that `verify` can repeat.
//!
//! Bundles name them, so what a method writes never changes. A better one takes a new number.

pub mod cap;
mod cues;
pub mod markdown;
pub mod markup;
pub mod ocr;
pub mod pointers;
pub mod tls;

use waybill_shared::capture::File;
use waybill_shared::record::{Recipe, TEXT_ARTIFACT};

#[derive(Clone, Copy)]
pub enum Method {
    Markdown,
    Pointers,
    Cues,
    OcrLines,
}

impl Method {
    pub fn named(name: &str) -> Option<Self> {
        let all = [Self::Markdown, Self::Pointers, Self::Cues, Self::OcrLines];
        all.into_iter().find(|method| method.name() == name)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Markdown => "markdown/1",
            Self::Pointers => "json-pointers/1",
            Self::Cues => "cue-lines/1",
            Self::OcrLines => "ocr-lines/1",
        }
    }

    pub fn apply(self, source: &[u8]) -> File {
        let source = String::from_utf8_lossy(source);
        let quotable = |text| cap::text(TEXT_ARTIFACT, "text/plain", text, false);
        match self {
            Self::Markdown => {
                cap::text("markdown.md", "text/markdown", markdown::of(&source), false)
            }
            Self::Pointers => quotable(pointers::lines(&source)),
            Self::Cues => quotable(cues::lines(&source)),
            Self::OcrLines => quotable(ocr::lines(&source)),
        }
    }
}

pub fn make(method: Method, source: &File) -> File {
    noted(method.apply(&source.content), source, method.name())
}

/// `file`, saying what it was made from and how.
pub fn noted(mut file: File, source: &File, method: &str) -> File {
    let (from, sha256) = (source.artifact.name.clone(), source.artifact.sha256);
    file.artifact.derived = Some(Recipe { from, sha256, method: method.to_owned() });
    file
}

/// Text from a page as part of one line.
pub fn one_line(text: &str) -> String {
    let spaced = text.split_whitespace().collect::<Vec<_>>().join(" ");
    waybill_shared::text::printable(&spaced)
}
