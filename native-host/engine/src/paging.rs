//! Keeps every result under 16 KB, by handing out long text a page at a time.

use base64::prelude::*;
use serde::{Deserialize, Serialize};
use waybill_shared::catalogue::capture::Excerpt;
use waybill_shared::catalogue::session::Heading;
use waybill_shared::id::{CaptureId, RunId};
use waybill_shared::record::Warning;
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
    /// The place is that of a statement.
    Answer(RunId),
    /// The place is that of a claim.
    Recheck(RunId),
}

/// A place in a subject's text. It grants nothing: each use is checked like a first read.
#[derive(Serialize, Deserialize)]
pub struct Cursor(pub Subject, pub usize);

impl Cursor {
    pub fn parse(text: &str) -> Result<Self, Refusal> {
        let json = BASE64_URL_SAFE_NO_PAD.decode(text).ok();
        json.and_then(|json| serde_json::from_slice(&json).ok()).ok_or_else(bad_cursor)
    }

    pub fn encode(&self) -> String {
        BASE64_URL_SAFE_NO_PAD.encode(serde_json::to_vec(self).unwrap_or_default())
    }
}

/// Puts into the result's excerpt as much of `text` as fits, from the cursor on, and `next` if some
/// is left.
pub fn fill<T: Serialize>(
    mut result: T,
    excerpt: fn(&mut T) -> &mut Excerpt,
    text: &str,
    Cursor(subject, offset): Cursor,
) -> Result<T, Refusal> {
    let rest = text.get(offset..).ok_or_else(bad_cursor)?;
    excerpt(&mut result).next = Some(Cursor(subject.clone(), text.len()).encode());
    let room = |result: &T| MAX_RESULT.saturating_sub(size(result));
    let mut warned = Vec::new();
    let flagged = flag(fit(rest, room(&result)), &mut warned);
    let Excerpt { warnings, untrusted, .. } = excerpt(&mut result);
    warned.retain(|warning| !warnings.iter().flatten().any(|other| other == warning));
    warned.into_iter().for_each(|warning| warnings.get_or_insert_default().push(warning));
    untrusted.flagged = flagged;
    let page = fit(rest, room(&result));
    let Excerpt { untrusted, next, .. } = excerpt(&mut result);
    page.clone_into(&mut untrusted.text);
    *next = (page.len() < rest.len()).then(|| Cursor(subject, offset + page.len()).encode());
    Ok(result)
}

/// The passages of `text` that read like instructions. If there are any, it warns of them.
pub fn flag(text: &str, warnings: &mut Vec<Warning>) -> Vec<String> {
    let passages = steering::passages(text);
    warnings.extend((!passages.is_empty()).then(steering::warning));
    passages.iter().take(MAX_FLAGGED).map(|passage| abridge(passage, 200)).collect()
}

/// In bytes of JSON.
pub fn size(part: &impl Serialize) -> usize {
    serde_json::to_vec(part).map_or(0, |json| json.len())
}

/// The first items that fit in `room` bytes of JSON.
pub fn fitting<T: Serialize>(items: impl IntoIterator<Item = T>, room: usize) -> Vec<T> {
    let mut used = 0;
    let fits = |item: &T| {
        used += size(item) + 1;
        used <= room
    };
    items.into_iter().take_while(fits).collect()
}

/// A page's address and title, cut to these many bytes.
pub fn heading(url: &str, title: &str, room: (usize, usize)) -> Heading {
    Heading { url: abridge(url, room.0), title: abridge(title, room.1) }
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
