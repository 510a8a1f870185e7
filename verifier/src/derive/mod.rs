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
use waybill_shared::record::Recipe;

pub use crate::frozen::unicode::one_line;
use crate::layout::TEXT;

#[derive(Clone, Copy)]
pub enum Method {
    /// Only in bundles of earlier releases.
    FirstMarkdown,
    Markdown,
    /// For a page with slots.
    SlottedMarkdown,
    Pointers,
    Cues,
    OcrLines,
}

impl Method {
    pub fn named(name: &str) -> Option<Self> {
        let all = [
            Self::FirstMarkdown,
            Self::Markdown,
            Self::SlottedMarkdown,
            Self::Pointers,
            Self::Cues,
            Self::OcrLines,
        ];
        all.into_iter().find(|method| method.name() == name)
    }

    /// The oldest that reads this `page.html` rightly, which more verifiers can repeat.
    pub fn markdown_of(html: &[u8]) -> Self {
        if String::from_utf8_lossy(html).contains(markdown::third::SLOT) {
            Self::SlottedMarkdown
        } else {
            Self::Markdown
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::FirstMarkdown => "markdown/1",
            Self::Markdown => "markdown/2",
            Self::SlottedMarkdown => "markdown/3",
            Self::Pointers => "json-pointers/1",
            Self::Cues => "cue-lines/1",
            Self::OcrLines => "ocr-lines/1",
        }
    }

    pub fn apply(self, source: &[u8]) -> File {
        let source = String::from_utf8_lossy(source);
        let quotable = |text| cap::text(TEXT, "text/plain", text, false);
        let marked_down = |text| cap::text("markdown.md", "text/markdown", text, false);
        match self {
            Self::FirstMarkdown => marked_down(markdown::first::of(&source)),
            Self::Markdown => marked_down(markdown::second::of(&source)),
            Self::SlottedMarkdown => marked_down(markdown::third::of(&source)),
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Bundles name these methods, so a change here is a new method.
    #[test]
    fn the_first_methods_write_what_they_wrote() {
        let word = |text, line| {
            format!(r#"{{"text":"{text}","line":{line},"confidence":9,"box":[0,0,1,1]}}"#)
        };
        let words = [word("a\u{a0} b", 1), word("c", 1), word("d", 2), word("e", 9)].join(",");
        let reading = format!(r#"{{"engine":"","language":"","confidence":9,"words":[{words}]}}"#);
        for (method, source, expected) in [
            (
                "json-pointers/1",
                r#"{"z/~":[1.50,1e21,true,null],"a=b":1,"a":" x\u202e\n\u200by"}"#,
                "/z~1~0/0 = 1.5\n/z~1~0/1 = 1e+21\n/z~1~0/2 = true\n/a = x \u{200b}y\n",
            ),
            (
                "cue-lines/1",
                "WEBVTT\n\n1\n00:01 --> 00:02\nA &amp; B\n",
                "[1, 00:01 to 00:02] A & B\n",
            ),
            ("markdown/1", "<code>a</code><img alt=\"b\">", "a\n"),
            ("markdown/2", "<code>a</code><img alt=\"b\">", "`a`![b]()\n"),
            (
                "markdown/3",
                "<template>a <slot data-waybill-slot=\"4\"></slot> c</template><!--slot 4-->b<!--/slot 4-->",
                "a b c\n",
            ),
            ("ocr-lines/1", &reading, "a b c\nd\n\ne"),
        ] {
            let made = Method::named(method).unwrap().apply(source.as_bytes());
            assert_eq!(String::from_utf8(made.content).unwrap(), expected);
        }
    }
}
