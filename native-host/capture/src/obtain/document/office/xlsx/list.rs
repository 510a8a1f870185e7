//! A workbook as a list of links: its cells by row, with each link's target in place of its label.

use std::collections::HashMap;

use super::area::place;
use super::value::{Setting, Value};
use super::{each_sheet, is_hidden_sheet};
use crate::obtain::document::office::xml::{self, Element};
use crate::obtain::document::rows::Run;

/// Each sheet's name, and each of its rows with its number.
pub type Sheets = Vec<(String, Vec<(usize, Vec<String>)>)>;

pub fn read(bytes: &[u8]) -> Result<Sheets, &'static str> {
    let mut sheets = Sheets::new();
    each_sheet(bytes, |package, book, entry, path| {
        let (source, links) = (package.read(path)?, package.links(path)?);
        let tree = xml::parse(&source)?;
        let within = |outer, inner| {
            tree.root_element().child(outer).into_iter().flat_map(move |all| all.all(inner))
        };
        let target = |link: roxmltree::Node<'_, '_>| {
            let fragment = link.get("location").map(|name| format!("#{name}")).unwrap_or_default();
            Some((
                place(link.get("ref")?.split(':').next()?)?,
                format!("{}{fragment}", links.target(link.get("id")?)?),
            ))
        };
        let (targets, mut rows): (HashMap<_, _>, Vec<(usize, _)>) =
            (within("hyperlinks", "hyperlink").filter_map(target).collect(), Vec::new());
        for row in within("sheetData", "row") {
            let (number, mut cells) = (
                row.number("r").unwrap_or(rows.last().map_or(1, |(last, _)| last + 1)),
                Vec::new(),
            );
            let mut column = 0;
            for cell in row.all("c") {
                let own = cell.get("r").and_then(place);
                column = own.map_or(column, |(_, own)| own as usize);
                cells.resize(cells.len().max(column + 1), String::new());
                let formula = cell.child("f").and_then(|formula| {
                    formula.text()?.split_once("HYPERLINK(\"")?.1.split_once('"')
                });
                let written = formula
                    .filter(|(_, rest)| rest.trim_start().starts_with([',', ')']))
                    .map(|(url, _)| url.to_owned());
                let shown =
                    || match book.value(cell, &Setting { hides_zero: false, is_in_table: true }) {
                        Some(Value::Shown(runs)) => Run::joined(&runs).trim().to_owned(),
                        Some(Value::Hidden(_)) | None => String::new(),
                    };
                let target = own.and_then(|own| targets.get(&own).cloned());
                cells[column] = target.or(written).unwrap_or_else(shown);
                column += 1;
            }
            rows.push((number, cells));
        }
        if !is_hidden_sheet(entry) {
            sheets.push((entry.get("name").unwrap_or_default().to_owned(), rows));
        }
        Ok(())
    })?;
    Ok(sheets)
}
