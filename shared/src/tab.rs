//! A browser's tab, and the page in it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The browser's own number for a tab.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BrowserTab(pub i32);

/// The page that a tab shows. Its URL is already redacted.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PageInfo {
    pub url: String,
    pub title: String,
    pub http_status: Option<u16>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum History {
    Back,
    Forward,
    Reload,
}
