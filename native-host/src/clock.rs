//! The time of day.

use jiff::Timestamp;

/// Seconds since 1970.
pub fn seconds() -> i64 {
    Timestamp::now().as_second()
}

/// Like 2026-03-01T12:00:00Z.
pub fn rfc3339() -> String {
    format!("{:.0}", Timestamp::now())
}

/// An RFC 3339 time as people read it. Anything else comes back unchanged.
pub fn readable(time: &str) -> String {
    time.parse::<Timestamp>().map_or_else(
        |_| time.to_owned(),
        |time| time.strftime("%-d %B %Y, %H:%M:%S UTC").to_string(),
    )
}
