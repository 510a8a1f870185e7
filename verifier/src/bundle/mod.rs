//! Bundles: a signed BagIt bag in a ZIP. `docs/bundle-format.md` is the specification.

mod bag;
mod citations;
mod context;
mod cursor;
mod derivations;
mod directory;
mod fuse;
mod listing;
mod packer;
mod problems;
mod report;
mod report_answer;
mod report_parts;
mod source;
mod time;
mod verify;

pub use citations::Citations;
pub use packer::Packer;
pub use report::Report;
pub use source::hash;
pub use time::Times;
pub use verify::{verify, verify_bytes, verify_with};
pub use waybill_shared::verdict::{Cause, Verdict};

pub use crate::layout;
