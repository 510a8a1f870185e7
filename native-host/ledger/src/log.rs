//! The audit log's rows, each chained to the one before.

use rusqlite::types::Value;
use rusqlite::{Row, params, params_from_iter};
use serde::{Deserialize, Serialize};
use waybill_shared::digest::Sha256;
use waybill_shared::id::SessionId;
use waybill_shared::person::LogLine;
use waybill_shared::session::Workspace;

use super::column::{json, optional, variant};
use super::{Result, Tx};

/// The columns that a hash covers come first, and are this many.
const HASHED: usize = 13;
/// A row that announced a call is shown only until the call's outcome is on record.
const SHOWN: &str = "NOT EXISTS (SELECT 1 FROM log AS later WHERE later.finishes = log.seq)";

/// A place in the chain. The default is the place before the first row.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    pub seq: i64,
    pub hash: String,
}

impl Link {
    fn next(&self, columns: &[Value]) -> Self {
        let mut bytes = self.hash.clone().into_bytes();
        for column in columns {
            bytes.extend(
                match column {
                    Value::Null => "n".to_owned(),
                    Value::Integer(number) => format!("i{number};"),
                    Value::Text(text) => format!("t{}:{text}", text.len()),
                    Value::Real(_) | Value::Blob(_) => "?".to_owned(),
                }
                .bytes(),
            );
        }
        Self { seq: self.seq.saturating_add(1), hash: Sha256::of(bytes).to_string() }
    }
}

impl Tx<'_> {
    /// Adds `line`, whatever its `seq`, and returns the one that it got.
    pub fn log(&self, line: &LogLine, finishes: Option<i64>) -> Result<i64> {
        let last = self.last_link()?;
        let text = |text: Option<String>| text.map_or(Value::Null, Value::Text);
        let number = |number: Option<i64>| number.map_or(Value::Null, Value::Integer);
        let columns: [Value; HASHED] = [
            Value::Integer(last.seq.saturating_add(1)),
            Value::Text(line.time.clone()),
            Value::Text(line.tool.clone()),
            Value::Text(line.surface.to_string()),
            Value::Text(line.identity.clone()),
            text(line.session.as_ref().map(ToString::to_string)),
            text(line.workspace.as_ref().map(ToString::to_string)),
            text(line.origin.clone()),
            Value::Text(line.arguments.to_string()),
            Value::Text(line.outcome.clone()),
            text(line.message.clone()),
            number(line.milliseconds.map(i64::from)),
            number(finishes),
        ];
        let link = last.next(&columns);
        let sql = "INSERT INTO log VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
        self.execute(sql, params_from_iter(columns.into_iter().chain([Value::Text(link.hash)])))?;
        self.has_logged.set(true);
        Ok(link.seq)
    }

    /// Oldest first.
    pub fn log_after(&self, seq: i64, refused: bool, limit: u32) -> Result<Vec<LogLine>> {
        self.lines("seq > ?1", "ASC", &Value::Integer(seq), refused, limit)
    }

    /// Newest first.
    fn log_before(&self, seq: i64, refused: bool, limit: u32) -> Result<Vec<LogLine>> {
        self.lines("seq < ?1", "DESC", &Value::Integer(seq), refused, limit)
    }

    /// Those of them that have each of `words` somewhere, in any case.
    pub fn log_with(
        &self,
        words: &str,
        mut seq: i64,
        refused: bool,
        limit: u32,
    ) -> Result<Vec<LogLine>> {
        let (words, mut found) = (words.to_lowercase(), Vec::new());
        while found.len() < limit as usize {
            let lines =
                self.log_before(seq, refused, if words.is_empty() { limit } else { 1000 })?;
            let Some(last) = lines.last() else { break };
            seq = last.seq;
            found.extend(lines.into_iter().filter(|line| line.has_words(&words)));
        }
        found.truncate(limit as usize);
        Ok(found)
    }

    /// Newest first.
    pub fn log_of(&self, session: &SessionId, limit: u32) -> Result<Vec<LogLine>> {
        self.lines("session = ?1", "DESC", &Value::Text(session.to_string()), false, limit)
    }

    /// Whether an agent has ever called a tool.
    pub fn has_been_called(&self) -> Result<bool> {
        let sql = "SELECT 1 FROM log WHERE session IS NOT NULL AND surface IN ('desk', 'page', 'mcp', 'http') LIMIT 1";
        self.exists(sql, [])
    }

    pub(super) fn last_link(&self) -> Result<Link> {
        Ok(self.one("SELECT * FROM log ORDER BY seq DESC LIMIT 1", [], link)?.unwrap_or_default())
    }

    pub(super) fn holds(&self, wanted: &Link) -> Result<bool> {
        let found = self.one("SELECT * FROM log WHERE seq = ?", [wanted.seq], link)?;
        Ok(found.unwrap_or_default() == *wanted)
    }

    /// The last of the rows from before `time` that open the log. The newest row is never it.
    pub(super) fn last_link_before(&self, time: &str) -> Result<Option<Link>> {
        let sql = "SELECT * FROM log WHERE seq = coalesce(\
            (SELECT min(seq) FROM log WHERE time > ?), (SELECT max(seq) FROM log)) - 1";
        self.one(sql, [time], link)
    }

    pub(super) fn cut_log(&self, through: i64) -> Result<usize> {
        self.execute("DELETE FROM log WHERE seq <= ?", [through])
    }

    /// Follows the chain from `start` to its end, or says where it breaks.
    pub(super) fn follow_chain(&self, start: &Link) -> Result<Result<Link, String>> {
        let mut statement =
            self.connection.prepare("SELECT * FROM log WHERE seq > ? ORDER BY seq")?;
        let (mut rows, mut last) = (statement.query([start.seq])?, start.clone());
        while let Some(row) = rows.next()? {
            let columns =
                (0..HASHED).map(|index| row.get(index).unwrap_or(Value::Blob(Vec::new())));
            let expected = last.next(&columns.collect::<Vec<_>>());
            last = link(row)?;
            if last.seq != expected.seq {
                return Ok(Err(format!("row {} has been removed", expected.seq)));
            } else if last != expected {
                return Ok(Err(format!("row {} has been changed", last.seq)));
            }
        }
        Ok(Ok(last))
    }

    fn lines(
        &self,
        filter: &str,
        order: &str,
        key: &Value,
        refused: bool,
        limit: u32,
    ) -> Result<Vec<LogLine>> {
        let sql = format!(
            "SELECT * FROM log WHERE {filter} AND {SHOWN} \
            AND NOT (?2 AND outcome IN ('ok', 'unfinished')) ORDER BY seq {order} LIMIT ?3"
        );
        self.all(&sql, params![key, refused, limit], line)
    }
}

fn link(row: &Row) -> rusqlite::Result<Link> {
    Ok(Link { seq: row.get("seq")?, hash: row.get("hash").unwrap_or_default() })
}

fn line(row: &Row) -> rusqlite::Result<LogLine> {
    Ok(LogLine {
        seq: row.get("seq")?,
        time: row.get("time")?,
        tool: row.get("tool")?,
        surface: variant(row, "surface")?,
        identity: row.get("identity")?,
        session: optional(row, "session")?,
        workspace: row.get::<_, Option<String>>("workspace")?.map(Workspace::stored),
        origin: row.get("origin")?,
        arguments: json(row, "arguments")?,
        outcome: row.get("outcome")?,
        message: row.get("message")?,
        milliseconds: row.get("milliseconds")?,
    })
}
