//! Tests with real Chromium, the real extension and the real host.

#![allow(clippy::unwrap_used)]

mod acting;
mod browser;
mod bulk;
mod checking;
mod faults;
mod isolated;
mod parts;
mod personal;
mod ranking;
mod reading;
mod recipient;
mod release;
#[path = "../tests/sample.rs"]
#[allow(dead_code, reason = "the tests without a browser use the rest")]
mod sample;
#[path = "../tests/support/mod.rs"]
mod support;
mod tasks;
mod terminal;
