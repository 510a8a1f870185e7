//! A limit on how often something may happen.

use std::time::Instant;

/// A token bucket.
pub struct Rate {
    per_second: f64,
    burst: f64,
    credit: f64,
    counted_at: Instant,
}

impl Rate {
    pub fn new(per_second: f64, burst: f64) -> Self {
        Self { per_second, burst, credit: burst, counted_at: Instant::now() }
    }

    /// Counts one more, if there is room for it.
    pub fn admits(&mut self) -> bool {
        let waited = std::mem::replace(&mut self.counted_at, Instant::now()).elapsed();
        self.credit = self.burst.min(self.credit + waited.as_secs_f64() * self.per_second);
        let has_room = self.credit >= 1.0;
        self.credit -= f64::from(has_room);
        has_room
    }
}
