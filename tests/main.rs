//! Tests across the crates that need no browser.

#![allow(clippy::unwrap_used)]

mod audit;
mod bulk;
mod bundle;
mod completions;
mod credentials;
mod diagnostics;
mod faults;
mod gate;
mod keys;
mod layers;
mod ledger;
mod limits;
mod models;
mod old_chrome;
mod other;
mod permissions;
mod sample;
mod sessions;
mod setup;
mod sources;
mod stopping;
mod stored;
mod support;
mod upkeep;
