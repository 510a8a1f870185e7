//! Merged cells in `markdown/2`. Markdown has none, so one is repeated in each place that it takes.

use super::writer::Writer;
use crate::derive::cap::TEXT_BYTES;
use crate::derive::markup::Tag;

/// As in HTML.
const MAX_COLUMNS_SPANNED: usize = 1000;

/// What the writer's rows do not say of the outermost table.
#[derive(Default)]
pub(super) struct Merged {
    /// For each column: the cell from above that takes it, and for how many more rows.
    above: Vec<(String, usize)>,
    /// The rows and columns of the open cell.
    span: (usize, usize),
    /// The first row with a value. Those before it hold only headings.
    body: Option<usize>,
    is_in_head: bool,
    /// Bytes of cells, in all tables.
    spent: usize,
}

impl Merged {
    /// Before the writer is given the tag.
    pub fn open(&mut self, tag: &Tag, writer: &mut Writer) {
        let count = |name| tag.get(name).and_then(|count| count.trim_ascii().parse::<u32>().ok());
        match tag.name {
            "thead" => self.is_in_head = true,
            "td" | "th" => {
                while self.is_taken(width(writer)) && !self.is_full() {
                    self.carry(writer);
                }
                // No rows means all that are left.
                let rows = count("rowspan").map_or(1, |rows| if rows == 0 { !0 } else { rows });
                let columns = count("colspan").unwrap_or(1) as usize;
                self.span = (rows as usize, columns.clamp(1, MAX_COLUMNS_SPANNED));
            }
            _ => {}
        }
    }

    /// After the writer was given the tag, or for a table's own, before.
    pub fn close(&mut self, tag: &str, writer: &mut Writer) {
        match tag {
            "td" | "th" => self.repeat(tag, writer),
            "tr" => {
                let last = self.above.iter().rposition(|(_, rows)| *rows > 0);
                self.above.truncate(last.map_or(0, |last| last + 1));
                while width(writer) < self.above.len() && !self.is_full() {
                    self.carry(writer);
                }
                self.above.iter_mut().for_each(|(_, rows)| *rows = rows.saturating_sub(1));
            }
            "thead" | "tbody" | "tfoot" => (self.above, self.is_in_head) = (Vec::new(), false),
            "table" => {
                join_headings(&mut writer.rows, self.body.unwrap_or(0));
                *self = Self { spent: self.spent, ..Self::default() };
            }
            _ => {}
        }
    }

    /// Empty cells take no room in the end, so the writer's own limit would not stop them.
    pub fn is_full(&self) -> bool {
        self.spent > 2 * TEXT_BYTES
    }

    fn push(&mut self, writer: &mut Writer, cell: &str) {
        self.spent += cell.len() + 3;
        writer.rows.last_mut().into_iter().for_each(|row| row.push(cell.to_owned()));
    }

    fn is_taken(&self, column: usize) -> bool {
        self.above.get(column).is_some_and(|(_, rows)| *rows > 0)
    }

    fn carry(&mut self, writer: &mut Writer) {
        let above = self.above.get(width(writer)).filter(|(_, rows)| *rows > 0);
        self.push(writer, &above.map(|(cell, _)| cell.clone()).unwrap_or_default());
    }

    fn repeat(&mut self, tag: &str, writer: &mut Writer) {
        let Some(cell) = writer.rows.last_mut().and_then(Vec::pop) else { return };
        if tag == "td" && !self.is_in_head && !cell.is_empty() {
            self.body.get_or_insert(writer.rows.len() - 1);
        }
        let (rows, columns) = self.span;
        for index in 0..columns {
            if index > 0 && self.is_full() {
                return;
            }
            let column = width(writer);
            self.push(writer, &cell);
            if rows > 1 {
                self.above.resize(self.above.len().max(column + 1), Default::default());
                self.above[column] = (cell.clone(), rows);
            }
        }
    }
}

fn width(writer: &Writer) -> usize {
    writer.rows.last().map_or(0, Vec::len)
}

/// Markdown has one row of headings, so each names all that stood above its column.
fn join_headings(rows: &mut Vec<Vec<String>>, count: usize) {
    let mut columns: Vec<Vec<String>> = Vec::new();
    for row in rows.drain(..count.min(rows.len())) {
        columns.resize(columns.len().max(row.len()), Vec::new());
        for (column, cell) in columns.iter_mut().zip(row) {
            if !cell.is_empty() && column.last() != Some(&cell) {
                column.push(cell);
            }
        }
    }
    rows.insert(0, columns.iter().map(|column| column.join(" / ")).collect());
}
