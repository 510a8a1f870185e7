//! A workbook's visible sheets, with each value as Excel shows it.

mod area;
pub mod list;
mod number;
mod shapes;
mod sheet;
mod styles;
#[cfg(test)]
mod tests;
mod value;

use std::ops::Range;

use roxmltree::Node;
use waybill_shared::text::{Gap, Spacing, Writer};

use self::sheet::{Room, Sheet};
use self::styles::Styles;
use self::value::Book;
use super::package::Package;
use super::xml::{self, DAMAGED, Element};
use crate::obtain::document::content::{Document, MAX_TEXT};
use crate::obtain::document::rows;

/// Of one sheet's rows as XML, which takes fifteen times as much memory to parse.
const MAX_ROWS_BYTES: usize = 48 << 20;

pub fn read(bytes: &[u8]) -> Result<Document, &'static str> {
    let (mut writer, mut hidden) = (Writer::default(), String::new());
    let mut room = Room { cells: rows::MAX_CELLS, was_short: false };
    let title = each_sheet(bytes, |package, book, entry, path| match writer.text.len() {
        ..=MAX_TEXT => {
            write_sheet(package, book, (entry, path), &mut room, &mut writer, &mut hidden)
        }
        _ => Ok(()),
    })?;
    let how = "its visible sheets, with values as they are formatted";
    let mut document = Document::new(title, writer.finish(hidden), how);
    document.warnings.extend(room.was_short.then(rows::left_out));
    Ok(document)
}

/// `visit` is given each sheet's entry in the workbook, and its part's path. Returns the workbook's title.
fn each_sheet(
    bytes: &[u8],
    mut visit: impl for<'a> FnMut(&mut Package, &Book, Node<'a, 'a>, &str) -> Result<(), &'static str>,
) -> Result<String, &'static str> {
    let mut package = Package::open(bytes)?;
    let path = package.main()?;
    let (workbook, links) = (package.read(&path)?, package.links(&path)?);
    let (styles, strings) =
        (package.linked(&links, "styles")?, package.linked(&links, "sharedStrings")?);
    let (styles, strings) =
        (xml::parse_optional(styles.as_deref())?, xml::parse_optional(strings.as_deref())?);
    let workbook = xml::parse(&workbook)?;
    let workbook = workbook.root_element();
    let is_set =
        |element, attribute| workbook.child(element).is_some_and(|found| found.is(attribute));
    let book = Book {
        styles: Styles::new(styles.root_element(), is_set("workbookPr", "date1904")),
        strings: strings.root_element().all("si").collect(),
        recalculates: is_set("calcPr", "fullCalcOnLoad"),
    };
    for entry in workbook.child("sheets").ok_or(DAMAGED)?.all("sheet") {
        // A module of macros is listed with no part.
        let Some(path) = entry.get("id").and_then(|id| links.path(id)) else { continue };
        visit(&mut package, &book, entry, path)?;
    }
    Ok(package.title())
}

fn is_hidden_sheet<'a>(entry: Node<'a, 'a>) -> bool {
    matches!(entry.get("state"), Some("hidden" | "veryHidden"))
}

fn write_sheet<'a>(
    package: &mut Package,
    book: &Book,
    (entry, path): (Node<'a, 'a>, &str),
    room: &mut Room,
    writer: &mut Writer,
    hidden: &mut String,
) -> Result<(), &'static str> {
    let (mut source, links) = (package.read(path)?, package.links(path)?);

    let is_hidden = is_hidden_sheet(entry);
    if let Some(excess) = excess_rows(&source, MAX_ROWS_BYTES) {
        source.replace_range(excess, "");
        source.shrink_to_fit();
        room.was_short |= !is_hidden;
    }
    let tree = xml::parse(&source)?;
    let mut sheet = Sheet::new(tree.root_element(), is_hidden);
    for path in links.of_kind("table") {
        let table = package.read_optional(Some(path))?;
        sheet.add_table(xml::parse_optional(table.as_deref())?.root_element());
    }
    let rows = sheet.rows(book, room, hidden);
    if is_hidden {
        return Ok(());
    }
    let length = writer.text.len();
    writer.widen(Gap::Row);
    writer.write(&value::unescape(entry.get("name").unwrap_or_default()), Spacing::Collapsed, &[]);
    writer.heading(1, length);
    rows::write(writer, rows);
    let drawing =
        tree.root_element().child("drawing").and_then(|drawing| links.path(drawing.get("id")?));
    let drawing = package.read_optional(drawing)?;
    shapes::write(xml::parse_optional(drawing.as_deref())?.root_element(), writer);
    Ok(())
}

/// The rows that end past `limit`. What follows them says which cells are merged, and so must stay.
fn excess_rows(source: &str, limit: usize) -> Option<Range<usize>> {
    let end = source[..source.rfind("sheetData>")?].rfind("</").filter(|end| *end > limit)?;
    let prefix = source[end + 2..].split_once("sheetData>")?.0;
    let row_end = format!("</{prefix}row>");
    Some(source[..source.floor_char_boundary(limit)].rfind(&row_end)? + row_end.len()..end)
}
