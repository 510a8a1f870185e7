//! Tests across the crates that need no browser.

#![allow(clippy::unwrap_used)]

mod support;
