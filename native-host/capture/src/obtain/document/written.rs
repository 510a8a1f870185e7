//! Reads a written answer, whatever its format.

use std::time::Duration;

use waybill_shared::capture::File;
use waybill_shared::refusal::{Code, Refusal};

use super::charset;
use super::draft::Paragraph;
use super::kind::{self, Kind};
use super::reader::{self, DOCX, DOCX_ANSWER, HTML_ANSWER, MARKDOWN_ANSWER};
use crate::media_type;

const PATIENCE: Duration = Duration::from_secs(60);
/// What HTML that was copied out of a page starts with.
const OPENINGS: &str =
    "!doctype ?xml article body div h1 h2 h3 html main meta ol p section table ul";

/// The answer's paragraphs, and the answer as a file of a bundle. `name` is its own, if it has one.
pub fn read(name: &str, bytes: Vec<u8>) -> Result<(Vec<Paragraph>, File), Refusal> {
    let is_named = |endings: &[&str]| endings.iter().any(|it| name.to_lowercase().ends_with(it));
    let (kind, _) = kind::of("application/octet-stream", name, &bytes);
    if kind == Kind::Parsed(DOCX) {
        let paragraphs = reader::read(DOCX_ANSWER, "", &bytes, PATIENCE)?;
        return Ok((paragraphs, File::new("answer.docx", media_type::DOCX, bytes)));
    }
    let is_html = is_named(&[".html", ".htm", ".xhtml"]);
    let text = charset::decode_lines("", &bytes, is_html);
    if text.contains('\0') || ["%PDF-", "{\\rtf"].iter().any(|start| text.starts_with(start)) {
        let message = match kind {
            Kind::Locked => "the answer has a password",
            _ => "the answer is not Markdown, plain text, HTML or DOCX",
        };
        return Err(Refusal::new(Code::InvalidInput, message, "Save it as one of those four."));
    }
    let (format, text, stored, media_type) = if is_html || is_markup(&text) {
        (HTML_ANSWER, text, "answer.html.txt", "text/html")
    } else if is_named(&[".txt"]) {
        // To Markdown, an indented paragraph is code.
        let lines: Vec<_> = text.lines().map(str::trim_start).collect();
        (MARKDOWN_ANSWER, lines.join("\n"), "answer.txt", "text/plain")
    } else {
        (MARKDOWN_ANSWER, text, "answer.md", "text/markdown")
    };
    Ok((reader::read(format, "", text.as_bytes(), PATIENCE)?, File::new(stored, media_type, bytes)))
}

fn is_markup(text: &str) -> bool {
    let tag = text.trim_start().strip_prefix('<');
    let name = tag.and_then(|tag| tag.split([' ', '>', '\n']).next()).unwrap_or_default();
    OPENINGS.split(' ').any(|listed| listed.eq_ignore_ascii_case(name))
        && text.trim_end().ends_with('>')
}
