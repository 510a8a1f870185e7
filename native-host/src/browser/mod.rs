//! The browser as the host sees it: finding and launching one, and talking to its extension.

mod devtools;
pub mod extension;
mod find;
mod isolated;
mod link;
pub mod relay;
pub mod scratch;

use waybill_shared::refusal::{Code, Refusal};

pub use find::sandbox_of;
pub use isolated::{Isolated, Options};
pub use link::Link;

fn unavailable(message: impl AsRef<str>, hint: &str) -> Refusal {
    Refusal::new(Code::BrowserUnavailable, message, hint)
}
