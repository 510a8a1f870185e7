//! Output for a person. Text from pages and bundles passes through here, so no control character does.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use serde::Serialize;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::text::{is_printable, printable};
use waybill_system::text_file;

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

/// From the terminal, which does not show it, or else all of standard input.
pub fn read_secret(what: &str) -> Result<String, Refusal> {
    let unread = |why: String| {
        Refusal::new(
            Code::InvalidInput,
            format!("cannot read the {what}: {why}"),
            "Type it, or pipe it in as UTF-8.",
        )
    };
    let read = match io::stdin().is_terminal() {
        true => rpassword::prompt_password(format!("The {what} (it is not shown): ")),
        false => text_file::read_from(io::stdin()).map(|bytes| text_file::text_of(&bytes)),
    };
    match read.map_err(|error| unread(error.to_string()))? {
        value if value.contains(char::REPLACEMENT_CHARACTER) => {
            Err(unread("it is not UTF-8".to_owned()))
        }
        value => Ok(value.trim_end_matches(['\r', '\n']).to_owned()),
    }
}
