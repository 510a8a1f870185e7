//! Writes the rows of a sheet or a CSV file as the titles and tables that a person sees in them.

mod headings;

use waybill_shared::record::Warning;
use waybill_shared::text::{Gap, Heads, MarkKind, Spacing, Span, Writer};

use super::content::MAX_TEXT;

/// Of one file. The rows after them are left out.
pub(super) const MAX_CELLS: usize = 1_000_000;
/// The writer makes no cell wider.
const MAX_COLUMNS_SPANNED: u32 = 1000;

/// One that shows something, or that a merged cell reaches into.
pub(super) struct Row {
    /// Those that show something, from left to right.
    pub cells: Vec<Cell>,
    /// An empty row stands above it.
    pub follows_gap: bool,
    /// It stays in view while the sheet scrolls.
    pub is_frozen: bool,
}

pub(super) struct Cell {
    pub column: u32,
    pub span: Span,
    pub runs: Vec<Run>,
}

#[derive(Clone)]
pub(super) struct Run {
    pub text: String,
    pub kinds: Vec<MarkKind>,
    /// It is a stand-in for this, with the text as its label.
    pub noun: Option<&'static str>,
}

impl Cell {
    pub fn new(column: u32, runs: Vec<Run>) -> Self {
        Self { column, span: Span::default(), runs }
    }

    fn text(&self) -> String {
        Run::joined(&self.runs)
    }

    fn write(&self, writer: &mut Writer) {
        for Run { text, kinds, noun } in &self.runs {
            if let Some(noun) = noun {
                writer.stand_in(noun, text, kinds);
                continue;
            }
            for (index, line) in text.split('\n').enumerate() {
                if index > 0 {
                    writer.break_line();
                }
                writer.write(line, Spacing::Collapsed, kinds);
            }
        }
    }
}

impl Run {
    pub fn plain(text: &str) -> Self {
        Self { text: text.to_owned(), kinds: Vec::new(), noun: None }
    }

    pub fn joined(runs: &[Self]) -> String {
        runs.iter().map(|run| run.text.as_str()).collect()
    }
}

pub(super) fn left_out() -> Warning {
    Warning::new("truncated", "The file is too large to read whole. Its last rows were left out.")
}

pub(super) fn write(writer: &mut Writer, mut rows: Vec<Row>) {
    let starts = headings::mark(&mut rows);
    let ends = starts.iter().skip(1).copied().chain([rows.len()]);
    for (start, end) in starts.iter().copied().zip(ends) {
        let part = &rows[start..end];
        let is_line = |row: &&Row| matches!(&row.cells[..], [cell] if cell.span.rows == 1 && cell.span.heads != Heads::Column);
        let (lines, table) = part.split_at(part.iter().take_while(is_line).count());
        for (index, cell) in lines.iter().flat_map(|row| &row.cells).enumerate() {
            let length = writer.text.len();
            writer.widen(Gap::Row);
            cell.write(writer);
            if index == 0 && lines.len() < headings::REACH && !table.is_empty() {
                writer.heading(2, length);
            }
        }
        write_table(writer, table);
    }
}

fn write_table(writer: &mut Writer, rows: &[Row]) {
    // For each column, the first row in which no cell from above takes it.
    let mut free_from = Vec::new();
    writer.open_table();
    for (number, row) in rows.iter().enumerate() {
        if writer.text.len() > MAX_TEXT {
            break;
        }
        writer.open_row();
        let mut next = 0;
        for cell in &row.cells {
            let column = cell.column as usize;
            let end = column + cell.span.columns.min(MAX_COLUMNS_SPANNED) as usize;
            free_from.resize(free_from.len().max(end), 0);
            for _ in (next..column).filter(|empty| free_from[*empty] <= number) {
                writer.open_cell(Span::default());
            }
            writer.open_cell(cell.span);
            cell.write(writer);
            free_from[column..end].fill(number + cell.span.rows as usize);
            next = end;
        }
    }
    writer.close_table();
}

/// For each table that has any.
#[cfg(test)]
pub(super) fn column_headings(page: &waybill_shared::text::PageText) -> Vec<Vec<&str>> {
    let tables = page.outline.tables.iter().map(|table| {
        let heads = table.0.iter().filter(|cell| cell.heads == Heads::Column);
        heads.map(|cell| &page.text[cell.range.clone()]).collect::<Vec<_>>()
    });
    tables.filter(|headings| !headings.is_empty()).collect()
}
