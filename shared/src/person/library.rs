//! Past work, as the library and the command line show it.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::digest::Sha256;
use crate::id::{CaptureId, RunId, SessionId};
use crate::record::{Answer, ClaimRecord, Provenance};
use crate::refusal::Refusal;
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
    /// The person's own name for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunDetail {
    pub summary: RunSummary,
    pub captures: Vec<CaptureView>,
    pub claims: Vec<ClaimRecord>,
    pub answer: Option<Answer>,
    /// The person's next capture by hand joins it.
    pub is_next: bool,
}

impl RunDetail {
    /// Whether a bundle of only its cited sentences would say anything.
    pub fn has_something_to_say(&self) -> bool {
        self.answer.is_some() || self.claims.iter().any(|claim| claim.withdrawn_at.is_none())
    }
}

/// A stretch of a capture's text. Offsets are those of the whole.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaptureText {
    pub capture: CaptureId,
    pub run: RunSummary,
    /// If not, a citation goes into the person's next run, with a copy of the capture.
    pub takes_claims: bool,
    pub provenance: Provenance,
    pub text: String,
    pub start: usize,
    /// Of the whole.
    pub length: usize,
    pub struck: Vec<Range<usize>>,
}

/// The runs that a capture by hand can join, latest first, and the one that the next will.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Destinations {
    pub runs: Vec<RunSummary>,
    pub next: Option<RunId>,
}

/// What deleting a run leaves of it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Copies {
    /// Those that have a copy of one of its captures.
    pub runs: Vec<RunSummary>,
    /// Those that it was saved as, and that are still there.
    pub files: Vec<String>,
}

/// What a recipient needs of the person.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PublicKey {
    pub line: String,
    pub fingerprint: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaptureView {
    pub id: CaptureId,
    pub provenance: Provenance,
    pub has_screenshot: bool,
    pub has_text: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Saved {
    pub path: String,
    pub bytes: u64,
    pub secrets: super::Secrets,
    /// If an authority was asked: its time, or why there is none.
    pub timestamp: Option<Result<Stamp, Refusal>>,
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

    /// `words` are in lower case.
    pub fn has_words(&self, words: &str) -> bool {
        let (arguments, surface) = (self.arguments.to_string(), self.surface.to_string());
        let always =
            [&self.tool, &self.identity, &self.outcome, &surface, &arguments].map(String::as_str);
        let sometimes = [
            self.origin.as_deref(),
            self.message.as_deref(),
            self.workspace.as_ref().map(Workspace::as_str),
            self.session.as_ref().map(SessionId::as_str),
        ];
        let text = always
            .into_iter()
            .chain(sometimes.into_iter().flatten())
            .collect::<Vec<_>>()
            .join(" ")
            .to_lowercase();
        words.split_whitespace().all(|word| text.contains(word))
    }

    pub fn is_refusal(&self) -> bool {
        self.outcome != Self::OK && self.outcome != Self::UNFINISHED
    }
}

/// An authority's timestamp of a seal.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stamp {
    pub time: String,
    /// A sentence, if `verify` will not be able to check it.
    pub doubt: Option<String>,
}
