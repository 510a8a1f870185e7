//! Past work, as the library and the command line show it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::digest::Sha256;
use crate::id::{CaptureId, RunId, SessionId};
use crate::record::{Answer, ClaimRecord, Provenance};
use crate::session::{Surface, Workspace};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunSummary {
    pub run: RunId,
    pub created_at: String,
    pub workspace: Workspace,
    pub captures: u32,
    pub claims: u32,
    /// Present once it is sealed.
    pub root: Option<Sha256>,
    /// Whether any capture came from the personal browser.
    pub personal: bool,
    /// Of its first capture.
    pub url: Option<String>,
    pub title: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunDetail {
    pub summary: RunSummary,
    pub captures: Vec<CaptureView>,
    pub claims: Vec<ClaimRecord>,
    pub answer: Option<Answer>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaptureView {
    pub id: CaptureId,
    pub provenance: Provenance,
    pub has_screenshot: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Saved {
    pub path: String,
    pub bytes: u64,
    pub secrets: super::Secrets,
}

/// One call, or one thing that the person did, in the audit log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LogLine {
    pub seq: i64,
    pub time: String,
    /// A tool's name, or a plain word like `approve` for what is not a call.
    pub tool: String,
    pub surface: Surface,
    /// The operating system's user, or a page's origin.
    pub identity: String,
    pub session: Option<SessionId>,
    pub workspace: Option<Workspace>,
    pub origin: Option<String>,
    /// With typed values masked and credentials redacted.
    pub arguments: Value,
    /// `ok`, an error code, `blocked` or `counterproposal` from the firewall, or `unfinished` while no outcome is on record.
    pub outcome: String,
    /// Why it was refused.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub milliseconds: Option<u32>,
}

impl LogLine {
    pub const OK: &str = "ok";
    pub const UNFINISHED: &str = "unfinished";
    /// A result's `status`, and then its line's message, when a choice went back to the agent.
    pub const ESCALATED: &str = "clarification_needed";

    /// The `tool` of a line about a request that a page has sent, or tried to.
    pub const WRITE: &str = "write";

    /// `person`, `agent` or `page`.
    pub fn actor(&self) -> &'static str {
        match self.surface {
            _ if self.tool == Self::WRITE => "page",
            Surface::Page => "page",
            Surface::Desk | Surface::Mcp | Surface::Http => "agent",
            Surface::Cli | Surface::Popup | Surface::Library => "person",
        }
    }

    pub fn is_refusal(&self) -> bool {
        self.outcome != Self::OK && self.outcome != Self::UNFINISHED
    }
}
