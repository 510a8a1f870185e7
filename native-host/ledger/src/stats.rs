//! The audit log, counted.

use waybill_shared::person::{DayStats, LogLine, Stats, ToolStats};
use waybill_system::clock;

use super::{Result, Tx};

const DAY: i64 = 86_400;
/// The agents' calls since a time, each by the row that has its outcome.
const CALLS: &str = "FROM log WHERE time >= ?1 AND session IS NOT NULL AND surface != 'popup' \
    AND outcome != 'unfinished' AND tool != 'write'";

impl Tx<'_> {
    /// Of today and the days before it, in UTC.
    pub fn stats(&self, days: u32) -> Result<Stats> {
        let first = clock::seconds() / DAY - i64::from(days) + 1;
        let since = clock::at(first * DAY);
        let mut by_day: Vec<_> = (first..first + i64::from(days))
            .map(|day| DayStats {
                day: clock::at(day * DAY)[..10].to_owned(),
                calls: 0,
                refused: 0,
            })
            .collect();
        let sql = format!(
            "SELECT substr(time, 1, 10), count(*), sum(outcome != 'ok') {CALLS} GROUP BY 1"
        );
        for (day, calls, refused) in
            self.all(&sql, [&since], |row| <(String, u32, u32)>::try_from(row))?
        {
            if let Ok(position) = by_day.binary_search_by(|other| other.day.cmp(&day)) {
                by_day[position] = DayStats { day, calls, refused };
            }
        }
        let sql = format!(
            "SELECT outcome, count(*) {CALLS} AND outcome != 'ok' GROUP BY 1 ORDER BY 2 DESC, 1"
        );
        let refusals: Vec<(String, u32)> = self.all(&sql, [&since], |row| row.try_into())?;
        let sql = format!(
            "SELECT count(*), count(*) FILTER (WHERE message = ?2) {CALLS} \
            AND outcome = 'ok' AND tool IN ('waybill_find', 'waybill_steps')"
        );
        let (instructions, escalated) =
            self.one(&sql, [&since, LogLine::ESCALATED], |row| row.try_into())?.unwrap_or((0, 0));
        let tools = self.tool_stats(&since)?;
        Ok(Stats {
            calls: tools.iter().map(|tool| tool.calls).sum(),
            refused: refusals.iter().map(|(_, count)| count).sum(),
            since,
            instructions,
            escalated,
            refusals,
            tools,
            days: by_day,
        })
    }

    /// The busiest first. A refusal is often instant, so only calls that succeeded are timed.
    fn tool_stats(&self, since: &str) -> Result<Vec<ToolStats>> {
        let sql = format!(
            "SELECT tool, count(*), sum(outcome != 'ok'), \
                min(milliseconds) FILTER (WHERE outcome = 'ok' AND share >= 0.5), \
                min(milliseconds) FILTER (WHERE outcome = 'ok' AND share >= 0.95) \
            FROM (SELECT tool, outcome, milliseconds, \
                cume_dist() OVER (PARTITION BY tool, outcome = 'ok' ORDER BY milliseconds) AS share {CALLS}) \
            GROUP BY 1 ORDER BY 2 DESC, 1"
        );
        self.all(&sql, [since], |row| {
            let (tool, calls, refused, median_ms, p95_ms) = row.try_into()?;
            Ok(ToolStats { tool, calls, refused, median_ms, p95_ms })
        })
    }
}
