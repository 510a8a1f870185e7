//! Lists of URLs as people keep them. Whatever is left out, or taken on a guess, is named.

mod cell;
mod delimited;
mod structured;
mod table;
#[cfg(test)]
mod tests;

use std::io::Read;

use encoding_rs::{Encoding, UTF_8};
use waybill_capture::obtain::document;
use waybill_shared::net::WebUrl;

pub use self::cell::typed_url;
use self::table::Table;

pub const MAX_BYTES: u64 = 64 << 20;

#[derive(Default)]
pub struct Options<'a> {
    /// Settles whether a comma after a URL ends it.
    pub is_csv: bool,
    /// A heading, or a number from 1.
    pub column: Option<&'a str>,
    /// For a text without a byte order mark. UTF-8, unless given.
    pub encoding: Option<&'static Encoding>,
}

#[derive(Default)]
pub struct List {
    /// In order, each once.
    pub entries: Vec<Entry>,
    pub repeated: usize,
    pub skipped: usize,
    /// Each like "line 5 skipped: …". A title or a header above the first URL gets none.
    pub remarks: Vec<String>,
}

pub struct Entry {
    pub url: WebUrl,
    /// The other cells of its row, each with its heading.
    pub columns: Vec<(String, String)>,
}

pub fn read(bytes: &[u8], options: &Options) -> Result<List, String> {
    let tables = match bytes {
        _ if bytes.len() as u64 > MAX_BYTES => {
            return Err("it is larger than 64 MiB; split it".to_owned());
        }
        [0x1f, 0x8b, ..] => {
            let mut plain = Vec::new();
            flate2::read::MultiGzDecoder::new(bytes)
                .take(MAX_BYTES + 1)
                .read_to_end(&mut plain)
                .map_err(|error| error.to_string())?;
            return if plain.starts_with(&bytes[..2]) {
                Err("it is compressed twice".to_owned())
            } else {
                read(&plain, options)
            };
        }
        [b'P', b'K', 3, 4, ..] => {
            let sheets = document::sheets(bytes)
                .map_err(|refusal| format!("{}; save it as XLSX or CSV", refusal.message))?;
            sheets
                .into_iter()
                .map(|(name, rows)| Table { unit: format!("sheet {name:?} row"), rows })
                .collect()
        }
        _ => {
            let text = options
                .encoding
                .unwrap_or(UTF_8)
                .decode(bytes)
                .0
                .replace("\r\n", "\n")
                .replace('\r', "\n");
            if text.trim_end_matches('\0').contains('\0') {
                return Err(
                    "it is not text; save it as CSV, or if it is UTF-16, give --encoding utf-16le"
                        .to_owned(),
                );
            }
            vec![structured::table(&text)?.unwrap_or_else(|| {
                delimited::table(&text, options.is_csv || options.column.is_some())
            })]
        }
    };
    table::gather(tables, options.column)
}
