//! Takes what looks like a credential out of a line of free text.

use waybill_shared::card::without_card_numbers;
use waybill_shared::net::{is_credential_name, redact};

const REDACTED: &str = "REDACTED";

pub(super) fn scrub(line: &str) -> String {
    let without_urls: Vec<_> = line.split(' ').map(redact).collect();
    let line = without_card_numbers(without_urls.join(" "));
    let (mut out, mut rest, mut previous) = (String::new(), line.as_str(), "");
    while let Some(start) = rest.find(|c| !is_separator(c)) {
        let (between, after) = rest.split_at(start);
        let mut end = after.find(is_separator).unwrap_or(after.len());
        let word = &after[..end];
        let is_named = names_one(previous)
            && between.len() <= 6
            && !is_scheme(word)
            && (between.contains([':', '=']) || looks_random(word));
        let is_token = word.starts_with("eyJ") && word.matches('.').count() >= 2;
        let is_secret = is_named || is_token || (is_scheme(previous) && looks_random(word));
        // A value in quotes may hold spaces.
        if let Some(quote) = between.chars().next_back().filter(|c| is_named && "\"'".contains(*c))
        {
            end = after.find(quote).unwrap_or(end);
        }
        out.extend([between, if is_secret { REDACTED } else { word }]);
        (previous, rest) = (if is_secret { "" } else { word }, &after[end..]);
    }
    out + rest
}

fn is_separator(c: char) -> bool {
    " \"'`,;&?=:(){}[]<>\\".contains(c)
}

fn names_one(word: &str) -> bool {
    !word.contains('/') && (is_credential_name(word) || word.to_lowercase().ends_with("cookie"))
}

fn is_scheme(word: &str) -> bool {
    ["bearer", "basic"].iter().any(|scheme| word.eq_ignore_ascii_case(scheme))
}

/// Unlike a word of a sentence.
fn looks_random(word: &str) -> bool {
    word.len() >= 6 && word.chars().skip(1).any(|c| !c.is_lowercase() && c != '.')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_go_and_sentences_stay() {
        for (line, scrubbed) in [
            ("GET /a?q=1&token=s3 failed", "GET /a?q=1&token=REDACTED failed"),
            (r#"{"password":"two words","n":1}"#, r#"{"password":"REDACTED","n":1}"#),
            ("Authorization: Bearer abc123def", "Authorization: Bearer REDACTED"),
            ("apiKey sk-live-4242", "apiKey REDACTED"),
            ("got eyJhbGc.eyJzdWI.c2ln", "got REDACTED"),
            ("paid 4111 1111 1111 1111", "paid (card number)"),
            ("The session expired. Basic checks: 3 é", "The session expired. Basic checks: 3 é"),
        ] {
            assert_eq!(scrub(line), scrubbed);
        }
    }
}
