//! The tools for a session and its tabs.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::export::Asked;
use crate::id::{RunId, SessionId, TabId};
use crate::net::{Pattern, WebUrl};
use crate::record::Warning;
use crate::session::{Access, Budget, Workspace};
use crate::tab::History;

tools! {
    /// Show what this session may do: its access level, allowed origins, budget left, open tabs,
    /// attachments, current run and the requests that wait for the person.
    Status -> Standing { name: "waybill_status", title: "Session status", effect: Reads }

    /// Load a URL, or move through a tab's history, and wait until the page has settled. Then
    /// read it with waybill_capture, or list its controls with waybill_snapshot.
    Open -> Opened { name: "waybill_open", title: "Open a page", effect: Browses }

    /// Close one of this session's tabs. Its captures stay.
    Close -> Closed { name: "waybill_close", title: "Close a tab", effect: Ends, untrusted: false }

    /// The budget left to this site's session, its current run and its requests.
    PageStatus -> Basics {
        name: "waybill_status", title: "Session status", effect: Reads, untrusted: false, surfaces: PAGES
    }
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Status {}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PageStatus {}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Basics {
    pub session: SessionId,
    /// The highest on any origin.
    pub access: Access,
    #[schemars(with = "Vec<String>")]
    pub allowed_origins: Vec<Pattern>,
    pub budget_left: Budget,
    pub stopped: bool,
    #[serialize_always]
    pub run: Option<RunId>,
    pub pending_requests: Vec<Asked>,
    /// How many did not fit.
    pub more_allowed_origins: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub struct Standing {
    #[serde(flatten)]
    pub basics: Basics,
    pub access_by_origin: BTreeMap<String, Access>,
    pub ranker: Ranker,
    pub workspace: Workspace,
    /// `personal` or `isolated`.
    pub browser: &'static str,
    pub attachments: Vec<String>,
    /// The names that waybill_fill takes as `secret`, each with its origin.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub secrets: BTreeMap<String, String>,
    pub tabs: Vec<Tab>,
}

#[derive(Serialize, JsonSchema)]
pub struct Ranker {
    pub installed: bool,
    pub provider: Option<String>,
    pub remote: Option<String>,
    pub threshold: f64,
}

#[derive(Serialize, JsonSchema)]
pub struct Tab {
    pub tab: TabId,
    /// It is the person's own.
    pub shared: bool,
    pub untrusted: Heading,
}

#[derive(Serialize, JsonSchema)]
pub struct Heading {
    pub url: String,
    pub title: String,
}

#[skip_serializing_none]
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Open {
    /// The http or https URL to load.
    pub url: Option<WebUrl>,
    /// Go back or forward, or reload, in place of loading a URL.
    pub history: Option<History>,
    /// The tab to use, or "new" for another. Default: the tab used last.
    pub tab: Option<TabId>,
}

#[derive(Serialize, JsonSchema)]
pub struct Opened {
    pub tab: Option<TabId>,
    pub http_status: Option<u16>,
    pub untrusted: Heading,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
}

#[skip_serializing_none]
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Close {
    /// Default: the tab used last.
    pub tab: Option<TabId>,
}

#[derive(Serialize, JsonSchema)]
pub struct Closed {
    pub closed: Option<TabId>,
}
