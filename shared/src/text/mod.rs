//! A capture's text: what a person could see, one block a line, cells apart by tabs.
//!
//! A page in a browser, fetched HTML and every kind of document are written by one [`Writer`].

mod cells;
mod grid;
mod outline;
mod prose;
mod view;
mod writer;

use std::ops::Range;

use serde::{Deserialize, Serialize};

pub use self::cells::{Cells, Headings};
pub use self::grid::Span;
pub use self::outline::{Cell, Heading, Heads, Outline, Table};
pub(crate) use self::prose::trimmed;
pub use self::prose::{opens_sentence, sentences};
pub use self::view::{View, lines_around};
pub use self::writer::{Gap, Spacing, Writer};

/// The quotable text of a capture, with what the gate must know about it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PageText {
    pub text: String,
    pub marks: Vec<Mark>,
    /// The blocks that hold hidden words, whole. It explains a refusal, and is never read out.
    pub hidden: String,
    #[serde(default)]
    pub outline: Outline,
}

impl PageText {
    /// Text whose single line breaks only wrap lines.
    pub fn preformatted(text: &str) -> Self {
        let text = printable(&text.replace("\r\n", "\n").replace('\r', "\n"));
        Self { text, ..Self::default() }.marked(MarkKind::Preformatted)
    }

    /// Text that an agent supplied, taken as it stands.
    pub fn supplied(text: &str) -> Self {
        Self::preformatted(text).marked(MarkKind::Editable)
    }

    /// Keeps at most this many bytes of the text.
    pub fn truncate(&mut self, bytes: usize) {
        let end = self.text.floor_char_boundary(bytes);
        self.text.truncate(end);
        self.marks.retain(|mark| mark.start < end);
        self.marks.iter_mut().for_each(|mark| mark.end = mark.end.min(end));
        self.outline.truncate(end);
    }

    /// With this mark on all of it.
    pub fn marked(mut self, kind: MarkKind) -> Self {
        self.marks.retain(|mark| mark.kind != kind);
        self.marks.push(Mark { kind, start: 0, end: self.text.len() });
        self
    }

    /// Marks these ranges as editable, beside those that are.
    pub fn mark_editable(&mut self, ranges: Vec<Range<usize>>) {
        let kind = MarkKind::Editable;
        let (mut spans, others): (Vec<Mark>, _) =
            self.marks.iter().partition(|mark| mark.kind == kind);
        spans.extend(ranges.into_iter().map(|Range { start, end }| Mark { kind, start, end }));
        spans.sort_by_key(|mark| mark.start);
        spans.dedup_by(|later, earlier| earlier.absorb(later));
        self.marks = [spans, others].concat();
        self.marks.sort_by_key(|mark| mark.start);
    }
}

/// A byte range of the text that was shown in some special way. Marks of one kind never overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    pub kind: MarkKind,
    pub start: usize,
    pub end: usize,
}

impl Mark {
    pub fn touches(&self, range: &Range<usize>) -> bool {
        self.start < range.end && range.start < self.end
    }

    /// Takes in a later mark if that is of its kind and overlaps it, and says whether it did.
    pub(crate) fn absorb(&mut self, later: &Self) -> bool {
        let overlaps = later.kind == self.kind && later.start < self.end;
        if overlaps {
            self.end = self.end.max(later.end);
        }
        overlaps
    }
}

/// How a marked range was shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MarkKind {
    Struck,
    /// A raised footnote mark or a ruby reading, which a quote may leave out.
    Note,
    /// Kept as written, but shown in capitals.
    Uppercase,
    Lowercase,
    Capitalized,
    /// In a field that anyone at the keyboard could have filled.
    Editable,
    /// In a frame whose origin is not the page's.
    ThirdParty,
    /// A single line break here wraps a line. It takes a blank line to end a block.
    Preformatted,
    /// A list's number, or generated punctuation that says nothing. A quote may leave it out.
    Ornament,
    /// Waybill's words, in brackets, for a picture, a symbol or a formula that it cannot write.
    StandIn,
    /// A formula written as one line.
    Formula,
    /// A word was broken here at the end of a line. The mark is empty if the hyphen was dropped.
    Hyphen,
    /// The space for a line break inside a block.
    LineBreak,
    /// A person may not see these words, or may see others here. The mark can be empty.
    Uncertain,
}

/// Cuts `text` to about `limit` bytes on a character boundary, marking the cut.
pub fn shorten(text: &str, limit: usize) -> String {
    if text.len() <= limit {
        return text.to_owned();
    }
    format!("{}…", &text[..text.floor_char_boundary(limit)])
}

/// Its words, with one space between each two.
pub fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether `word` is one of `list`, whose words are parted by spaces.
pub fn lists(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// `text` without what no person sees but a model or a terminal might obey: control characters
/// other than tab and newline, Unicode tag characters, and direction overrides.
pub fn printable(text: &str) -> String {
    text.chars().filter(|&c| is_printable(c)).collect()
}

pub fn is_printable(c: char) -> bool {
    match c {
        '\t' | '\n' => true,
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{e0000}'..='\u{e007f}' => false,
        _ => !c.is_control(),
    }
}

/// Whether it means whatever its font draws for it.
pub(crate) fn is_private(c: char) -> bool {
    matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..)
}

pub(crate) const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻";
pub(crate) const LOWERED: &str = "₀₁₂₃₄₅₆₇₈₉₊₋₋₋";

/// A digit or a sign in one of those two sets of `forms`, so that 10⁶ never reads as 106.
pub(crate) fn shift(c: char, forms: &str) -> Option<char> {
    forms.chars().nth("0123456789+-−–".chars().position(|plain| plain == c)?)
}

/// Tells a footnote mark from an exponent, an ordinal ending or a price's cents.
pub fn is_footnote(before: &str, run: &str, linked: bool) -> bool {
    let bracketed = run.starts_with('[') && run.ends_with(']');
    let symbols = run.chars().all(|c| "*†‡§¶".contains(c));
    let short = run.chars().filter(|c| c.is_alphabetic()).count() <= 1;
    let after_clause = before.ends_with(['.', ',', ';', ':', '!', '?', '"', '”', '’', ']', '。']);
    bracketed
        || symbols
        || (short && (after_clause || (linked && !before.ends_with(char::is_numeric))))
}
