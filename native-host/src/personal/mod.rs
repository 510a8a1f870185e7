//! The host that the person's own browser starts, and how other processes reach it.

mod actions;
mod client;
mod host;
mod library;
mod overview;
mod socket;

pub use client::{Client, running_profiles};
pub use host::run;
pub use library::summaries;
