//! Keeps the person's secrets out of what is read from a page, however the page spells them.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::form_urlencoded::byte_serialize;

/// What is read in a secret's place.
const STAND_IN: &str = "(secret)";
/// In bytes. A shorter secret, such as a PIN, is a part of many other words and numbers.
const DISTINCT: usize = 8;

/// The spellings of some secrets, in lower case.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Veil(Vec<String>);

impl Veil {
    pub fn over<'a>(secrets: impl IntoIterator<Item = &'a str>) -> Self {
        let spellings = |secret: &str| {
            let (form, json) = (
                String::from_iter(byte_serialize(secret.as_bytes())),
                Value::from(secret).to_string(),
            );
            // As `encodeURIComponent` has it.
            let kept = [
                ("+", "%20"),
                ("%21", "!"),
                ("%27", "'"),
                ("%28", "("),
                ("%29", ")"),
                ("%7E", "~"),
            ];
            let component =
                kept.iter().fold(form.clone(), |text, (from, to)| text.replace(from, to));
            let escaped = json[1..json.len() - 1].to_owned();
            [
                secret.to_owned(),
                secret.to_uppercase(),
                form.replace('+', "%20"),
                form,
                component,
                escaped,
            ]
        };
        let all = secrets.into_iter().filter(|secret| !secret.is_empty()).flat_map(spellings);
        let mut all: Vec<_> = all.map(|spelling| spelling.to_ascii_lowercase()).collect();
        all.sort();
        all.dedup();
        Self(all)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn finds(&self, text: &str) -> bool {
        !self.places(text).is_empty()
    }

    /// Says whether there was a secret.
    pub fn cover(&self, text: &mut String) -> bool {
        let places = self.places(text);
        places.iter().rev().for_each(|place| text.replace_range(place.clone(), STAND_IN));
        !places.is_empty()
    }

    /// Covers a secret that runs on from one piece into the next too. Says which pieces had a part of one.
    pub fn cover_pieces(&self, pieces: &mut [&mut String]) -> Vec<bool> {
        let mut had: Vec<_> = pieces.iter_mut().map(|piece| self.cover(piece)).collect();
        // Markup that gives each character a box of its own has white space between the boxes.
        let (mut whole, mut spans) = (String::new(), Vec::new());
        for piece in pieces.iter() {
            let start = whole.len();
            whole.push_str(if piece.trim().is_empty() { "" } else { piece });
            spans.push(start..whole.len());
        }
        let is_edge = |at: usize| {
            at == whole.len() || spans.binary_search_by_key(&at, |span| span.start).is_ok()
        };
        for place in self.places_where(&whole, is_edge).into_iter().rev() {
            let first = spans.partition_point(|span| span.end <= place.start);
            for (at, span) in
                spans.iter().enumerate().skip(first).take_while(|(_, span)| span.start < place.end)
            {
                let own =
                    place.start.max(span.start) - span.start..place.end.min(span.end) - span.start;
                pieces[at].replace_range(own, if at == first { STAND_IN } else { "" });
                had[at] |= !span.is_empty();
            }
        }
        had
    }

    /// Covers every string of a JSON text.
    pub fn cover_json(&self, json: String) -> String {
        fn cover(veil: &Veil, value: &mut Value) {
            match value {
                Value::String(text) => _ = veil.cover(text),
                Value::Array(items) => items.iter_mut().for_each(|item| cover(veil, item)),
                Value::Object(members) => {
                    members.values_mut().for_each(|member| cover(veil, member))
                }
                Value::Null | Value::Bool(_) | Value::Number(_) => {}
            }
        }
        let parsed = (!self.is_empty()).then(|| serde_json::from_str(&json).ok()).flatten();
        let mut json = parsed.map_or(json, |mut value| {
            cover(self, &mut value);
            value.to_string()
        });
        self.cover(&mut json);
        json
    }

    fn places(&self, text: &str) -> Vec<Range<usize>> {
        self.places_where(text, |_| false)
    }

    /// In order, and apart. A short secret counts only between edges of words, or those of `is_edge`.
    fn places_where(&self, text: &str, is_edge: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
        if self.is_empty() {
            return Vec::new();
        }
        let lower = text.to_ascii_lowercase();
        let stands_alone = |place: &Range<usize>| {
            (is_edge(place.start) || !text[..place.start].ends_with(char::is_alphanumeric))
                && (is_edge(place.end) || !text[place.end..].starts_with(char::is_alphanumeric))
        };
        let found = self.0.iter().flat_map(|secret| lower.match_indices(secret.as_str()));
        let found = found.map(|(at, secret)| at..at + secret.len());
        let mut places: Vec<_> =
            found.filter(|place| place.len() >= DISTINCT || stands_alone(place)).collect();
        places.sort_by_key(|place| place.start);
        places.dedup_by(|next, last| {
            let overlaps = next.start < last.end;
            last.end = if overlaps { last.end.max(next.end) } else { last.end };
            overlaps
        });
        places
    }
}

impl fmt::Debug for Veil {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Veil")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn covered(secret: &str, pieces: &[&str]) -> Vec<String> {
        let mut pieces: Vec<_> = pieces.iter().map(|piece| piece.to_string()).collect();
        Veil::over([secret]).cover_pieces(&mut pieces.iter_mut().collect::<Vec<_>>());
        pieces
    }

    #[test]
    fn a_secret_is_covered_in_each_spelling() {
        for shown in [
            "Tide & \"móon\"!",
            "TIDE & \"MÓON\"!",
            "Tide+%26+%22m%C3%B3on%22%21",
            "Tide%20%26%20%22m%c3%b3on%22!",
        ] {
            assert_eq!(covered("Tide & \"móon\"!", &[&format!("x{shown}y")]), ["x(secret)y"]);
        }
        let json = Value::from(vec![r#"{"pw":"a\"b-c-d-e"}"#]).to_string();
        assert_eq!(Veil::over(["a\"b-c-d-e"]).cover_json(json), r#"["{\"pw\":\"(secret)\"}"]"#);
    }

    #[test]
    fn one_that_is_spread_over_pieces_is_covered() {
        assert_eq!(
            covered("hunter22", &["It is hun", "ter", "22. And hunt", "er22"]),
            ["It is (secret)", "", ". And (secret)", ""]
        );
        assert_eq!(
            covered("4711", &["Code", "4", " ", "7", "1", "1", "Next"]).concat(),
            "Code(secret) Next"
        );
    }

    #[test]
    fn a_short_one_is_not_found_inside_other_words() {
        assert_eq!(covered("4711", &["Order 147112, PIN 4711."]), ["Order 147112, PIN (secret)."]);
    }
}
