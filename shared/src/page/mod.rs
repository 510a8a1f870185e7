//! From the probe's raw facts about a page to what is captured: its text, its HTML and its controls.

mod backdrop;
mod clipping;
mod compose;
mod controls;
mod copy;
mod cover;
mod drawn;
mod facts;
mod geometry;
mod look;
mod mounted;
mod reach;
mod scope;
mod sight;
mod tree;
mod unshown;

pub use compose::{Composed, compose};
pub use controls::{Control, Survey, has_consent_overlay, list};
pub use copy::{
    MAX_FILE_BYTES, MAX_PAGE_BYTES, PageCopy, Supplies, Wanted, copy, has_credential_member,
    without_hidden_text,
};
pub use facts::{Counters, Element, Facts, Frame, Node, Style};
pub use geometry::Colour;
pub use look::Mode;
pub use mounted::has_partial_list;
pub use sight::Seen;
pub use unshown::Unshown;
