//! The inputs of the tools that take instructions. A field's doc comment is the description that an agent reads.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::id::TabId;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Find {
    pub instruction: String,
    pub action: Action,
    pub value: Option<String>,
    pub tab: Option<TabId>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Steps {
    /// Opened first.
    pub url: Option<String>,
    pub steps: Vec<Step>,
    pub tab: Option<TabId>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Step {
    /// Says which one control is meant.
    pub instruction: String,
    pub action: Action,
    /// The text or option.
    pub value: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Click,
    Fill,
    Select,
}
