//! What the audit log says of a call. Typed values and credentials never reach it.

use std::sync::LazyLock;

use serde_json::{Map, Value};
use waybill_models::ranker;
use waybill_shared::act::{Chord, Key};
use waybill_shared::net::{Origin, redact};
use waybill_shared::person::LogLine;
use waybill_shared::refusal::Refusal;
use waybill_shared::session::Surface;
use waybill_shared::text::{printable, shorten};
use waybill_system::clock;

/// The fields that carry what an agent types or supplies.
const TYPED: &[&str] =
    &["value", "text", "base64", "input", "password", "query", "replacing", "gone", "document"];
/// About how many bytes of a call's arguments are kept.
const ROOM: usize = 2000;

static USER: LazyLock<String> = LazyLock::new(|| {
    let name = ["USER", "LOGNAME", "USERNAME"].iter().find_map(|name| std::env::var(name).ok());
    #[cfg(unix)]
    let id = format!("uid {}", rustix::process::geteuid().as_raw());
    #[cfg(not(unix))]
    let id = "this user".to_owned();
    name.map_or_else(|| id.clone(), |name| format!("{} ({id})", printable(&name)))
});

/// The line for something that this machine's user is about to do.
pub fn line(surface: Surface, tool: &str, arguments: &Value) -> LogLine {
    let address = ["url", "origin", "pattern"].iter().find_map(|key| arguments[key].as_str());
    LogLine {
        seq: 0,
        time: clock::rfc3339(),
        tool: shorten(&printable(tool).replace(['\n', '\t'], " "), 64),
        surface,
        identity: if surface == Surface::Http {
            "the bearer token".to_owned()
        } else {
            USER.clone()
        },
        session: None,
        workspace: None,
        origin: address
            .and_then(|address| address.parse::<Origin>().ok())
            .map(|origin| shorten(&origin.to_string(), 300)),
        arguments: masked(arguments, &mut { ROOM }),
        outcome: LogLine::UNFINISHED.to_owned(),
        message: None,
        milliseconds: None,
    }
}

/// The line for a call that is about to be carried out.
pub fn announced(line: &LogLine) -> LogLine {
    let mut line = line.clone();
    leave_to_the_run(&mut line.arguments);
    line
}

pub fn ended<T>(mut line: LogLine, outcome: &Result<T, Refusal>) -> LogLine {
    match outcome {
        Ok(_) => {
            leave_to_the_run(&mut line.arguments);
            LogLine { outcome: LogLine::OK.to_owned(), ..line }
        }
        Err(refusal) => LogLine {
            outcome: refusal.code.to_string(),
            message: Some(shorten(&without_values(&refusal.message), 300)),
            ..line
        },
    }
}

fn masked(value: &Value, room: &mut usize) -> Value {
    *room = room.saturating_sub(4);
    match value {
        Value::String(text) => {
            let text = shorten(text, 20_000);
            let is_address = text.contains("://") || !text.contains(' ');
            let kept = shorten(
                &printable(&if is_address { redact(&text) } else { text.as_str().into() }),
                (*room).min(500),
            );
            *room = room.saturating_sub(kept.len());
            kept.into()
        }
        Value::Array(items) => {
            items.iter().map_while(|item| (*room > 0).then(|| masked(item, room))).collect()
        }
        Value::Object(fields) => {
            let field = |(name, value): (&String, &Value)| {
                let is_typed = TYPED.iter().any(|typed| name.eq_ignore_ascii_case(typed));
                let name = shorten(&printable(name), 64);
                *room = room.checked_sub(name.len() + 4)?;
                let value = match value.as_str() {
                    Some(key) if name == "key" && !is_named_key(key) => "(masked)".into(),
                    _ if is_typed => "(masked)".into(),
                    Some(text) if name == "instruction" => {
                        masked(&without_typed(text, fields), room)
                    }
                    _ => masked(value, room),
                };
                Some((name, value))
            };
            Value::Object(fields.iter().map_while(field).collect::<Map<_, _>>())
        }
        other => other.clone(),
    }
}

/// Characters that are pressed one by one add up to a typed value.
fn is_named_key(key: &str) -> bool {
    key.parse::<Chord>().is_ok_and(|chord| chord.character().is_none() || chord.key == Key::Space)
}

/// An instruction often repeats the text that it is to type.
fn without_typed(instruction: &str, step: &Map<String, Value>) -> Value {
    let value = step.get("value").and_then(Value::as_str).filter(|value| !value.is_empty());
    let instruction = shorten(instruction, 2000);
    let rest = value.map_or_else(|| instruction.clone(), |value| instruction.replace(value, "…"));
    let types = step.get("action").is_none_or(|action| action != "click" && action != "select");
    if types { ranker::without_typed(&rest) } else { rest }.into()
}

/// An accepted claim's words are kept by its run alone, so that deleting the run deletes them.
fn leave_to_the_run(arguments: &mut Value) {
    match arguments {
        Value::Array(items) => items.iter_mut().for_each(leave_to_the_run),
        Value::Object(fields) => {
            for (name, value) in fields {
                match name.as_str() {
                    "statement" | "quote" => *value = "(in the run)".into(),
                    _ => leave_to_the_run(value),
                }
            }
        }
        _ => {}
    }
}

/// The parser's message for a value of the wrong type repeats that value.
fn without_values(message: &str) -> String {
    let repeated = ["invalid type:", "invalid value:"].iter().find_map(|words| message.find(words));
    match (repeated, message.rfind(", expected")) {
        (Some(start), Some(end)) if start < end => {
            format!("{}wrong value{}", &message[..start], &message[end..])
        }
        (Some(start), _) => format!("{}wrong value", &message[..start]),
        _ => printable(message),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn typed_values_and_credentials_are_masked_at_any_depth() {
        let arguments = json!({ "url": "https://a.example/?token=s3", "steps": [{ "value": 1234 }], "text": "s3" });
        let line = line(Surface::Mcp, "waybill_steps", &arguments);
        let expected = json!({ "url": "https://a.example/?token=REDACTED", "steps": [{ "value": "(masked)" }], "text": "(masked)" });
        assert_eq!((line.arguments, line.origin.as_deref()), (expected, Some("https://a.example")));
        assert_eq!(
            without_values("value: invalid type: integer `1234`, expected a string"),
            "value: wrong value, expected a string"
        );
    }

    #[test]
    fn huge_arguments_are_cut() {
        let wide: Map<_, _> =
            (0..50_000).map(|n| (n.to_string(), json!(["é".repeat(900), n]))).collect();
        assert!(line(Surface::Page, "x", &wide.into()).arguments.to_string().len() < 3000);
    }
}
