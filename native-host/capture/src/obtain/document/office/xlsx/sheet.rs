//! Which of a sheet's cells are seen, and where.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;

use roxmltree::Node;
use waybill_shared::text::{Heads, Span};

use super::area::{Area, MAX_COLUMNS, MAX_ROWS, place};
use super::value::{Book, Setting, Value};
use crate::obtain::document::content::MAX_TEXT;
use crate::obtain::document::office::xml::Element;
use crate::obtain::document::rows::{Cell, Row, Run};

/// A lower row, in points, or a narrower column, in characters, shows nothing.
const LEAST_HEIGHT: f64 = 2.0;
const LEAST_WIDTH: f64 = 0.5;
/// More frozen rows or columns than this are not all headings.
const MAX_FROZEN: u32 = 12;

pub(super) struct Sheet<'a> {
    root: Node<'a, 'a>,
    is_hidden: bool,
    hidden_rows: HashSet<u32>,
    hidden_columns: Vec<bool>,
    /// Its tables, and whether the first row of each has its headings.
    tables: Vec<(Area, bool)>,
}

/// What is left of a workbook's limits.
pub(super) struct Room {
    pub cells: usize,
    /// Rows were left out.
    pub was_short: bool,
}

/// A cell that shows something, by the first place where it is seen.
type Seen = BTreeMap<(u32, u32), (Area, Vec<Run>)>;

impl<'a> Sheet<'a> {
    pub fn new(root: Node<'a, 'a>, is_hidden: bool) -> Self {
        let is_shut = |line: Node<'a, 'a>, size, least| {
            line.is("hidden") || line.number::<f64>(size).is_some_and(|size| size < least)
        };
        let hidden_rows = numbered_rows(root).filter(|(_, row)| is_shut(*row, "ht", LEAST_HEIGHT));
        let mut hidden_columns = vec![false; MAX_COLUMNS as usize];
        let columns = root.all("cols").flat_map(|columns| columns.all("col"));
        for column in columns.filter(|column| is_shut(*column, "width", LEAST_WIDTH)) {
            let bound = |name| column.number::<usize>(name).unwrap_or(0).min(MAX_COLUMNS as usize);
            let range = bound("min").saturating_sub(1)..bound("max");
            hidden_columns.get_mut(range).unwrap_or_default().fill(true);
        }
        let hidden_rows = hidden_rows.map(|(number, _)| number).collect();
        Self { root, is_hidden, hidden_rows, hidden_columns, tables: Vec::new() }
    }

    pub fn add_table<'t>(&mut self, table: Node<'t, 't>) {
        let has_headings = table.get("headerRowCount") != Some("0");
        self.tables.extend(table.get("ref").and_then(Area::parse).map(|area| (area, has_headings)));
    }

    /// Without the rows and columns that show nothing. Each row that hides something is added to
    /// `hidden`, whole.
    pub fn rows(&self, book: &Book, room: &mut Room, hidden: &mut String) -> Vec<Row> {
        let seen = self.seen(book, room, hidden);
        let lines = |of: fn(&(u32, u32)) -> u32| {
            Vec::from_iter(seen.keys().map(of).collect::<BTreeSet<_>>())
        };
        let (numbers, columns) = (lines(|place| place.0), lines(|place| place.1));
        let among = |lines: &[u32], range: &Range<u32>| {
            let before = |end| lines.partition_point(|line| *line < end) as u32;
            before(range.start)..before(range.end)
        };
        let (frozen_rows, frozen_columns) = (self.frozen("ySplit"), self.frozen("xSplit"));
        let (mut rows, mut reached) = (Vec::<Row>::new(), 0);
        for ((row, column), (area, runs)) in seen {
            let (down, across) = (among(&numbers, &area.rows), among(&columns, &area.columns));
            if rows.len() <= down.start as usize {
                let follows_gap = (reached..row).any(|row| !self.hidden_rows.contains(&row));
                rows.push(Row { cells: Vec::new(), follows_gap, is_frozen: row < frozen_rows });
            }
            reached = reached.max(area.rows.end);
            let is_top = |(table, has_headings): &(Area, bool)| {
                *has_headings && table.rows.start == row && table.columns.contains(&column)
            };
            let heads = match self.tables.iter().any(is_top) {
                true => Heads::Column,
                false if column < frozen_columns => Heads::Row,
                false => Heads::Nothing,
            };
            let span = Span { rows: down.len() as u32, columns: across.len() as u32, heads };
            if let Some(row) = rows.last_mut() {
                row.cells.push(Cell { column: across.start, span, runs });
            }
        }
        rows
    }

    fn seen(&self, book: &Book, room: &mut Room, hidden: &mut String) -> Seen {
        let merged = self.root.all("mergeCells").flat_map(|list| list.all("mergeCell"));
        let mut waiting: Vec<_> =
            merged.filter_map(|merged| Area::parse(merged.get("ref")?)).collect();
        waiting.sort_by_key(|area| Reverse(area.rows.start));
        let hides_zero = self
            .view()
            .is_some_and(|view| view.get("showZeros").is_some() && !view.is("showZeros"));
        let (mut seen, mut merged, mut length) = (Seen::new(), Vec::new(), 0);
        for (row, cells) in numbered_rows(self.root) {
            if length > MAX_TEXT || seen.len() >= room.cells {
                room.was_short |= !self.is_hidden;
                break;
            }
            merged.extend(std::iter::from_fn(|| waiting.pop_if(|area| area.rows.start <= row)));
            merged.retain(|area| row < area.rows.end);
            let (mut line, mut hides) = (Vec::new(), false);
            for (column, cell) in
                numbered(cells.all("c"), MAX_COLUMNS, |reference| Some(place(reference)?.1))
            {
                let is_in_table = self.tables.iter().any(|(table, _)| table.contains(row, column));
                let runs = match book.value(cell, &Setting { hides_zero, is_in_table }) {
                    None => continue,
                    Some(Value::Shown(runs)) => runs,
                    Some(Value::Hidden(text)) => {
                        line.push(text);
                        hides = true;
                        continue;
                    }
                };
                line.push(Run::joined(&runs));
                match self.area(row, column, &merged) {
                    Some(area) => {
                        length += line.last().map_or(0, String::len) + 1;
                        seen.insert((area.rows.start, area.columns.start), (area, runs));
                    }
                    None => hides = true,
                }
            }
            if hides && hidden.len() < MAX_TEXT {
                hidden.extend([&line.join("\t").replace(['\r', '\n'], " "), "\n"]);
            }
        }
        room.cells = room.cells.saturating_sub(seen.len());
        seen
    }

    /// Where a cell shows. A merged one shows its first cell's value in whatever of it is not hidden.
    fn area(&self, row: u32, column: u32, merged: &[Area]) -> Option<Area> {
        let own = Area { rows: row..row + 1, columns: column..column + 1 };
        let Area { rows, columns } =
            merged.iter().find(|area| area.contains(row, column)).unwrap_or(&own);
        if self.is_hidden || (rows.start, columns.start) != (row, column) {
            return None;
        }
        let top = rows.clone().find(|row| !self.hidden_rows.contains(row))?;
        let left = columns.clone().find(|column| !self.hidden_columns[*column as usize])?;
        Some(Area { rows: top..rows.end, columns: left..columns.end })
    }

    fn view(&self) -> Option<Node<'a, 'a>> {
        self.root.child("sheetViews")?.child("sheetView")
    }

    fn frozen(&self, split: &str) -> u32 {
        let pane = self.view().and_then(|view| view.child("pane"));
        let pane =
            pane.filter(|pane| pane.get("state").is_some_and(|state| state.starts_with("frozen")));
        let count = pane.and_then(|pane| pane.number::<f64>(split)).map(|count| count as u32);
        count.filter(|count| *count <= MAX_FROZEN).unwrap_or(0)
    }
}

fn numbered_rows<'a>(root: Node<'a, 'a>) -> impl Iterator<Item = (u32, Node<'a, 'a>)> {
    let rows = root.all("sheetData").flat_map(|data| data.all("row"));
    numbered(rows, MAX_ROWS, |number| number.parse::<u32>().ok()?.checked_sub(1))
}

/// A row or a cell that does not say where it is follows the last.
fn numbered<'a>(
    nodes: impl Iterator<Item = Node<'a, 'a>>,
    limit: u32,
    stated: fn(&str) -> Option<u32>,
) -> impl Iterator<Item = (u32, Node<'a, 'a>)> {
    let mut next = 0;
    nodes.filter_map(move |node| {
        let number = Some(node.get("r").and_then(stated).unwrap_or(next))
            .filter(|number| *number < limit)?;
        next = number + 1;
        Some((number, node))
    })
}
