//! CSV and its kin, as a table.

use std::collections::HashMap;

use csv::{ReaderBuilder, StringRecord};
use waybill_shared::text::{Writer, is_printable};

use super::charset;
use super::content::Document;
use super::rows::{self, Cell, MAX_CELLS, Row, Run};

/// Of two that fit as well, the later is taken. Commas are the likeliest to be a value's own.
const DELIMITERS: [u8; 4] = *b"|,;\t";
/// How many records tell the delimiter.
const SAMPLE: usize = 200;

pub(super) fn read(content_type: &str, bytes: &[u8]) -> Result<Document, &'static str> {
    let text = charset::decode_lines(content_type, bytes, false);
    if text.trim_end_matches('\0').chars().filter(|c| !is_printable(*c)).count()
        > 2 + text.len() / 20
    {
        return Err("it is not text, or is UTF-16 without a byte order mark");
    }
    let (delimiter, text) = declared(&text).unwrap_or_else(|| {
        let best = DELIMITERS.into_iter().max_by_key(|delimiter| fit(&text, *delimiter));
        (best.unwrap_or(b','), &text)
    });
    let (mut rows, mut follows_gap, mut count) = (Vec::new(), false, 0);
    for record in records(text, delimiter) {
        // A record's position is that of any blank lines before it.
        let at = record.position().map_or(0, |at| at.byte() as usize);
        follows_gap |= text.as_bytes().get(at) == Some(&b'\n');
        let filled = (0..).zip(&record).filter(|(_, field)| !field.trim().is_empty());
        let cells: Vec<_> = filled
            .map(|(column, field)| Cell::new(column, vec![Run::plain(field.trim())]))
            .collect();
        count += cells.len();
        if count > MAX_CELLS {
            break;
        } else if cells.is_empty() {
            follows_gap = true;
        } else {
            rows.push(Row {
                cells,
                follows_gap: std::mem::take(&mut follows_gap),
                is_frozen: false,
            });
        }
    }
    let mut writer = Writer::default();
    rows::write(&mut writer, rows);
    writer.outline.delimiter = Some(delimiter.into());
    let mut document =
        Document::new(String::new(), writer.finish(String::new()), "read as a table");
    document.warnings.extend((count > MAX_CELLS).then(rows::left_out));
    Ok(document)
}

/// The delimiter that Excel's `sep=` line names, and the text after that line.
fn declared(text: &str) -> Option<(u8, &str)> {
    let (line, rest) = text.split_once('\n')?;
    let (word, delimiter) = line.trim_matches('"').split_once('=')?;
    let delimiter = delimiter.bytes().next().filter(u8::is_ascii)?;
    (word.eq_ignore_ascii_case("sep") && !line[4..].contains(char::is_alphanumeric))
        .then_some((delimiter, rest))
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let mut reader = ReaderBuilder::new();
    reader.has_headers(false).flexible(true).delimiter(delimiter);
    reader.from_reader(text.as_bytes()).into_records().flatten()
}

/// How many records it splits, and then how many of them alike.
fn fit(text: &str, delimiter: u8) -> (usize, usize, bool) {
    let mut widths = HashMap::new();
    for record in records(text, delimiter).take(SAMPLE) {
        let cuts_quotes =
            record.iter().any(|field| field.ends_with('"') && field.matches('"').count() == 1)
                && record.as_slice().matches('"').count() > 1;
        if record.len() > 1 && !cuts_quotes && !(delimiter == b',' && cuts_decimals(&record)) {
            *widths.entry(record.len()).or_insert(0) += 1;
        }
    }
    let split = widths.values().sum();
    (split, widths.into_values().max().unwrap_or(0), split == 0 && delimiter == b',')
}

/// Whether each cut fell inside a number, in a record that another delimiter would split.
fn cuts_decimals(record: &StringRecord) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let mut cuts = record.iter().zip(record.iter().skip(1));
    record.as_slice().contains([';', '\t'])
        && cuts.all(|(left, right)| left.ends_with(is_digit) && right.starts_with(is_digit))
}

#[cfg(test)]
mod tests {
    use waybill_shared::text::PageText;

    use super::super::rows::column_headings;
    use super::*;

    fn page(bytes: impl AsRef<[u8]>) -> PageText {
        read("text/csv", bytes.as_ref()).unwrap().page.unwrap()
    }

    #[test]
    fn a_file_is_a_table_under_its_first_row() {
        let page = page(include_bytes!("../../../../../tests/cases/text/ports.csv"));
        assert!(page.text.ends_with("\t7\n13\tSouthby\t1999\t2004\t350"));
        assert_eq!(column_headings(&page), [["id", "port", "opened", "closed", "berths"]]);
        assert_eq!(page.outline.delimiter, Some(','));
    }

    #[test]
    fn it_reads_alike_however_it_was_saved() {
        let tabs = "port\tfare\nMalmö\t1,5\nKiel; east\t2,5";
        let utf16: Vec<_> =
            format!("\u{feff}{tabs}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for (bytes, delimiter) in [
            (&utf16[..], '\t'),
            ("\u{feff}port,fare\r\nMalmö,\"1,5\"\r\n\"Kiel;\r\neast\",\"2,5\"\r\n".as_bytes(), ','),
            (b"port;fare\rMalm\xf6;1,5\r\"Kiel; east\";2,5;;\r;\r", ';'),
            ("sep=^\nport^fare\nMalmö^1,5\n\nKiel; east ^ 2,5".as_bytes(), '^'),
        ] {
            let page = page(bytes);
            assert_eq!((page.text.as_str(), page.outline.delimiter), (tabs, Some(delimiter)));
            assert_eq!(column_headings(&page), [["port", "fare"]]);
        }
    }

    #[test]
    fn the_delimiter_is_not_a_mark_inside_the_values() {
        for (text, expected) in [
            ("Fares, net\nOslo, May\nport;fare;\nA;1,5\nB;2,5;x\nC;3,5", "A\t1,5"),
            ("1,\"a;b;c\"\n2,\"d;e;f\"", "1\ta;b;c"),
            ("a|b,c\nd|e,f", "a|b\tc"),
            ("a,,c\n,b\nd,e,f,g", "a\t\tc\n\tb\nd\te\tf\tg"),
        ] {
            assert!(page(text).text.contains(expected), "{text}");
        }
    }

    #[test]
    fn only_a_row_that_names_columns_heads_them() {
        for (text, expected) in [
            ("Fares\nSource,ONS\n\nport,a,b,c\nKiel,1,2,3", &[&["port", "a", "b", "c"][..]][..]),
            ("port,2019,2020\nKiel,4,5", &[&["port", "2019", "2020"]]),
            (
                "a,b\nKiel,4\n\nOslo,none\nMoss,free\n\nc,d\nKiel,5\nOslo,6",
                &[&["a", "b"], &["c", "d"]],
            ),
            (
                "port,fare,\nname,adult,child\nKiel,4,5",
                &[&["port", "fare", "name", "adult", "child"]],
            ),
            ("Kiel,2003,2004\nOslo,1999,2010", &[]),
            ("Kiel,4 euros\nOslo,5 euros", &[]),
        ] {
            assert_eq!(column_headings(&page(text)), expected, "{text}");
        }
    }

    #[test]
    fn too_many_cells_are_cut_between_rows_with_a_warning() {
        let row = format!("{}\n", "1,".repeat(1000));
        let document = read("text/csv", row.repeat(1001).as_bytes()).unwrap();
        assert_eq!(document.page.unwrap().text.lines().count(), 1000);
        assert_eq!(document.warnings[0].code, "truncated");
    }

    #[test]
    fn what_is_not_text_is_refused_and_an_empty_file_says_so() {
        assert!(
            read("text/csv", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR").err().unwrap().contains("not text")
        );
        assert_eq!(page("a\0,b\0\0\0\0").text, "a\tb");
        assert_eq!(read("text/csv", b",,\n").unwrap().warnings[0].code, "no_text");
    }
}
