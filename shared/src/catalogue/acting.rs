//! The inputs of the tools that act on a page. A field's doc comment is the description that an agent reads.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::act::{Direction, Key};
use crate::id::TabId;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Snapshot {
    /// Only those with these words in or near them.
    pub find: Option<String>,
    pub cursor: Option<String>,
    pub tab: Option<TabId>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Click {
    /// From waybill_snapshot.
    pub r#ref: String,
    pub tab: Option<TabId>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Fill {
    pub r#ref: String,
    /// Text, an option's label, true or false, or a date like 2030-12-31.
    pub value: String,
    pub tab: Option<TabId>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Press {
    pub key: Key,
    pub r#ref: Option<String>,
    pub tab: Option<TabId>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Scroll {
    pub direction: Option<Direction>,
    pub r#ref: Option<String>,
    pub tab: Option<TabId>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Upload {
    pub r#ref: String,
    pub attachment: String,
    pub tab: Option<TabId>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Dialog {
    pub accept: bool,
    /// For a prompt.
    pub text: Option<String>,
    pub tab: Option<TabId>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SiteTools {
    pub cursor: Option<String>,
    pub tab: Option<TabId>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SiteCall {
    pub name: String,
    pub input: Option<Map<String, Value>>,
    pub tab: Option<TabId>,
}
