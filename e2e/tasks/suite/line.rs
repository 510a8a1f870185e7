//! A line of a snapshot, or a step of a task. Both are words, quoted names and `key=value` pairs.

use serde_json::{Deserializer, Map, Value};

#[derive(Clone, Debug, Default)]
pub struct Line {
    /// A control's reference, or a step's tool.
    pub head: String,
    pub role: Option<String>,
    pub name: Option<String>,
    pub fields: Map<String, Value>,
}

impl Line {
    pub fn parse(text: &str) -> Self {
        let (head, mut rest) = word(text);
        let mut line = Self { head: head.to_owned(), ..Self::default() };
        while !rest.is_empty() {
            if rest.starts_with('"') {
                let name;
                (name, rest) = value(rest);
                line.name = name.as_str().map(str::to_owned);
            } else if let Some((key, _)) = word(rest).0.split_once('=') {
                let field;
                (field, rest) = value(&rest[key.len() + 1..]);
                line.fields.insert(key.to_owned(), field);
            } else {
                let bare;
                (bare, rest) = word(rest);
                // After the name, a bare word is a state, such as `checked`.
                if line.name.is_none() {
                    line.role = Some(bare.to_owned());
                }
            }
        }
        line
    }

    pub fn text(&self, field: &str) -> Option<&str> {
        self.fields.get(field)?.as_str()
    }
}

fn word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(' ').unwrap_or((text, ""));
    (word, rest.trim_start())
}

/// JSON, or else one word.
fn value(text: &str) -> (Value, &str) {
    let mut values = Deserializer::from_str(text).into_iter();
    match values.next() {
        Some(Ok(value)) => (value, text[values.byte_offset()..].trim_start()),
        _ => (word(text).0.into(), word(text).1),
    }
}
