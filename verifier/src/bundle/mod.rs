//! Bundles: a signed BagIt bag in a ZIP. `docs/bundle-format.md` is the specification.

mod ahead;
mod bag;
mod capture;
mod citations;
mod cursor;
mod derivations;
mod directory;
mod fuse;
mod inspection;
mod listing;
mod packer;
mod problems;
mod remarks;
mod reread;
mod source;
mod time;
mod verify;

pub use citations::Citations;
pub use inspection::Inspection;
pub use packer::Packer;
pub use source::hash;
pub use verify::{verify, verify_bytes, verify_with};
pub use waybill_shared::verdict::{Cause, Verdict};

pub use crate::layout;
