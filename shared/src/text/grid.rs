//! Gives the cells of a table their rows and columns while it is written.

use super::outline::{Cell, Heads, Table};

/// As in HTML.
const MAX_COLUMNS_SPANNED: u32 = 1000;
/// Cells further right than this are not kept clear of those that span rows.
const MAX_COLUMNS: u32 = 20_000;

/// How much of a table a cell takes, and what it heads.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub rows: u32,
    pub columns: u32,
    pub heads: Heads,
}

impl Default for Span {
    fn default() -> Self {
        Self { rows: 1, columns: 1, heads: Heads::Nothing }
    }
}

#[derive(Default)]
pub(super) struct Grid {
    cells: Vec<Cell>,
    /// How many rows have been opened.
    rows: u32,
    /// The first column of the latest cell of this row, and the one after its last.
    columns: (u32, u32),
    /// For each column, the first row in which no cell from above takes it.
    free_from: Vec<u32>,
    pub open: Option<Cell>,
}

impl Grid {
    pub fn next_row(&mut self) {
        (self.rows, self.columns) = (self.rows + 1, (0, 0));
    }

    /// Ends the cells that span rows, as the end of a `<tbody>` does.
    pub fn end_group(&mut self) {
        self.free_from.clear();
        self.cells.iter_mut().rev().for_each(|cell| cell.rows.end = cell.rows.end.min(self.rows));
    }

    /// Opens a cell at the offset `start`, and says by how many columns it is right of the last.
    pub fn place(&mut self, start: usize, span: Span) -> u32 {
        let (row, (previous, mut left)) = (self.rows.saturating_sub(1), self.columns);
        while self.free_from.get(left as usize).is_some_and(|free| *free > row) {
            left += 1;
        }
        let right = left.saturating_add(span.columns.clamp(1, MAX_COLUMNS_SPANNED));
        let bottom = row.saturating_add(span.rows.max(1));
        if span.rows > 1 && right <= MAX_COLUMNS {
            self.free_from.resize(self.free_from.len().max(right as usize), 0);
            self.free_from[left as usize..right as usize].fill(bottom);
        }
        self.columns = (left, right);
        let (rows, columns) = (row..bottom, left..right);
        self.open = Some(Cell { range: start..start, rows, columns, heads: span.heads });
        left - previous
    }

    pub fn keep(&mut self, cell: Cell) {
        self.cells.push(cell);
    }

    /// None if it is too small for one cell to say anything of another.
    pub fn finish(mut self, text: &str) -> Option<Table> {
        for row in self.cells.chunk_by_mut(|one, other| one.rows.start == other.rows.start) {
            // The corner above the rows' headings is often a plain cell.
            let corner = usize::from(row[0].rows.start == 0 && row.len() > 2);
            let heads_columns = row[corner..].iter().all(|cell| cell.heads != Heads::Nothing);
            for cell in row.iter_mut().filter(|cell| cell.heads == Heads::Either) {
                cell.heads = if heads_columns { Heads::Column } else { Heads::Row };
            }
        }
        let is_marked = self.cells.iter().any(|cell| cell.heads != Heads::Nothing);
        let top = self.cells.first()?.rows.start;
        let first_row = self.cells.partition_point(|cell| cell.rows.start == top);
        if first_row == self.cells.len() && !is_marked {
            return None;
        }
        let (first, rest) = self.cells.split_at_mut(first_row);
        if !is_marked && names_figures(first, rest, text) {
            first.iter_mut().for_each(|cell| cell.heads = Heads::Column);
        }
        Some(Table(self.cells))
    }
}

/// Whether an unmarked first row has only words, and one of them a column of figures below it.
fn names_figures(first: &[Cell], rest: &[Cell], text: &str) -> bool {
    let has_figure = |cell: &Cell| text[cell.range.clone()].contains(char::is_numeric);
    let heads_figures = |head: &Cell| {
        let below = || rest.iter().take(200).filter(|cell| cell.columns == head.columns);
        below().count() > 1 && below().all(has_figure)
    };
    first.len() > 1 && !first.iter().any(has_figure) && first.iter().take(50).any(heads_figures)
}
