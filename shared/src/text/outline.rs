//! Where in a text its headings, terms, tables and pages are.

use std::ops::Range;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Outline {
    pub headings: Vec<Heading>,
    /// Those of its description lists, in order.
    pub terms: Vec<Term>,
    /// Those that hold data, and do not just lay a page out. An inner one comes before its outer.
    pub tables: Vec<Table>,
    /// Each offset from which the text is on another page, with that page's number.
    pub pages: Vec<(usize, u32)>,
    /// What the file has between its cells, and a quote may have in place of a tab.
    pub delimiter: Option<char>,
    /// Where the person's selection began.
    pub selected: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heading {
    /// 1 is the highest.
    pub level: u8,
    pub range: Range<usize>,
}

/// A `<dt>`, or several in a row.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Term {
    pub range: Range<usize>,
    /// Where its description ends.
    pub end: usize,
}

/// The cells that have text, in the text's order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Table(pub Vec<Cell>);

/// Stored as a list, since a sheet may have a million.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct Cell {
    pub range: Range<usize>,
    pub rows: Range<u32>,
    pub columns: Range<u32>,
    pub heads: Heads,
}

/// What a cell is the heading of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Heads {
    #[default]
    Nothing,
    Column,
    Row,
    /// Its column in a row of headings, and otherwise its row, as with a plain `<th>`.
    Either,
}

type Stored = (usize, usize, u32, u32, u32, u32, u8);

impl From<Cell> for Stored {
    fn from(Cell { range, rows, columns, heads }: Cell) -> Self {
        (range.start, range.end, rows.start, rows.end, columns.start, columns.end, heads as u8)
    }
}

impl From<Stored> for Cell {
    fn from((start, end, top, bottom, left, right, heads): Stored) -> Self {
        let heads = match heads {
            1 => Heads::Column,
            2 => Heads::Row,
            _ => Heads::Nothing,
        };
        Self { range: start..end, rows: top..bottom, columns: left..right, heads }
    }
}

impl Outline {
    /// The number of the page that holds the offset `at`, in a document that has pages.
    pub fn page_at(&self, at: usize) -> Option<u32> {
        let following = self.pages.partition_point(|(start, _)| *start <= at);
        Some(self.pages[following.checked_sub(1)?].1)
    }

    /// The headings under which `at` stands, nearest first.
    pub fn headings_above(&self, at: usize) -> impl Iterator<Item = &Heading> {
        let above = self.headings.partition_point(|heading| heading.range.start <= at);
        let mut level = u8::MAX;
        self.headings[..above].iter().rev().filter(move |heading| {
            let governs = heading.level < level;
            level = level.min(heading.level);
            governs
        })
    }

    /// The innermost one whose entry holds `at`.
    pub fn term_at(&self, at: usize) -> Option<&Term> {
        const MAX_SEARCHED: usize = 200;
        let above = self.terms.partition_point(|term| term.range.start <= at);
        self.terms[..above].iter().rev().take(MAX_SEARCHED).find(|term| at < term.end)
    }

    /// Forgets what does not end by the offset `end`.
    pub(super) fn truncate(&mut self, end: usize) {
        self.headings.retain(|heading| heading.range.end <= end);
        self.terms.retain(|term| term.range.end <= end);
        self.tables.iter_mut().for_each(|table| table.0.retain(|cell| cell.range.end <= end));
        self.tables.retain(|table| !table.0.is_empty());
        self.pages.retain(|(start, _)| *start < end);
    }
}
