//! `ocr-lines/1`.

use serde::{Deserialize, Serialize};

use crate::frozen::unicode::one_line;

/// `ocr.json`.
#[derive(Default, Serialize, Deserialize)]
pub struct Reading {
    pub engine: String,
    pub language: String,
    /// The mean of the words', from 0 to 100.
    pub confidence: u8,
    pub words: Vec<Word>,
}

#[derive(Serialize, Deserialize)]
pub struct Word {
    pub text: String,
    pub line: u64,
    pub confidence: u8,
    /// Left, top, width and height, in pixels.
    pub r#box: [u32; 4],
}

/// The text of `ocr.json`: a line for each of its lines, and a blank one where a number is skipped.
pub(super) fn lines(json: &str) -> String {
    let Reading { words, .. } = serde_json::from_str(json).unwrap_or_default();
    let mut out = String::new();
    for (at, word) in words.iter().enumerate() {
        let step = at.checked_sub(1).map(|before| word.line.abs_diff(words[before].line));
        out.push_str(step.map_or("", |step| [" ", "\n", "\n\n"][step.min(2) as usize]));
        out.push_str(&one_line(&word.text));
    }
    out
}
