//! A page's console messages and uncaught errors, one a line, oldest first.

use std::collections::HashMap;

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;
use waybill_shared::capture::File;
use waybill_shared::text::shorten;
use waybill_verifier::derive::{cap, one_line};

use super::secrets;

const MAX_LINE: usize = 8000;

/// The fields that `extension/src/worker/parts/journal.rs` keeps of the debugger's events.
#[derive(Deserialize)]
#[serde(tag = "event", rename_all_fields = "camelCase")]
pub(super) enum Event {
    #[serde(rename = "Runtime.executionContextCreated")]
    Context { id: i64, origin: String, is_default: Option<bool> },
    #[serde(rename = "Runtime.consoleAPICalled")]
    Message { execution_context_id: i64, timestamp: f64, r#type: String, args: Vec<Value> },
    #[serde(rename = "Runtime.exceptionThrown")]
    Thrown { execution_context_id: Option<i64>, timestamp: f64, text: String, exception: Value },
    /// The browser's own, as of a failed request.
    #[serde(rename = "Log.entryAdded")]
    Notice { timestamp: f64, level: String, text: String, url: Option<String> },
    #[serde(other)]
    Overflow,
}

/// A notice does not say which frame it is about, so those are kept only when `is_isolated`.
pub(super) fn file(events: Vec<Event>, is_isolated: bool, may_show: &dyn Fn(&str) -> bool) -> File {
    let (mut shown, mut lines, mut was_cut) = (HashMap::new(), Vec::new(), false);
    for event in events {
        let is_shown = |id: Option<i64>| *id.and_then(|id| shown.get(&id)).unwrap_or(&is_isolated);
        match event {
            // Any other context is an extension's.
            Event::Context { id, origin, is_default } => {
                shown.insert(id, is_default == Some(true) && may_show(&origin));
            }
            Event::Message { execution_context_id, timestamp, r#type, args }
                if is_shown(Some(execution_context_id)) =>
            {
                lines.push((
                    timestamp,
                    r#type,
                    args.iter().map(words).collect::<Vec<_>>().join(" "),
                ));
            }
            Event::Thrown { execution_context_id, timestamp, text, exception }
                if is_shown(execution_context_id) =>
            {
                lines.push((
                    timestamp,
                    "error".to_owned(),
                    format!("{text} {}", words(&exception)),
                ));
            }
            Event::Notice { timestamp, level, text, url } if is_isolated => {
                lines.push((timestamp, level, format!("{text} {}", url.unwrap_or_default())));
            }
            Event::Overflow => was_cut = true,
            _ => {}
        }
    }
    lines.sort_by(|one, other| one.0.total_cmp(&other.0));
    let mut text = String::new();
    for (milliseconds, level, message) in lines {
        let time = Timestamp::from_millisecond(milliseconds as i64).unwrap_or_default();
        let message = secrets::scrub(&one_line(&shorten(&message, 2 * MAX_LINE)));
        was_cut |= message.len() > MAX_LINE;
        text += &format!("{time:.3} {level} {}\n", shorten(&message, MAX_LINE));
    }
    cap::text("console.txt", "text/plain", text, was_cut)
}

/// A `Runtime.RemoteObject` as the console shows it, folded.
fn words(object: &Value) -> String {
    let fields = ["value", "description", "unserializableValue", "subtype", "type"];
    match fields.iter().map(|field| &object[field]).find(|value| !value.is_null()) {
        Some(Value::String(text)) => text.clone(),
        other => other.map(Value::to_string).unwrap_or_default(),
    }
}
