//! Finds the rows that head a sheet's columns. Few files say which they are.

use waybill_shared::text::Heads;

use super::{Cell, Row};

/// How many rows are looked at, for titles above a table and for the values under its headings.
pub(super) const REACH: usize = 12;
const MAX_TIERS: usize = 3;

/// Marks them, and returns the row at which each table begins, with its titles.
pub(super) fn mark(rows: &mut [Row]) -> Vec<usize> {
    let (mut starts, mut marked) = (vec![0], 0);
    for block in 0..rows.len() {
        let may_begin = block == 0 || rows[block].follows_gap || is_declared(&rows[block]);
        if block < marked || !may_begin {
            continue;
        }
        let Some(first) = find(&rows[block..], marked == 0).map(|at| block + at) else { continue };
        let is_title = |row: &&Row| row.cells.len() == 1;
        let titles = rows[block..first].iter().rev().take_while(is_title).count();
        starts.push(first - titles);
        marked = first + tiers(&rows[first..]);
        let cells = rows[first..marked].iter_mut().flat_map(|row| &mut row.cells);
        cells.for_each(|cell| cell.span.heads = Heads::Column);
    }
    starts.dedup();
    starts
}

/// The first row of headings, if the rows before it are only titles and notes.
fn find(rows: &[Row], is_first_table: bool) -> Option<usize> {
    let near = &rows[..rows.len().min(2 * REACH)];
    let widest = near.iter().map(|row| row.cells.len()).max()?;
    let is_wide = |row: &Row| {
        let taken: u32 = row.cells.iter().map(|cell| cell.span.columns).sum();
        // One merged cell that does not begin at the left edge heads a group of columns.
        let is_group = |cell: &Cell| {
            cell.span.columns > 1
                && near
                    .iter()
                    .flat_map(|row| row.cells.first())
                    .any(|other| other.column < cell.column)
        };
        match &row.cells[..] {
            [cell] => is_group(cell),
            _ => 2 * taken as usize > widest,
        }
    };
    let declared = adjoining(near).take(REACH).position(is_declared);
    let at = declared
        .or_else(|| near.iter().take(REACH).position(|row| is_declared(row) || is_wide(row)))?;
    let (row, below) = (&near[at], &near[at + 1..]);
    let is_heading = is_declared(row)
        || (!below.is_empty() && is_first_table && (row.is_frozen || names_columns(row, below)))
        || (names_columns(row, below) && names_figures(row, below));
    is_heading.then_some(at)
}

/// Headings go on below merged or sparser ones, and to the end of the frozen rows.
fn tiers(rows: &[Row]) -> usize {
    let goes_on = |at: &usize| {
        let [above, row, below @ ..] = &rows[at - 1..] else { return false };
        let is_merged = |cell: &Cell| cell.span.columns > 1 || cell.span.rows > 1;
        let is_expected = row.is_frozen
            || above.cells.iter().any(is_merged)
            || (above.cells.len() < row.cells.len() && names_figures(row, below));
        is_declared(row) || (is_expected && !below.is_empty() && names_columns(row, below))
    };
    1 + (1..MAX_TIERS).take_while(goes_on).count()
}

fn is_declared(row: &Row) -> bool {
    !row.cells.is_empty() && row.cells.iter().all(|cell| cell.span.heads == Heads::Column)
}

/// It has only words, or words and a run of years that the next row does not repeat.
fn names_columns(row: &Row, below: &[Row]) -> bool {
    let years = |row: &Row| -> Option<Vec<i32>> {
        let figures = row.cells.iter().map(Cell::text).filter(|text| is_figure(text));
        figures
            .map(|text| text.trim().parse().ok().filter(|year| (1800..2200).contains(year)))
            .collect()
    };
    years(row).is_some_and(|own| {
        let is_ordered = own.is_sorted_by(|a, b| a < b) || own.is_sorted_by(|a, b| a > b);
        let is_repeated = below.first().and_then(years).is_some_and(|next| !next.is_empty());
        own.is_empty() || (own.len() > 1 && is_ordered && !is_repeated)
    })
}

/// After a first table, a row of words may as well be one of its values. It takes a column of
/// figures right below to make it a heading.
fn names_figures(row: &Row, below: &[Row]) -> bool {
    let has_tier = row.cells.iter().any(|cell| cell.span.columns > 1);
    let own: Vec<_> = adjoining(below).skip(has_tier.into()).take(REACH).collect();
    let figures = |row: &Row| row.cells.iter().filter(|cell| is_figure(&cell.text())).count();
    row.cells.len() > 1
        && !own.is_empty()
        && own.iter().all(|row| figures(row) > 0)
        && row.cells.iter().all(|cell| cell.text().contains(char::is_alphanumeric))
}

/// The first row, and those up to the next empty one.
fn adjoining(rows: &[Row]) -> impl Iterator<Item = &Row> {
    rows.first().into_iter().chain(rows.iter().skip(1).take_while(|row| !row.follows_gap))
}

/// It begins with a digit, and is no heading like "2020 census".
fn is_figure(text: &str) -> bool {
    let text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let has_year =
        text.len() - rest.len() == 4 && ["19", "20"].iter().any(|age| text.starts_with(age));
    let is_dated =
        has_year && rest.trim_start_matches([' ', '_', '-']).starts_with(char::is_alphabetic);
    rest.len() < text.len() && !is_dated
}
