//! Output for a person. Text from pages and bundles passes through here, so no control character does.

use std::fmt::Display;
use std::io::{self, Write};

use serde::Serialize;
use waybill_shared::text::{is_printable, printable};

/// A line of the result, on standard output. A closed pipe is not an error.
pub fn say(line: impl Display) {
    let _ = writeln!(io::stdout(), "{}", printable(&line.to_string()));
}

/// A line of JSON. What a terminal might obey is escaped, so that the values stay what they are.
pub fn say_json(value: &impl Serialize) {
    let mut line = String::new();
    for c in serde_json::json!(value).to_string().chars() {
        if is_printable(c) {
            line.push(c);
        } else {
            line.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
        }
    }
    say(line);
}

/// A line about the work, on standard error.
pub fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&line.to_string()));
}
