//! Whether a browser could read a page's bytes as other letters.

use encoding_rs::Encoding;

use super::dom::Dom;

/// Whether `source` is anything but what the page's declared encoding makes of its bytes.
pub fn is_guessed(content_type: &str, bytes: &[u8], dom: &Dom, source: &str) -> bool {
    let in_meta = || {
        dom.handles().filter(|element| element.is("meta")).find_map(|meta| {
            let is_header = meta.keyword("http-equiv") == "content-type";
            let named =
                meta.attr("charset").and_then(|label| Encoding::for_label(label.as_bytes()));
            Some(
                named
                    .or_else(|| parameter(meta.attr("content").filter(|_| is_header)?))?
                    .output_encoding(),
            )
        })
    };
    let by_mark = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    match by_mark.or_else(|| parameter(content_type)).or_else(in_meta) {
        Some(declared) => declared.decode(bytes).0 != source,
        None => !bytes.is_ascii(),
    }
}

fn parameter(content_type: &str) -> Option<&'static Encoding> {
    let content_type = content_type.to_ascii_lowercase();
    let label = content_type.split_once("charset")?.1.split(';').next()?;
    Encoding::for_label(label.trim_matches([' ', '=', '"', '\'']).as_bytes())
}
