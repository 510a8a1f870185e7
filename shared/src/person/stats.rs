//! The agents' calls, counted from the audit log.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stats {
    pub since: String,
    pub calls: u32,
    pub refused: u32,
    /// Calls of `find` and `steps` that were answered.
    pub instructions: u32,
    /// Those of them that handed the choice back to the agent.
    pub escalated: u32,
    /// Error codes with their counts, the commonest first.
    pub refusals: Vec<(String, u32)>,
    pub tools: Vec<ToolStats>,
    /// Oldest first, idle ones included.
    pub days: Vec<DayStats>,
}

impl Stats {
    pub const USUAL_DAYS: u32 = 30;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ToolStats {
    pub tool: String,
    pub calls: u32,
    pub refused: u32,
    /// Of the calls that succeeded.
    pub median_ms: Option<u32>,
    pub p95_ms: Option<u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DayStats {
    /// In UTC, like 2026-03-01.
    pub day: String,
    pub calls: u32,
    pub refused: u32,
}
