//! Keeps deadlines true when the clock is set back.
//!
//! Each commit compares the clock with the latest time that any process has written down, and with how
//! long this process has run. If time is missing, every deadline is brought forward by as much.

use std::time::Instant;

use waybill_system::clock;

use super::{Result, Tx};

/// In milliseconds. Less than this is no change of the clock.
const SLACK: i64 = 2000;

/// When this process last knew the deadlines to be true.
#[derive(Clone, Copy)]
pub(super) struct Bearing {
    instant: Instant,
    time: i64,
    setbacks: i64,
}

impl Tx<'_> {
    pub(super) fn take_bearing(&self, last: Option<Bearing>) -> Result<Bearing> {
        self.take_bearing_at(clock::milliseconds(), last)
    }

    fn take_bearing_at(&self, time: i64, last: Option<Bearing>) -> Result<Bearing> {
        let instant = Instant::now();
        let (seen, mut setbacks): (i64, i64) =
            self.one("SELECT * FROM clock", [], |row| row.try_into())?.unwrap_or_default();
        // Another process may have made up for it already.
        let own = last
            .filter(|last| last.setbacks == setbacks)
            .map(|last| last.time + (instant - last.instant).as_millis() as i64);
        let missing = seen.max(own.unwrap_or(0)) - time;
        if missing > SLACK {
            setbacks += 1;
            for sql in [
                "UPDATE sessions SET expires_at = expires_at - ? / 1000",
                "UPDATE batches SET expires_at = expires_at - ? / 1000",
                "UPDATE requests SET expires_at = expires_at - ? / 1000 WHERE expires_at < 9223372036854775807",
                "UPDATE jobs SET due_at = due_at - ? WHERE state IN ('pending', 'running')",
                "UPDATE paces SET free_at = free_at - ?",
            ] {
                self.announce(sql, [missing])?;
            }
        }
        if missing > SLACK || time - seen > SLACK / 2 {
            self.execute(
                "REPLACE INTO clock (rowid, seen, setbacks) VALUES (1, ?, ?)",
                [time, setbacks],
            )?;
        }
        Ok(Bearing { instant, time, setbacks })
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use rusqlite::Connection;

    use super::*;

    #[test]
    fn time_that_only_one_process_has_counted_is_made_up_for_once() {
        let mut connection = Connection::open_in_memory().unwrap();
        crate::migrations::apply(&mut connection).unwrap();
        connection.execute_batch("INSERT INTO paces VALUES ('a', 1060000)").unwrap();
        let tx = Tx::new(&connection);
        let mut earlier = tx.take_bearing_at(1_000_000, None).unwrap();
        // Half a minute passes with nothing written, and the clock is set back by as much.
        earlier.instant -= Duration::from_secs(30);
        for _process in 0..2 {
            tx.take_bearing_at(1_000_000, Some(earlier)).unwrap();
            let free_at: i64 =
                connection.query_row("SELECT free_at FROM paces", [], |row| row.get(0)).unwrap();
            assert!((1_000_001..=1_030_000).contains(&free_at), "{free_at}");
        }
    }
}
