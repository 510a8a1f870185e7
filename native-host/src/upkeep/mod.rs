//! Keeping a home for years: backing it up, restoring it, and going on after a loss.

mod archive;
pub mod backup;
mod contents;
pub mod recover;
pub mod restore;

pub use self::contents::ensure_whole;
