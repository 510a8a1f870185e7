//! The inputs of the tools for many pages at once.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::id::JobId;
use crate::net::WebUrl;
use crate::parts::Part;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Search {
    pub query: String,
    pub cursor: Option<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Queue {
    #[schemars(with = "Option<Vec<String>>")]
    pub urls: Option<Vec<WebUrl>>,
    pub parts: Option<Vec<Part>>,
    pub job: Option<JobId>,
}
