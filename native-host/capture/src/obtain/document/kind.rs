//! Tells what a reply is: by its bytes, then by its type, then by its name. Servers often send a
//! document under a type that says nothing or is wrong.

use std::io::Cursor;

use zip::ZipArchive;

use super::reader::{CSV, DOCX, HTML, PDF, XLSX};
use crate::media_type::{self, essence, is_text};

/// The container of Office's old formats, and of its encrypted files.
const COMPOUND: &[u8] = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";
const OLD_WORD: Kind = Kind::Binary { of: "Word (.doc)", instead: "DOCX or PDF" };
const OLD_EXCEL: Kind = Kind::Binary { of: "Excel (.xls, .xlsb)", instead: "XLSX or CSV" };

#[derive(Debug, PartialEq)]
pub(super) enum Kind {
    /// In the reader's process, as this format.
    Parsed(&'static str),
    Text,
    Binary {
        of: &'static str,
        instead: &'static str,
    },
    Locked,
    Other,
}

/// With the media type to store it under.
pub(super) fn of(content_type: &str, name: &str, body: &[u8]) -> (Kind, String) {
    let stated = essence(content_type).unwrap_or_else(|_| unstated(body).to_owned());
    let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending).to_ascii_lowercase();
    let kind = by_bytes(body).unwrap_or_else(|| by_label(&stated, &ending, body));
    let media_type = match kind {
        Kind::Parsed(PDF) => "application/pdf",
        Kind::Parsed(DOCX) => media_type::DOCX,
        Kind::Parsed(XLSX) => media_type::XLSX,
        Kind::Parsed(CSV) if stated != "text/tab-separated-values" => "text/csv",
        Kind::Parsed(HTML) if stated != "application/xhtml+xml" => "text/html",
        Kind::Binary { .. } | Kind::Other if is_text(&stated) => "application/octet-stream",
        _ => &stated,
    };
    (kind, media_type.to_owned())
}

fn by_bytes(body: &[u8]) -> Option<Kind> {
    if body.trim_ascii_start().starts_with(b"%PDF-") {
        Some(Kind::Parsed(PDF))
    } else if body.starts_with(COMPOUND) {
        let streams = [
            ("EncryptedPackage", Kind::Locked),
            ("WordDocument", OLD_WORD),
            ("Workbook", OLD_EXCEL),
            ("Book", OLD_EXCEL),
        ];
        let found = streams.into_iter().find(|(name, _)| has_stream(body, name));
        Some(found.map_or(Kind::Other, |(_, kind)| kind))
    } else if body.starts_with(b"PK\x03\x04") {
        let zip = ZipArchive::new(Cursor::new(body)).ok()?;
        zip.file_names().flatten().find_map(|name| {
            match name.to_ascii_lowercase().replace('\\', "/").as_str() {
                "xl/workbook.bin" => Some(OLD_EXCEL),
                name if name.starts_with("xl/workbook") => Some(Kind::Parsed(XLSX)),
                name if name.starts_with("word/document") => Some(Kind::Parsed(DOCX)),
                _ => None,
            }
        })
    } else {
        None
    }
}

/// A compound file lists its streams in entries of 128 bytes, each beginning with a name.
fn has_stream(body: &[u8], name: &str) -> bool {
    let name: Vec<_> = name.encode_utf16().chain([0]).flat_map(u16::to_le_bytes).collect();
    body.chunks(128).any(|entry| entry.starts_with(&name))
}

fn by_label(stated: &str, ending: &str, body: &[u8]) -> Kind {
    let is_vague = ["octet-stream", "download", "zip", "zip-compressed", "binary", "unknown"]
        .iter()
        .any(|vague| stated.ends_with(vague));
    let is_excel = stated.ends_with("excel") || (is_vague && ending == "xls");
    let is_named_table = ["csv", "tsv", "tab"].contains(&ending);
    let is_table = ["csv", "-separated-values", "/tsv"].iter().any(|end| stated.ends_with(end))
        || (is_named_table && (is_vague || stated == "text/plain"));
    let is_docx = stated == media_type::DOCX || (is_vague && ending == "docx");
    let is_xlsx = stated == media_type::XLSX || (is_vague && ending == "xlsx");
    let start = body.strip_prefix(b"\xef\xbb\xbf").unwrap_or(body).trim_ascii_start();
    let begins = |tag: &&str| {
        start.get(..tag.len()).is_some_and(|own| own.eq_ignore_ascii_case(tag.as_bytes()))
    };
    let is_page = ["<!doctype html", "<html", "<table"].iter().any(begins);
    match stated {
        "application/pdf" => Kind::Parsed(PDF),
        // A script that exports a table often leaves its server's default type.
        "text/html" if is_named_table && !start.contains(&b'<') => Kind::Parsed(CSV),
        "text/html" | "application/xhtml+xml" => Kind::Parsed(HTML),
        // A login page in a file's place, or a table that Excel is meant to open.
        _ if is_page && (is_table || is_excel || is_docx || is_xlsx) => Kind::Parsed(HTML),
        _ if is_docx => Kind::Parsed(DOCX),
        _ if is_xlsx => Kind::Parsed(XLSX),
        _ if start.starts_with(b"PK\x03\x04") => Kind::Other,
        _ if is_table || (is_excel && !start.starts_with(b"<")) => Kind::Parsed(CSV),
        _ if is_text(stated) || stated.ends_with("+xml") => Kind::Text,
        _ => Kind::Other,
    }
}

fn unstated(body: &[u8]) -> &'static str {
    if body.trim_ascii_start().starts_with(b"<") {
        "text/html"
    } else if std::str::from_utf8(body).is_ok() {
        "text/plain"
    } else {
        "application/octet-stream"
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    const WORDS: &[u8] = include_bytes!("../../../../../tests/cases/text/ports.docx");
    const SHEETS: &[u8] = include_bytes!("../../../../../tests/cases/text/ports.xlsx");
    const BYTES: &str = "application/octet-stream";

    #[test]
    fn bytes_count_before_the_type_and_the_type_before_the_name() {
        for (content_type, name, body, kind, stored) in [
            ("application/zip", "a.xlsx", WORDS, Kind::Parsed(DOCX), media_type::DOCX),
            ("text/csv", "", SHEETS, Kind::Parsed(XLSX), media_type::XLSX),
            (BYTES, "a.docx", &WORDS[..900], Kind::Parsed(DOCX), media_type::DOCX),
            ("application/zip", "a.csv", &WORDS[..900], Kind::Other, "application/zip"),
            ("text/csv", "a.docx", b"%PDF-1.4", Kind::Parsed(PDF), "application/pdf"),
            ("text/plain", "A.CSV", b"a,b", Kind::Parsed(CSV), "text/csv"),
            ("text/html", "a.csv", b"a,b", Kind::Parsed(CSV), "text/csv"),
            ("application/vnd.ms-excel", "", b"a,b", Kind::Parsed(CSV), "text/csv"),
            (BYTES, "a.tsv", b"a\tb", Kind::Parsed(CSV), "text/csv"),
            ("", "a.csv", b"\xe4,b", Kind::Parsed(CSV), "text/csv"),
            ("text/csv", "a.csv", b"\n<!DOCTYPE html>Log in", Kind::Parsed(HTML), "text/html"),
            (BYTES, "a.xls", b"<table><tr><td>1", Kind::Parsed(HTML), "text/html"),
            ("application/json", "a.csv", b"{}", Kind::Text, "application/json"),
            ("text/plain", "a.docx", b"Not found", Kind::Text, "text/plain"),
            ("text/plain", "a.txt", b"<html>, b", Kind::Text, "text/plain"),
            (BYTES, "a", b"a,b", Kind::Other, BYTES),
        ] {
            assert_eq!(
                of(content_type, name, body),
                (kind, stored.to_owned()),
                "{content_type} {name}"
            );
        }
    }

    #[test]
    fn an_old_or_locked_file_says_why_it_has_no_text_and_what_to_do() {
        let read = |stream: &str| {
            let mut body = COMPOUND.to_vec();
            body.resize(512, 0);
            body.extend(stream.encode_utf16().chain([0]).flat_map(u16::to_le_bytes));
            super::super::read(BYTES, "", body, Duration::ZERO)
        };
        for (stream, advice) in [("WordDocument", "DOCX or PDF"), ("Workbook", "XLSX or CSV")] {
            let (document, _) = read(stream).unwrap();
            assert!(document.page.is_none() && document.warnings[0].message.contains(advice));
        }
        assert!(read("EncryptedPackage").err().unwrap().message.contains("has a password"));
    }
}
