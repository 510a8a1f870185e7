//! Reads what the browser said for a part.

use serde::Deserialize;

/// Why a part is missing, in Waybill's own words.
pub(super) type Missing = &'static str;

pub(super) fn parse<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T, Missing> {
    serde_json::from_str(json).map_err(|_| "the browser's answer could not be read")
}
