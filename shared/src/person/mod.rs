//! What the person sees and does, in the popup and the library. No tool reaches any of it.

mod hit;
mod library;
mod review;
mod secrets;
mod stats;

use serde::{Deserialize, Serialize};

pub use self::hit::{FoundBy, Hit, HitClaim};
pub use self::library::{CaptureView, LogLine, RunDetail, RunSummary, Saved};
pub use self::review::{BundlePreview, CapturePreview, Leaving, Review};
pub use self::secrets::{Finding, Secrets};
pub use self::stats::{DayStats, Stats, ToolStats};
use crate::act::{Attachment, Kind};
use crate::digest::Sha256;
use crate::id::{CaptureId, ClaimId, CredentialId, RequestId, RunId, SessionId};
use crate::net::{AllowList, Origin, Pattern};
use crate::record::{Disclosure, Warning};
use crate::request::{Choice, Request};
use crate::session::{Access, Budget, Surface, Workspace};
use crate::tab::BrowserTab;
use crate::wallet::Marks;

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

impl SessionView {
    /// Whether it may read `origin` by a grant of its own.
    pub fn was_given(&self, origin: &Origin) -> bool {
        self.granted.contains(origin)
            || self.tabs.iter().any(|tab| tab.opens.as_ref() == Some(origin))
    }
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

/// Something that the person does. Unless its comment names an answer, that is `null`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// Adds a site, or changes it.
    Allow {
        pattern: Pattern,
        access: Access,
        wallet: bool,
    },
    Disallow {
        pattern: Pattern,
    },
    /// Answers the [`Review`] of an export, as `choice` narrows it.
    Review {
        request: RequestId,
        choice: Choice,
    },
    Approve {
        request: RequestId,
        digest: Sha256,
        choice: Choice,
    },
    /// Turns a request down, or revokes its grant.
    Deny {
        request: RequestId,
    },
    /// Gives a session a tab, and with it the origin that the person sees in it.
    Share {
        session: SessionId,
        tab: BrowserTab,
        origin: Origin,
    },
    Unshare {
        tab: BrowserTab,
    },
    /// Takes back an origin that one session was let read.
    Ungrant {
        session: SessionId,
        origin: Origin,
    },
    /// Takes back an [`Allowance`].
    AskAgain {
        allowance: i64,
    },
    /// Gives a session a file that it may upload.
    Attach {
        session: SessionId,
        file: Attachment,
    },
    Detach {
        session: SessionId,
        name: String,
    },
    Stop {
        session: SessionId,
    },
    Renew {
        session: SessionId,
    },
    /// Captures a tab, and claims the quote if there is one. Answers [`Cited`].
    Cite {
        tab: BrowserTab,
        origin: Origin,
        quote: Option<String>,
        statement: Option<String>,
    },
    RenameProfile {
        name: String,
    },
    DismissEvictions,
    /// Answers some [`RunSummary`]s, newest first.
    Runs {
        skip: u32,
    },
    /// Answers [`RunDetail`].
    Run {
        run: RunId,
    },
    /// Answers some [`Hit`]s of every workspace, best first.
    Search {
        words: String,
        skip: u32,
    },
    /// Answers [`Stats`].
    Stats,
    /// Answers a PNG in base64.
    Screenshot {
        capture: CaptureId,
    },
    /// Answers some [`LogLine`]s, newest first.
    Log {
        refused: bool,
        before: Option<i64>,
    },
    /// Answers the [`BundlePreview`] of what `Save` would write.
    Preview {
        run: RunId,
        disclosure: Disclosure,
    },
    /// Seals the run if need be, and writes its bundle. Answers [`Saved`].
    Save {
        run: RunId,
        disclosure: Disclosure,
        /// How many captures and claims the person was shown.
        shown: Option<(usize, usize)>,
    },
    Delete {
        run: RunId,
    },
    /// Checks a written answer in a new run, whose id is the answer.
    Check {
        document: String,
        /// Pages of the standing list load in the person's own browser.
        with_logins: bool,
    },
    /// Copies runs into a new one, whose id is the answer.
    Join {
        runs: Vec<RunId>,
    },
    /// Answers the wallet's `Listing`.
    Wallet,
    /// Answers the public JWK of a fresh holder key, as text.
    NewHolderKey,
    ImportCredential {
        text: String,
    },
    MarkCredential {
        credential: CredentialId,
        marks: Marks,
    },
    RemoveCredential {
        credential: CredentialId,
    },
}

impl Action {
    /// The only page from which it is taken.
    pub fn surface(&self) -> Surface {
        match self {
            Self::Runs { .. }
            | Self::Run { .. }
            | Self::Search { .. }
            | Self::Stats
            | Self::Screenshot { .. }
            | Self::Log { .. }
            | Self::Preview { .. }
            | Self::Save { .. }
            | Self::Delete { .. }
            | Self::Join { .. }
            | Self::Check { .. }
            | Self::Wallet
            | Self::NewHolderKey
            | Self::ImportCredential { .. }
            | Self::MarkCredential { .. }
            | Self::RemoveCredential { .. } => Surface::Library,
            _ => Surface::Popup,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cited {
    pub run: RunId,
    pub capture: CaptureId,
    pub claim: Option<ClaimId>,
    pub warnings: Vec<Warning>,
}
