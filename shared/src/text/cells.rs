//! Finds the cell at a place in the text, and the headings of its row and its column.

use std::collections::BTreeSet;
use std::ops::Range;

use super::outline::{Cell, Heads, Table};

/// The most headings each way, and the most cells looked at for them.
const MAX_HEADINGS: usize = 12;
const MAX_SEARCHED: usize = 2000;
/// A longer cell is prose, and heads nothing. In bytes.
const MAX_HEADING: usize = 300;
/// A row whose first cell starts with one is a part of the last row that does not.
const BULLETS: [char; 3] = ['•', '·', '◦'];

/// The tables of a text, ready to be asked.
pub struct Cells(Vec<Sorted>);

struct Sorted {
    cells: Vec<Cell>,
    column_headings: Vec<Cell>,
    /// Those that span rows.
    tall: Vec<Cell>,
    /// Each column in which a cell starts or ends.
    taken: BTreeSet<u32>,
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
            let edges = |cell: &Cell| [cell.columns.start, cell.columns.end.saturating_sub(1)];
            let mut taken = BTreeSet::new();
            taken.extend(cells.iter().flat_map(edges));
            Sorted { column_headings, tall: those(|cell| cell.rows.len() > 1), taken, cells }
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
            let mut above = table.above(cell);
            above.retain(|head| table.reaches(head, cited.start, text));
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
            row: ranges(
                [table.parent(cited.start, text), table.beside(cited.start, text)].concat(),
            ),
            column: ranges(column),
            table: table.cells[0].range.start,
        })
    }

    /// The short cells that are above and below the one at `range`, as far as any are looked at.
    pub fn in_column_of(&self, range: &Range<usize>) -> impl Iterator<Item = Range<usize>> {
        self.row_of(range).into_iter().flat_map(|(table, own)| {
            let columns = &table.cells[own.start].columns;
            let around = &table.cells[own.start.saturating_sub(MAX_SEARCHED)..];
            let cells = around.iter().take(2 * MAX_SEARCHED).filter(move |cell| {
                cell.columns == *columns
                    && cell.heads != Heads::Column
                    && cell.range.len() <= MAX_HEADING
            });
            cells.map(|cell| cell.range.clone())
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

    /// The rows from that of a cell upwards.
    fn rows_from(&self, position: usize) -> impl Iterator<Item = &[Cell]> {
        let row = self.cells[position].rows.start;
        let upper = &self.cells[..self.cells.partition_point(|cell| cell.rows.start <= row)];
        upper.chunk_by(|a, b| a.rows.start == b.rows.start).rev().take(MAX_SEARCHED)
    }

    /// A section whose rows have bullets ends at the first row that has none.
    fn reaches(&self, head: &Cell, position: usize, text: &str) -> bool {
        let between = self.rows_from(position).take_while(|row| row[0].rows.start >= head.rows.end);
        let bullets: Vec<_> = between.map(|row| is_bulleted(&row[0], text)).collect();
        let is_section = head.columns.start == 0 && head.columns.len() > 1 && head.rows.start > 0;
        !is_section || bullets.last() != Some(&true) || !bullets.contains(&false)
    }

    /// The row that the bulleted row of a cell is a part of.
    fn parent(&self, position: usize, text: &str) -> Vec<&Cell> {
        let mut rows = self.rows_from(position).enumerate();
        let parent = rows.find(|(_, row)| !is_bulleted(&row[0], text)).filter(|(up, _)| *up > 0);
        let cells = parent.into_iter().flat_map(|(_, row)| row.iter().take(2));
        cells.filter(|cell| cell.heads != Heads::Column).collect()
    }

    /// Which of the cells left of `cell` begins its own table, where several stand side by side:
    /// the headings start anew, or words follow an empty column or the last that has a heading.
    fn own_start(&self, left: &[&Cell], cell: &Cell, text: &str) -> usize {
        let cells = [left, &[cell]].concat();
        let heading = |at: usize| {
            let own = cells.get(at)?;
            let head = self.above(own).into_iter().find(|head| head.columns == own.columns)?;
            Some(words(head, text))
        };
        let begins = |at: &usize| {
            let own = cells[*at];
            let is_apart = !self.taken.contains(&own.columns.start.saturating_sub(1))
                || (heading(at - 1).is_some()
                    && [own, cell].iter().all(|it| self.above(it).is_empty()));
            let repeats = |step| heading(step).is_some() && heading(step) == heading(at + step);
            (is_apart && *at < left.len() && has_words(own, text))
                || (*at > 1 && repeats(0) && (*at == left.len() || repeats(1)))
        };
        (1..cells.len()).rfind(begins).unwrap_or(0)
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
        // A picture beside many rows illustrates them.
        let is_picture = |cell: &Cell| words(cell, text).contains("[picture");
        left.retain(|other| {
            other.rows.len() == 1 || other.heads == Heads::Row || !is_picture(other)
        });
        left.drain(..self.own_start(&left, cell, text));
        if cell.heads == Heads::Column || left.iter().any(|other| other.heads == Heads::Row) {
            left.retain(|other| other.heads == Heads::Row);
            return left;
        }
        let has_words = |cell: &Cell| has_words(cell, text);
        let goes_on =
            |pair: &&[&Cell]| (pair[0].rows.len() > 1 || !has_words(pair[0])) && has_words(pair[1]);
        let count = 1 + left.windows(2).take_while(goes_on).count();
        left.truncate(count);
        left
    }
}

fn words<'a>(cell: &Cell, text: &'a str) -> &'a str {
    text.get(cell.range.clone()).unwrap_or_default()
}

fn has_words(cell: &Cell, text: &str) -> bool {
    words(cell, text).starts_with(char::is_alphabetic)
}

fn is_bulleted(cell: &Cell, text: &str) -> bool {
    words(cell, text).starts_with(BULLETS)
}
