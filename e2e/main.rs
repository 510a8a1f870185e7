//! Tests with real Chromium, the real extension and the real host.

#![allow(clippy::unwrap_used)]

mod acting;
mod browser;
mod bulk;
mod faults;
mod isolated;
mod parts;
mod personal;
mod ranking;
mod reading;
mod release;
#[path = "../tests/support/mod.rs"]
mod support;
mod tasks;
// The task suite is also a benchmark, and finds this at the root of both.
#[allow(clippy::duplicate_mod)]
#[path = "acting/terminal.rs"]
mod terminal;
