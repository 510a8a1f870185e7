//! What a search finds.

use serde::{Deserialize, Serialize};

use crate::id::{CaptureId, ClaimId, RunId};
use crate::session::Workspace;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hit {
    /// The capture's own words, which can be quoted as they stand.
    pub passage: String,
    pub capture: CaptureId,
    pub run: RunId,
    pub workspace: Workspace,
    pub captured_at: String,
    pub url: Option<String>,
    pub title: String,
    /// If a claim was found: the passage is one of its quotes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub claim: Option<HitClaim>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HitClaim {
    pub id: ClaimId,
    pub statement: String,
}
