//! Output for a person. Text from pages and bundles passes through here, so no control character does.

use std::fmt::Display;
use std::io::{self, Write};

use waybill_shared::page::printable;

/// A line of the result, on standard output. A closed pipe is not an error.
pub fn say(line: impl Display) {
    let _ = writeln!(io::stdout(), "{}", printable(&line.to_string()));
}

/// A line about the work, on standard error.
pub fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&line.to_string()));
}
