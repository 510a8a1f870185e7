//! What stands between the end of one line and the start of the next.

use std::collections::HashSet;

use waybill_shared::gate::is_word;

use super::lines::{HYPHENS, Line};

/// These mostly keep their hyphen.
const PREFIXES: [&str; 7] = ["non", "self", "well", "half", "cross", "anti", "so"];
/// As in "pre- and post-war".
const CONJUNCTIONS: [&str; 4] = ["and", "or", "und", "oder"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Seam {
    Space,
    Nothing,
    /// A broken word, and whether it has the hyphen when it is not broken.
    Hyphen(bool),
}

/// The words of a document in small letters, which show how it spells a broken one.
pub struct Vocabulary(HashSet<String>);

impl Vocabulary {
    pub fn new<'a>(lines: impl Iterator<Item = &'a Line>) -> Self {
        let words = lines.flat_map(|line| line.text.split(|c| !is_in_word(c)));
        Self(words.map(|word| word.replace(HYPHENS, "-").to_lowercase()).collect())
    }

    pub fn seam(&self, before: &str, after: &str) -> Seam {
        let Some(stem) = before.strip_suffix(HYPHENS) else {
            let is_dash = before.strip_suffix(['–', '—']).is_some_and(|it| !it.ends_with(' '));
            let is_unspaced = before.ends_with(is_unspaced) && after.starts_with(is_unspaced);
            return if is_dash || is_unspaced { Seam::Nothing } else { Seam::Space };
        };
        // Between digits a hyphen is never a mere break: 10-20 is not 1020.
        if !stem.ends_with(char::is_alphabetic) || !after.starts_with(char::is_alphabetic) {
            return if stem.ends_with(' ') || stem.is_empty() {
                Seam::Space
            } else {
                Seam::Nothing
            };
        }
        let head = stem.rsplit(|c| !is_in_word(c)).next().unwrap_or_default().to_lowercase();
        let tail = after.split(|c| !is_in_word(c)).next().unwrap_or_default().to_lowercase();
        if self.0.contains(&format!("{head}{tail}")) {
            Seam::Hyphen(false)
        } else if CONJUNCTIONS.contains(&tail.as_str()) {
            Seam::Hyphen(self.0.contains(&head) || tail != "or")
        } else {
            let is_name =
                stem.ends_with(char::is_lowercase) && after.starts_with(char::is_uppercase);
            let is_compound = self.0.contains(&format!("{head}-{tail}"));
            Seam::Hyphen(is_name || is_compound || PREFIXES.contains(&head.as_str()))
        }
    }
}

fn is_in_word(c: char) -> bool {
    is_word(c) || HYPHENS.contains(&c)
}

fn is_unspaced(c: char) -> bool {
    (c.is_alphabetic() && !is_word(c)) || "、。，．「」（）".contains(c)
}
