//! The tools that take instructions in words.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::element::Role;
use crate::id::TabId;
use crate::net::WebUrl;
use crate::record::Warning;
use crate::refusal::Refusal;

tools! {
    /// Find the control that an instruction means, without reading a snapshot. Returns refs with
    /// confidences, and says when it is unsure. It does not act. Without the local model, give the
    /// control's exact name.
    Find -> Found { name: "waybill_find", title: "Find a control", effect: Browses }

    /// Carry out up to 30 clicks and fills in one call, each naming its control in words. Stops
    /// at the first doubt or refusal, and says where to resume. Without the local model, give each
    /// control's exact name.
    Steps -> Walked { name: "waybill_steps", title: "Run steps", effect: Acts }
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Find {
    /// Which one control is meant, like "the email field".
    pub instruction: String,
    /// What you mean to do with it.
    pub action: Action,
    /// The text or option that you mean to give it.
    pub value: Option<String>,
    /// Default: the tab used last.
    pub tab: Option<TabId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Click,
    Fill,
    Select,
}

#[derive(Serialize, JsonSchema)]
pub struct Found {
    pub status: Outcome,
    pub tab: TabId,
    pub method: Method,
    pub inference_ms: f64,
    pub untrusted: Candidates,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Match,
    Done,
    ClarificationNeeded,
    Stopped,
}

/// The last thing that had a say in a ranking.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    Name,
    Embedding,
    CrossEncoder,
    Remote,
}

#[derive(Serialize, JsonSchema)]
pub struct Candidates {
    /// Best first.
    pub candidates: Vec<Candidate>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub flagged: Vec<String>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Candidate {
    pub r#ref: String,
    pub role: Role,
    pub name: String,
    pub confidence: f64,
    pub near: Option<String>,
    /// The option that the instruction asks for.
    pub option: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Steps {
    /// Load this URL before the first step.
    pub url: Option<WebUrl>,
    /// What to do, in order.
    pub steps: Vec<Step>,
    /// Default: the tab used last.
    pub tab: Option<TabId>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Step {
    /// Which one control is meant, like "the email field".
    pub instruction: String,
    /// select chooses an option, or ticks a box.
    pub action: Action,
    /// The text to fill in, or the option to select.
    pub value: Option<String>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Walked {
    pub status: Outcome,
    pub completed: usize,
    #[serialize_always]
    pub tab: Option<TabId>,
    /// The index of the step that was not done.
    pub resume_at: Option<usize>,
    pub hint: Option<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
    /// For the step that it was unsure of.
    pub untrusted: Option<Candidates>,
    /// The refusal that stopped it.
    pub reason: Option<Refusal>,
    pub log: Vec<Taken>,
    pub timings: Timings,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Taken {
    pub action: Action,
    pub r#ref: String,
    pub confidence: f64,
    pub method: Method,
    pub untrusted: Named,
    /// Always `(masked)`.
    pub value: Option<&'static str>,
    pub navigated: Option<bool>,
    /// If it led to an error page.
    pub http_status: Option<u16>,
    /// The codes of those that the action gave.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    pub new_tab: Option<TabId>,
    pub dialog: Option<String>,
    pub download: Option<&'static str>,
}

#[derive(Serialize, JsonSchema)]
pub struct Named {
    pub role: Role,
    pub name: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Timings {
    pub total_ms: f64,
    pub inference_ms: f64,
}
