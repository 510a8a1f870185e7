//! `json-pointers/1`.

use serde_json::Value;

use super::cap::TEXT_BYTES;
use crate::frozen::json;
use crate::frozen::unicode::one_line;

/// A line for each value: its JSON pointer, ` = `, and the value.
pub fn lines(json: &str) -> String {
    let mut out = String::new();
    walk(&json::parse(json).unwrap_or_default(), &mut String::new(), &mut |pointer, value| {
        let words = match value {
            _ if out.len() > TEXT_BYTES => return,
            Value::String(text) => one_line(text),
            Value::Bool(flag) => flag.to_string(),
            _ => return,
        };
        if !words.is_empty() {
            out.extend([pointer, " = ", &words, "\n"]);
        }
    });
    out
}

/// Leaves out a member whose name could pass for another line, or for the end of a pointer.
pub fn walk(value: &Value, pointer: &mut String, visit: &mut dyn FnMut(&str, &Value)) {
    visit(pointer, value);
    let items = value.as_array().into_iter().flatten().enumerate();
    let members = value.as_object().into_iter().flatten();
    let members = members.filter(|(name, _)| !name.contains('=') && one_line(name) == **name);
    let steps = (items.map(|(index, item)| (index.to_string(), item)))
        .chain(members.map(|(name, member)| (name.replace('~', "~0").replace('/', "~1"), member)));
    let length = pointer.len();
    for (step, inner) in steps {
        pointer.extend(["/", &step]);
        walk(inner, pointer, visit);
        pointer.truncate(length);
    }
}
