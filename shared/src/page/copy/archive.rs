//! Reads the browser's MHTML of a page, which has the pictures and sheets that it holds in memory.

use base64::prelude::*;
use quoted_printable::{ParseMode, decode};

/// The address and the content of each picture and style sheet.
pub(super) fn parts(archive: &str) -> impl Iterator<Item = (&str, Vec<u8>)> {
    let stated = archive.split_once("boundary=\"").and_then(|(_, rest)| rest.split_once('"'));
    stated.into_iter().flat_map(|(boundary, rest)| rest.split(boundary)).filter_map(|part| {
        let (head, body) = part.strip_suffix("\r\n--")?.split_once("\r\n\r\n")?;
        let header = |name: &str| head.lines().find_map(|line| line.strip_prefix(name));
        let content = match header("Content-Transfer-Encoding: ")? {
            _ if header("Content-Type: ")?.contains("html") => return None,
            "base64" => BASE64_STANDARD.decode(body.split("\r\n").collect::<String>()).ok()?,
            _ => decode(body, ParseMode::Robust).ok()?,
        };
        Some((header("Content-Location: ")?, content))
    })
}
