//! What a person has selected, who does not aim at the edges of words.

use super::index::Index;
use super::search::{anywhere, span};
use super::token::is_inside_token;
use super::words::distance;

/// In characters, on each side.
const MAX_WIDENING: usize = 60;

impl Index {
    /// The quote to make of `selected`, and its offset. It was selected at the offset `at`, or else
    /// where the capture noted it.
    pub fn as_whole_words(&self, selected: &str, at: Option<usize>) -> (String, Option<usize>) {
        let (text, at) = (self.text(), at.or(self.outline().selected));
        let places =
            anywhere(self, selected).into_iter().map(|(parts, is_cut)| (span(&parts), is_cut));
        match places
            .min_by_key(|(place, is_cut)| (at.map(|at| distance(place, &(at..at + 1))), *is_cut))
        {
            Some((place, true)) => {
                let before = text[..place.start].char_indices().rev().map(|(at, _)| at);
                let after =
                    text[place.end..].char_indices().map(|(at, c)| place.end + at + c.len_utf8());
                let edge = |own: usize, others: &mut dyn Iterator<Item = usize>| {
                    [own]
                        .into_iter()
                        .chain(others.take(MAX_WIDENING))
                        .find(|at| !is_inside_token(text, *at))
                        .unwrap_or(own)
                };
                let (start, end) =
                    (edge(place.start, &mut { before }), edge(place.end, &mut { after }));
                (text[start..end].to_owned(), at.and(Some(start)))
            }
            _ => (selected.trim().to_owned(), at),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::PageText;

    #[test]
    fn a_selection_widens_to_the_words_and_numbers_that_it_cuts() {
        let text = "The ferry and the ferryman lost -1,204.50 euros.";
        let index = Index::new(PageText { text: text.to_owned(), ..PageText::default() });
        for (selected, at, expected) in [
            ("he ferry a", Some(1), "The ferry and"),
            ("ferry", Some(4), "ferry"),
            ("ferry", Some(18), "ferryman"),
            ("ferry", None, "ferry"),
            ("204.5", Some(35), "-1,204.50"),
            ("no such words", None, "no such words"),
        ] {
            assert_eq!(index.as_whole_words(selected, at).0, expected);
        }
    }
}
