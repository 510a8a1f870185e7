//! How a failure of the browser is reported.

use waybill_shared::refusal::{Code, Refusal};

pub fn unavailable(message: impl AsRef<str>, hint: &str) -> Refusal {
    Refusal::new(Code::BrowserUnavailable, message, hint)
}
