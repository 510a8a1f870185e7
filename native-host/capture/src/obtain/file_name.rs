//! The name under which a browser would save a reply.

use percent_encoding::percent_decode_str;
use waybill_shared::net::WebUrl;

/// From a `Content-Disposition` header, or else the last segment of the URL's path.
pub(super) fn of(disposition: &str, url: &WebUrl) -> String {
    let mut is_quoted = false;
    let parameters: Vec<_> = disposition
        .split(|c| {
            is_quoted ^= c == '"';
            c == ';' && !is_quoted
        })
        .filter_map(|parameter| parameter.split_once('='))
        .collect();
    let stated = |wanted: &str| {
        let found = parameters.iter().find(|(name, _)| name.trim().eq_ignore_ascii_case(wanted));
        found.map(|(_, value)| value.trim().trim_matches('"')).filter(|value| !value.is_empty())
    };
    let extended = stated("filename*").and_then(|value| value.splitn(3, '\'').last());
    let last_segment = || url.as_str().split(['?', '#']).next()?.rsplit('/').next();
    let name = extended.or_else(|| stated("filename")).or_else(last_segment);
    percent_decode_str(name.unwrap_or_default()).decode_utf8_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_header_names_a_file_before_its_address_does() {
        let url = "https://a.example/files/port%20list.csv?as=b/c.pdf#top".parse().unwrap();
        for (disposition, name) in [
            ("", "port list.csv"),
            ("inline; filename=\"\"", "port list.csv"),
            ("attachment; FileName=a.xlsx; size=3", "a.xlsx"),
            ("attachment; filename=\"a; b.docx\"", "a; b.docx"),
            ("attachment; filename=x; filename*=UTF-8''h%C3%A4fen.tsv", "häfen.tsv"),
        ] {
            assert_eq!(of(disposition, &url), name);
        }
    }
}
