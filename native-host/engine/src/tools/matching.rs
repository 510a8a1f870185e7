//! The `find` of `waybill_read` and `waybill_capture`.

use waybill_shared::gate::Index;
use waybill_shared::refusal::{Code, Refusal};

const MAX_FIND: usize = 500;

#[derive(Clone, Copy)]
pub struct Words<'a>(pub &'a str);

impl<'a> Words<'a> {
    pub fn of(words: &'a str) -> Result<Self, Refusal> {
        if words.trim().is_empty() || words.len() > MAX_FIND {
            let message = format!("find takes 1 to {MAX_FIND} bytes");
            return Err(Refusal::new(Code::InvalidInput, message, "Give a few words of the page."));
        }
        Ok(Self(words))
    }
}

/// The passages that have some words, one a line.
pub struct Matching {
    pub text: String,
    pub count: usize,
    /// What to try, if there is none.
    pub hint: Option<String>,
}

impl Matching {
    pub fn of(index: &Index, Words(words): Words) -> Self {
        let passages = index.passages_with(words);
        let hint = passages.is_empty().then(|| match &index.missing_words(words)[..] {
            [] => "The text has each of these words, but no passage has all. Try fewer of them with waybill_read.".to_owned(),
            missing => format!(
                "Not in the text: {}. Try other words or just their beginnings with waybill_read, or read it without find.",
                missing.join(", ")
            ),
        });
        Self { text: passages.join("\n"), count: passages.len(), hint }
    }
}
