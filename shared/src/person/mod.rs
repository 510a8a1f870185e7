//! What the person sees and does, in the popup and the library. No tool reaches any of it.

mod action;
mod hit;
mod library;
mod review;
mod secrets;
mod stats;

use serde::{Deserialize, Serialize};

pub use self::action::{Action, Cited};
pub use self::hit::{FoundBy, Hit, HitClaim};
pub use self::library::{
    CaptureText, CaptureView, Copies, Destinations, LogLine, PublicKey, RunDetail, RunSummary,
    Saved, Stamp,
};
pub use self::review::{BundlePreview, CapturePreview, Leaving, Review};
pub use self::secrets::{Finding, Secrets};
pub use self::stats::{DayStats, Stats, ToolStats};
use crate::act::Kind;
use crate::id::{RunId, SessionId};
use crate::net::{AllowList, Origin, Pattern};
use crate::request::Request;
use crate::session::{Access, Budget, Surface, Workspace};
use crate::tab::BrowserTab;

/// The state of one personal browser. The host sends it whenever it changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    /// What `--profile` calls this browser profile.
    pub profile: String,
    pub sites: Vec<Site>,
    pub sessions: Vec<SessionView>,
    /// Those that wait for an answer, and grants that wait to be used. Oldest first.
    pub requests: Vec<Request>,
    pub allowances: Vec<Allowance>,
    pub evictions: Vec<Eviction>,
    /// Why nothing is allowed just now, such as a mistake in `config.toml`.
    pub problem: Option<String>,
    pub has_been_called: bool,
    pub has_captured: bool,
}

impl Overview {
    pub fn allowed(&self) -> AllowList {
        AllowList(self.sites.iter().map(|site| site.pattern.clone()).collect())
    }

    /// Whether the desk's session, or a page's, holds a grant to export.
    pub fn may_export(&self, workspace: &Workspace) -> bool {
        self.sessions.iter().any(|session| session.may_export && session.workspace == *workspace)
    }
}

/// An entry of the person's standing list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Site {
    pub pattern: Pattern,
    pub access: Access,
    /// It may be a proof's audience.
    pub wallet: bool,
    /// It is listed in `config.toml`, and can be removed only there.
    #[serde(default)]
    pub in_config: bool,
}

/// A kind of request that passes without a question.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Allowance {
    pub id: i64,
    #[serde(flatten)]
    pub kind: Kind,
    /// None if it is for every session.
    pub session: Option<SessionId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SessionView {
    pub id: SessionId,
    pub surface: Surface,
    pub workspace: Workspace,
    pub access: Access,
    /// If the agent was started with less than the person allows some site: the most that it may do.
    pub access_limit: Option<Access>,
    /// If it was started with a list of its own, which leaves out every other site.
    pub site_limit: Option<AllowList>,
    /// The origins that the person has let it alone read, apart from those of its shared tabs.
    pub granted: Vec<Origin>,
    pub calls_left: u32,
    pub navigations_left: u32,
    /// Seconds since 1970.
    pub expires_at: i64,
    /// What a renewal would give it.
    pub budget: Budget,
    pub stopped: bool,
    pub may_export: bool,
    pub tabs: Vec<TabView>,
    /// The names of the files that it may upload.
    pub attachments: Vec<String>,
    pub run: Option<RunId>,
    /// Its latest calls, newest first.
    pub recent: Vec<LogLine>,
}

impl SessionView {
    /// Whether it may read `origin` by a grant of its own.
    pub fn was_given(&self, origin: &Origin) -> bool {
        self.granted.contains(origin)
            || self.tabs.iter().any(|tab| tab.opens.as_ref() == Some(origin))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TabView {
    pub number: BrowserTab,
    pub url: String,
    pub title: String,
    /// The person's own tab, which they gave to the session.
    pub shared: bool,
    /// The origin that was shared with it.
    pub opens: Option<Origin>,
}

/// A page took the name of one of Waybill's page tools.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Eviction {
    pub origin: Origin,
    pub tool: String,
}
