//! Evidence of when a run was sealed: the signer's own log, and an authority's timestamp.

pub mod log;
mod token;

use waybill_shared::record::Provenance;
pub use waybill_shared::x509::Roots;

pub use self::token::{Token, query};

/// An RFC 3339 time as people read it. Anything else comes back unchanged.
pub fn readable(time: &str) -> String {
    time.parse::<jiff::Timestamp>().map_or_else(
        |_| time.to_owned(),
        |time| time.strftime("%-d %B %Y, %H:%M:%S UTC").to_string(),
    )
}

/// How old a capture was when it was reused.
pub fn age_seconds(provenance: &Provenance) -> Option<i64> {
    let second = |time: &str| time.parse().ok().map(jiff::Timestamp::as_second);
    Some(
        second(provenance.obtained.as_ref()?.reused_at.as_ref()?)?
            - second(&provenance.captured_at)?,
    )
}
