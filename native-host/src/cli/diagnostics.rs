//! Diagnostics, which are off unless asked for. No event holds a page's text, a typed value or a secret.

use std::fs::File;

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::writer::BoxMakeWriter;
use tracing_subscriber::prelude::*;
use waybill_system::home::Home;

use super::terminal::note;

const VARIABLE: &str = "WAYBILL_LOG";
/// A host that a browser starts has no terminal. It writes to this file of the home, if that exists.
const FILE: &str = "diagnostics.log";

pub fn start() {
    let (level, writer) = match std::env::var(VARIABLE).ok().filter(|level| !level.is_empty()) {
        Some(level) => match level.parse() {
            Ok(level) => (level, BoxMakeWriter::new(std::io::stderr)),
            Err(_) => {
                return note(format_args!(
                    "waybill: {VARIABLE} takes off, error, warn, info or debug."
                ));
            }
        },
        None => match Home::find()
            .map(|home| File::options().append(true).open(home.path().join(FILE)))
        {
            Ok(Ok(file)) => (LevelFilter::DEBUG, BoxMakeWriter::new(file)),
            _ => return,
        },
    };
    // Libraries log whole messages, so only Waybill's own crates are heard.
    let lines = tracing_subscriber::fmt::layer().with_writer(writer);
    let _ = tracing_subscriber::registry()
        .with(lines)
        .with(Targets::new().with_target("waybill", level))
        .try_init();
}
