//! Finds the cell at a place in the text, and the headings of its row and its column.

use std::ops::Range;

use super::outline::{Cell, Heads, Table};

/// The most headings each way, and the most cells looked at for them.
const MAX_HEADINGS: usize = 12;
const MAX_SEARCHED: usize = 2000;
/// A longer cell is prose, and heads nothing. In bytes.
const MAX_HEADING: usize = 300;

/// The tables of a text, ready to be asked.
pub struct Cells(Vec<Sorted>);

struct Sorted {
    cells: Vec<Cell>,
    column_headings: Vec<Cell>,
    /// Those that span rows.
    tall: Vec<Cell>,
}

/// Ranges of the text, outermost first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Headings {
    pub row: Vec<Range<usize>>,
    pub column: Vec<Range<usize>>,
    /// Where the table starts.
    pub table: usize,
}

impl Cells {
    pub fn of(tables: Vec<Table>) -> Self {
        let sorted = |Table(cells): Table| {
            let those = |is_it: fn(&&Cell) -> bool| cells.iter().filter(is_it).cloned().collect();
            let column_headings = those(|cell| cell.heads == Heads::Column);
            Sorted { column_headings, tall: those(|cell| cell.rows.len() > 1), cells }
        };
        Self(tables.into_iter().map(sorted).collect())
    }

    /// Whether `span` goes from one cell to another of the same row.
    pub fn is_along_a_row(&self, span: &Range<usize>) -> bool {
        self.row_of(span).is_some_and(|(_, cells)| cells.len() > 1)
    }

    /// Of the cells that `span` is in, if they are in one row.
    pub fn headings(&self, text: &str, span: &Range<usize>) -> Option<Headings> {
        let (table, cited) = self.row_of(span)?;
        let mut column: Vec<&Cell> = Vec::new();
        for cell in table.cells[cited.clone()].iter().take(MAX_HEADINGS) {
            let above = table.above(cell);
            column.extend(
                above.into_iter().rev().filter(|new| !column.contains(new)).collect::<Vec<_>>(),
            );
        }
        let ranges = |cells: Vec<&Cell>| {
            let ranges = cells.into_iter().map(|cell| cell.range.clone());
            let is_heading = |range: &Range<usize>| {
                range.len() <= MAX_HEADING && text.get(range.clone()).is_some()
            };
            ranges.filter(is_heading).take(MAX_HEADINGS).collect()
        };
        Some(Headings {
            row: ranges(table.beside(cited.start, text)),
            column: ranges(column),
            table: table.cells[0].range.start,
        })
    }

    /// The innermost table with a row that holds `span`, and the cells that it touches.
    fn row_of(&self, span: &Range<usize>) -> Option<(&Sorted, Range<usize>)> {
        self.0.iter().find_map(|table| {
            let cells = &table.cells;
            (cells.first()?.range.start <= span.start && span.end <= cells.last()?.range.end)
                .then_some(())?;
            let first = cells.partition_point(|cell| cell.range.end <= span.start);
            let end = cells.partition_point(|cell| cell.range.start < span.end);
            let touched = cells.get(first..end)?;
            (touched.first()?.rows.start == touched.last()?.rows.start)
                .then_some((table, first..end))
        })
    }
}

impl Sorted {
    /// Nearest first. A row that only names a section does not hide the headings above it.
    fn above(&self, cell: &Cell) -> Vec<&Cell> {
        let earlier =
            self.column_headings.partition_point(|head| head.rows.start < cell.rows.start);
        let mut found: Vec<&Cell> = Vec::new();
        for head in self.column_headings[..earlier].iter().rev().take(MAX_SEARCHED) {
            let overlaps =
                head.columns.start < cell.columns.end && cell.columns.start < head.columns.end;
            let goes_on = |last: &&Cell| {
                head.rows.end >= last.rows.start
                    || (found.len() == 1 && head.columns.len() < last.columns.len())
            };
            if overlaps && found.last().is_none_or(goes_on) {
                found.push(head);
            }
        }
        found
    }

    /// The headings left of a cell. Where none is marked, a row is known by its first cell, and by
    /// the next words too if that is a mere number or is shared with other rows.
    fn beside(&self, position: usize, text: &str) -> Vec<&Cell> {
        let cell = &self.cells[position];
        let row = self.cells.partition_point(|other| other.rows.start < cell.rows.start);
        let earlier = self.tall.partition_point(|other| other.rows.start < cell.rows.start);
        let from_above = self.tall[..earlier].iter().rev().take(MAX_SEARCHED);
        let mut left: Vec<_> =
            from_above.chain(self.cells[row..position].iter().take(MAX_HEADINGS)).collect();
        left.retain(|other| {
            other.rows.end > cell.rows.start && other.columns.end <= cell.columns.start
        });
        left.sort_by_key(|other| other.columns.start);
        if cell.heads == Heads::Column || left.iter().any(|other| other.heads == Heads::Row) {
            left.retain(|other| other.heads == Heads::Row);
            return left;
        }
        let has_words = |cell: &Cell| {
            text.get(cell.range.clone()).is_some_and(|own| own.starts_with(char::is_alphabetic))
        };
        let goes_on =
            |pair: &&[&Cell]| (pair[0].rows.len() > 1 || !has_words(pair[0])) && has_words(pair[1]);
        let count = 1 + left.windows(2).take_while(goes_on).count();
        left.truncate(count);
        left
    }
}
