//! CSV that a spreadsheet opens as it is meant, and in which every cell is text.

use std::io::{self, Write};

use waybill_shared::text::printable;

pub fn write<'a>(
    mut to: impl Write,
    headings: impl IntoIterator<Item = &'a str>,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> io::Result<()> {
    // Excel takes a file without this mark for one in its own code page.
    to.write_all("\u{feff}".as_bytes())?;
    let mut table = csv::Writer::from_writer(to);
    table.write_record(headings.into_iter().map(inert))?;
    rows.into_iter().try_for_each(|row| table.write_record(row.iter().map(|cell| inert(cell))))?;
    table.flush()
}

/// On standard output. A closed pipe is not an error.
pub fn say<'a>(
    headings: impl IntoIterator<Item = &'a str>,
    rows: impl IntoIterator<Item = Vec<String>>,
) {
    let _ = write(io::stdout().lock(), headings, rows);
}

/// A spreadsheet runs a cell that starts like a formula. Where it parts cells at semicolons, a cell
/// can start after any of them.
fn inert(text: &str) -> String {
    let guarded = |piece: &str| {
        let start = piece.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        let is_formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{piece}", if is_formula { "'" } else { "" })
    };
    printable(text).replace(['\t', '\n'], " ").split_inclusive(';').map(guarded).collect()
}
