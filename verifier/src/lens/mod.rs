//! The rules that a lens holds a claim to.

pub mod independence;
mod recheck;
pub mod rule;

pub(crate) use self::recheck::Recheck;
pub use self::rule::{MAX_SOURCES, describe};
