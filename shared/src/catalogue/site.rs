//! The tools for a page's own WebMCP tools.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use serde_with::skip_serializing_none;

use super::acting::Changes;
use crate::id::TabId;
use crate::record::Warning;

tools! {
    /// List the WebMCP tools that the page itself offers, with their input schemas.
    SiteTools -> Offered { name: "waybill_site_tools", title: "List site tools", effect: Browses }

    /// Call one of the page's own tools. Unless it is read-only, that needs the person's approval.
    SiteCall -> Changes { name: "waybill_site_call", title: "Call a site tool", effect: Acts }
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SiteTools {
    /// The `next` of an earlier result, to get more.
    pub cursor: Option<String>,
    /// Default: the tab used last.
    pub tab: Option<TabId>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Offered {
    pub tab: TabId,
    pub untrusted: Offers,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
    /// There is more: pass this back as `cursor`.
    pub next: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Offers {
    pub tools: Vec<Offer>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub flagged: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Offer {
    pub name: String,
    pub description: String,
    pub input_schema: Value,
    pub read_only: bool,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SiteCall {
    /// The tool's name, from waybill_site_tools.
    pub name: String,
    /// Its arguments, as its input schema describes them.
    pub input: Option<Map<String, Value>>,
    /// Default: the tab used last.
    pub tab: Option<TabId>,
}
