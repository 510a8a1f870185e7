//! What a search finds.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::id::{CaptureId, ClaimId, RunId};
use crate::record::Provenance;
use crate::session::Workspace;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Hit {
    /// The capture's own words, which can be quoted as they stand.
    pub passage: String,
    pub capture: CaptureId,
    pub run: RunId,
    pub workspace: Workspace,
    pub captured_at: String,
    pub url: Option<String>,
    pub title: String,
    /// How the capture was obtained. What an agent supplied may not be from its `url` at all.
    pub source: String,
    /// For text that was made from an artifact: which kind it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub derived: Option<String>,
    pub by: FoundBy,
    /// If a claim was found: the passage is one of its quotes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub claim: Option<HitClaim>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FoundBy {
    Words,
    Meaning,
}

impl Hit {
    /// What a reader should know before trusting the passage.
    pub fn remarks(&self) -> Vec<String> {
        let supplied = (self.source == Provenance::AGENT).then(|| "supplied by an agent".into());
        let derived = self.derived.as_ref().map(|kind| kind.replace('_', " "));
        let similar = (self.by == FoundBy::Meaning).then(|| "similar in meaning".into());
        [supplied, derived, similar].into_iter().flatten().collect()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct HitClaim {
    pub id: ClaimId,
    pub statement: String,
}
