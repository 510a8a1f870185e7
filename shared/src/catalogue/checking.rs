//! The tools for a whole answer: whether its sources support it, and whether they still do.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::gate::{Change, State};
use crate::id::{ClaimId, RunId};
use crate::record::{Reason, Ruling, Tally};

tools! {
    /// Check a written answer against the pages that it cites. Each statement gets a verdict with
    /// reasons, and becomes a claim on its passages. Pages that the run lacks are loaded without any
    /// login. Mend what is not supported, and check again: the new answer replaces the old.
    Check -> Checked { name: "waybill_check", title: "Check an answer", effect: Browses }

    /// Load a run's cited pages again, into a new run, and say of each claim whether its passages
    /// are still there.
    Recheck -> Rechecked { name: "waybill_recheck", title: "Recheck a run", effect: Browses }
}

#[skip_serializing_none]
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Check {
    /// The answer itself, as Markdown, plain text or HTML, with links, footnotes or numbered sources.
    pub document: Option<String>,
    /// The run whose captures count as sources. Default: the current run.
    pub run: Option<RunId>,
    /// In place of a document: an earlier result's `next`.
    pub cursor: Option<String>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Checked {
    pub run: RunId,
    /// In the document's order.
    pub statements: Vec<CheckedStatement>,
    /// Of all statements, by verdict.
    pub counts: Tally,
    pub untrusted: StatementPassages,
    pub next: Option<String>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct CheckedStatement {
    pub text: String,
    pub verdict: Ruling,
    pub sources: Vec<String>,
    pub reasons: Vec<Reason>,
    /// The model that read the passages, or `words` if only words and figures were compared.
    pub method: Option<String>,
    pub claim: Option<ClaimId>,
}

#[derive(Serialize, JsonSchema)]
pub struct StatementPassages {
    /// For each statement, its sources' own words.
    pub passages: Vec<Vec<String>>,
}

#[skip_serializing_none]
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Recheck {
    /// Default: the current run.
    pub run: Option<RunId>,
    /// In place of a run: an earlier result's `next`.
    pub cursor: Option<String>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Rechecked {
    /// The new run, which has the pages as they are now.
    pub run: RunId,
    pub claims: Vec<ClaimState>,
    pub untrusted: Changes,
    pub next: Option<String>,
}

#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct ClaimState {
    pub claim: ClaimId,
    pub state: State,
    /// Why a page is unreachable.
    pub reason: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Changes {
    /// For each claim.
    pub claims: Vec<Change>,
}
