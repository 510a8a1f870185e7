//! The time of day.

use jiff::Timestamp;

/// Seconds since 1970.
pub fn seconds() -> i64 {
    Timestamp::now().as_second()
}

pub fn milliseconds() -> i64 {
    Timestamp::now().as_millisecond()
}

/// Like 2026-03-01T12:00:00Z.
pub fn rfc3339() -> String {
    at(seconds())
}

/// Seconds since 1970, in RFC 3339.
pub fn at(seconds: i64) -> String {
    Timestamp::from_second(seconds.max(0)).unwrap_or(Timestamp::MAX).to_string()
}
