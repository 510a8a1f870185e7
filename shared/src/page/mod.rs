//! From the probe's raw facts about a page to what is captured: its text, its HTML and its controls.

mod backdrop;
mod clipping;
mod compose;
mod controls;
mod cover;
mod drawn;
mod facts;
mod geometry;
mod html;
mod mounted;
mod reach;
mod scope;
mod sight;
mod tree;
mod unshown;

pub use compose::compose;
pub use controls::{Control, Survey, has_consent_overlay, list};
pub use facts::{Counters, Element, Facts, Frame, Node, Style};
pub use geometry::Colour;
pub use html::{has_credential_member, serialize, without_hidden_text};
pub use mounted::has_partial_list;
pub use sight::Seen;
pub use unshown::Unshown;
