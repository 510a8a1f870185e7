//! Keeps every result under 16 KB, by handing out long text a page at a time.

use base64::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use waybill_shared::id::{CaptureId, RunId};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::steering;

/// Bytes of JSON in a result.
const MAX_RESULT: usize = 16_000;
const MAX_FLAGGED: usize = 5;

/// What is being read.
#[derive(Clone, Serialize, Deserialize)]
pub enum Subject {
    Text(CaptureId),
    Passages(CaptureId, String),
    Artifact(CaptureId, String),
    Run(RunId),
}

/// A place in a subject's text. It grants nothing: each use is checked like a first read.
#[derive(Serialize, Deserialize)]
pub struct Cursor(pub Subject, pub usize);

impl Cursor {
    pub fn parse(text: &str) -> Result<Self, Refusal> {
        let json = BASE64_URL_SAFE_NO_PAD.decode(text).ok();
        json.and_then(|json| serde_json::from_slice(&json).ok()).ok_or_else(bad_cursor)
    }

    fn encode(&self) -> String {
        BASE64_URL_SAFE_NO_PAD.encode(serde_json::to_vec(self).unwrap_or_default())
    }
}

/// Adds to `result` as much of `text` as fits, from the cursor on, and `next` if some is left.
pub fn fill(
    mut result: Value,
    text: &str,
    Cursor(subject, offset): Cursor,
) -> Result<Value, Refusal> {
    let rest = text.get(offset..).ok_or_else(bad_cursor)?;
    result["untrusted"]["text"] = "".into();
    let longest_next = Cursor(subject.clone(), text.len()).encode().len() + r#","next":"""#.len();
    let room = |result: &Value| MAX_RESULT.saturating_sub(result.to_string().len() + longest_next);
    let longest = fit(rest, room(&result));
    flag(&mut result, longest);
    let page = fit(rest, room(&result));
    result["untrusted"]["text"] = page.into();
    if page.len() < rest.len() {
        result["next"] = Cursor(subject, offset + page.len()).encode().into();
    }
    Ok(result)
}

/// Lists the passages of `text` that read like instructions, and warns of them.
pub fn flag(result: &mut Value, text: &str) {
    let passages = steering::passages(text);
    if passages.is_empty() {
        return;
    }
    result["untrusted"]["flagged"] =
        passages.iter().take(MAX_FLAGGED).map(|passage| abridge(passage, 200)).collect();
    let mut warnings = result["warnings"].as_array().cloned().unwrap_or_default();
    warnings.extend(Some(json!(steering::warning())).filter(|warning| !warnings.contains(warning)));
    result["warnings"] = warnings.into();
}

/// The start of `text` that takes at most `room` bytes in JSON, ending after a line or word if it can.
pub fn fit(text: &str, room: usize) -> &str {
    let mut used = 0;
    let over = text.char_indices().find(|&(_, c)| {
        used += match c {
            '"' | '\\' | '\n' | '\t' => 2,
            '\0'..='\u{1f}' => 6,
            _ => c.len_utf8(),
        };
        used > room
    });
    let Some((end, _)) = over else { return text };
    let late = |at: &usize| *at > end / 2;
    let pause =
        text[..end].rfind('\n').filter(late).or_else(|| text[..end].rfind(' ').filter(late));
    &text[..pause.map_or(end, |at| at + 1)]
}

/// `text`, or its start with an ellipsis.
pub fn abridge(text: &str, room: usize) -> String {
    match fit(text, room) {
        start if start.len() < text.len() => format!("{start}…"),
        whole => whole.to_owned(),
    }
}

pub fn bad_cursor() -> Refusal {
    Refusal::new(
        Code::InvalidInput,
        "the cursor is not one that Waybill gave",
        "Pass back a result's `next` unchanged.",
    )
}
