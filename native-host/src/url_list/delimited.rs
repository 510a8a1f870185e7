//! A text as a table, if something parts its lines into cells, and otherwise as its lines.

use super::cell;
use super::table::{Row, Table, has_url, is_comment, is_filled, url_headings};

/// `is_told` if the person has said that it is a table.
pub fn table(text: &str, is_told: bool) -> Table {
    let tables = b"\t;,|".iter().map(|delimiter| (*delimiter, cells(text, *delimiter)));
    let tables = tables.filter(|(delimiter, rows)| is_table(rows, is_told || *delimiter == b'\t'));
    // The right delimiter leaves the most clean URLs, and then the most even rows.
    let best = tables.rev().map(|(_, rows)| rows).max_by_key(|rows| {
        let data = || rows.iter().filter(|row| has_clean_url(row));
        let width = data().next().map(|(_, cells)| cells.len());
        (data().count(), rows.iter().filter(|(_, cells)| Some(cells.len()) == width).count())
    });
    let lines =
        || (1..).zip(text.lines()).map(|(number, line)| (number, vec![line.trim().to_owned()]));
    Table { unit: "line".to_owned(), rows: best.unwrap_or_else(|| lines().collect()) }
}

fn cells(text: &str, delimiter: u8) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).trim(csv::Trim::All).delimiter(delimiter);
    let row = |record: csv::StringRecord| {
        // A record's position is that of any blank lines before it.
        let (line, byte) =
            record.position().map_or((0, 0), |at| (at.line() as usize, at.byte() as usize));
        let blank = text.bytes().skip(byte).take_while(|byte| *byte == b'\n').count();
        (line + blank, record.iter().map(str::to_owned).collect())
    };
    reader
        .from_reader(text.as_bytes())
        .into_records()
        .flatten()
        .map(row)
        .filter(is_filled)
        .collect()
}

/// URLs have commas and semicolons of their own, so it takes some sign that these part cells.
fn is_table(rows: &[Row], is_told: bool) -> bool {
    let rows: Vec<_> = rows.iter().filter(|row| !is_comment(row)).collect();
    let Some(first) = rows.iter().position(|row| has_url(row)) else { return false };
    let header = rows[..first]
        .last()
        .filter(|row| !url_headings(&row.1).is_empty() || row.1.len() == rows[first].1.len());
    let data: Vec<_> = rows.iter().filter(|row| has_url(row)).map(|(_, cells)| cells).collect();
    let is_parted = |cells: &Vec<String>| {
        // A sentence has commas too, and a line may just end in one.
        let filled = cells.iter().filter(|cell| !cell.is_empty()).count();
        filled > 1
            && cells.iter().all(|cell| cell::is_clean(cell) || !cell.contains("://"))
            && (cell::find(&cells[0]).is_err()
                || cells
                    .iter()
                    .any(|cell| !cell::is_clean(cell) && cell.contains(char::is_whitespace)))
    };
    let wide = data.iter().filter(|cells| cells.len() > 1).count();
    match header {
        Some((_, headings))
            if headings.len() > 1
                && (is_told
                    || !url_headings(headings).is_empty()
                    || rows.iter().any(|row| has_clean_url(row))) =>
        {
            true
        }
        Some(row) if !url_headings(&row.1).is_empty() => false,
        _ => 2 * wide > data.len() && (is_told || data.into_iter().any(is_parted)),
    }
}

fn has_clean_url((_, cells): &Row) -> bool {
    cells.iter().any(|cell| cell::is_clean(cell))
}
