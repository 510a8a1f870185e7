//! Where an edit goes in a field's text, and what the field should hold after it.

use std::ops::Range;

use super::{Filling, Place};
use crate::refusal::{Code, Refusal};

pub struct Edit {
    /// What is typed over, in UTF-16 units, as a page counts.
    pub span: [usize; 2],
    pub result: String,
}

impl Edit {
    pub fn of(held: &str, Filling { text, place, .. }: &Filling) -> Result<Self, Refusal> {
        let Range { start, end } = match place {
            Place::Whole => 0..held.len(),
            Place::End => held.len()..held.len(),
            Place::Over(words) => only_place(held, words)?,
        };
        Ok(Self {
            span: [start, end].map(|at| held[..at].encode_utf16().count()),
            result: [&held[..start], text, &held[end..]].concat(),
        })
    }
}

fn only_place(held: &str, words: &str) -> Result<Range<usize>, Refusal> {
    let exact: Vec<_> = held.match_indices(words).map(|(at, _)| at..at + words.len()).collect();
    let places = if exact.is_empty() { loosely(held, words) } else { exact };
    let (message, hint) = match &places[..] {
        [place] => return Ok(place.clone()),
        [] => (
            "the field does not have the words of `replacing`".to_owned(),
            "Copy them from `value`.",
        ),
        many => (
            format!("the field has the words of `replacing` {} times", many.len()),
            "Give more of the words around them.",
        ),
    };
    Err(Refusal::new(Code::ValueRejected, message, format!("Nothing was changed. {hint}"))
        .with_untrusted("value", held))
}

/// The places that have the words with any white space between them.
fn loosely(held: &str, words: &str) -> Vec<Range<usize>> {
    let mut words = words.split_whitespace();
    let Some(first) = words.next() else { return Vec::new() };
    let rest_after = |start: usize| {
        words.clone().try_fold(&held[start + first.len()..], |rest, word| {
            rest.strip_prefix(char::is_whitespace)?.trim_start().strip_prefix(word)
        })
    };
    held.match_indices(first)
        .filter_map(|(start, _)| Some(start..held.len() - rest_after(start)?.len()))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edit(held: &str, place: Place) -> Result<([usize; 2], String), String> {
        let edit = Edit::of(held, &Filling { place, ..Filling::whole("X") });
        edit.map(|edit| (edit.span, edit.result)).map_err(|refusal| refusal.message)
    }

    #[test]
    fn only_the_one_place_with_the_words_is_replaced() {
        let over =
            |words: &str| edit("👍 the\u{a0}old\npier, the quay", Place::Over(words.to_owned()));
        assert_eq!(over("the old pier"), Ok(([3, 15], "👍 X, the quay".to_owned())));
        assert!(over("the").unwrap_err().contains("2 times"));
        assert!(over("Quay").unwrap_err().contains("does not have"));
        assert_eq!(edit("👍", Place::End), Ok(([2, 2], "👍X".to_owned())));
    }
}
