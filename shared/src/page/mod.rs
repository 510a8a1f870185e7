//! From the probe's raw facts about a page to what is captured: its text, its HTML and its controls.

mod backdrop;
mod clipping;
mod compose;
mod controls;
mod cover;
mod facts;
mod geometry;
mod html;
mod reach;
mod scope;
mod sight;
mod text;
mod writer;

pub use compose::compose;
pub use controls::{Control, Survey, has_consent_overlay, list};
pub use facts::{Facts, Frame};
pub use html::{serialize, without_hidden_text};
pub use sight::Seen;
pub use text::{Mark, MarkKind, PageText, printable};
