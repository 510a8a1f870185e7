//! A browser's tab, and the page in it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::record::Warning;

/// The browser's own number for a tab.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BrowserTab(pub i32);

/// The page that a tab shows. Its URL is already redacted.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PageInfo {
    pub url: String,
    pub title: String,
    pub http_status: Option<u16>,
    /// It was waited for, and was still loading or changing.
    #[serde(default)]
    pub unsettled: bool,
}

impl PageInfo {
    pub fn warning(&self) -> Option<Warning> {
        let message = "The page was still loading or changing, so more may come.";
        self.unsettled.then(|| Warning::new("not_settled", message))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum History {
    Back,
    Forward,
    Reload,
}
