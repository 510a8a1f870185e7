//! What stands around a quote and is read with it: headings, a list's number, a page.

use std::ops::Range;

use super::choice::names_other_row;
use super::index::Index;
use super::search::span;
use crate::text::{Headings, MarkKind};

/// A longer block before a table is no caption. In bytes.
const MAX_CAPTION: usize = 200;

impl Index {
    /// The headings of the cells that `parts` are in, if they are in one row of a table.
    pub fn headings(&self, parts: &[Range<usize>]) -> Option<Headings> {
        self.cells.headings(self.text(), &span(parts))
    }

    /// Whether `statement` is about another row of their table than the one that `parts` are in.
    pub fn is_other_row_meant(&self, parts: &[Range<usize>], statement: &str) -> bool {
        names_other_row(self, parts, statement)
    }

    /// In a document that has pages.
    pub fn page_of(&self, parts: &[Range<usize>]) -> Option<u32> {
        self.outline().page_at(parts[0].start)
    }

    /// The words whose figures a statement may use beside those of the quote: the page's `title`, the
    /// headings above it and of its cell, and its list number. An agent's own words are not among them.
    pub fn setting<'a>(&'a self, parts: &[Range<usize>], title: &'a str) -> Vec<&'a str> {
        let (text, at) = (self.text(), parts[0].start);
        let mut ranges: Vec<_> =
            self.outline().headings_above(at).map(|heading| heading.range.clone()).collect();
        if let Some(Headings { row, column, table }) = self.headings(parts) {
            let caption = self.block_at(text[..table].trim_end().len());
            ranges.extend(Some(caption).filter(|caption| caption.len() <= MAX_CAPTION));
            ranges.extend(row.into_iter().chain(column));
        }
        let numbers = self.ending_from(MarkKind::Ornament, self.block_at(at).start + 1).iter();
        ranges.extend(numbers.take_while(|mark| mark.end <= at).map(|mark| mark.start..mark.end));
        ranges.retain(|range| !self.touches(MarkKind::Editable, range));
        let mut typed =
            self.marked(MarkKind::Editable).iter().map(|mark| &text[mark.start..mark.end]);
        let is_echo = typed.any(|words| words.contains(char::is_numeric) && title.contains(words));
        let own = ranges.into_iter().filter_map(|range| text.get(range));
        own.chain((!is_echo).then_some(title)).collect()
    }
}
