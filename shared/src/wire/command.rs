//! What the host has the extension do, and how far that may go.

use serde::{Deserialize, Serialize};

use crate::act::{Deed, Direction, Kind};
use crate::digest::Sha256;
use crate::element::Handle;
use crate::firewall::{RequestExport, Situation};
use crate::net::{AllowList, Levels, WebUrl};
use crate::parts::{Options, Part};
use crate::tab::{BrowserTab, History};
use crate::veil::Veil;
use crate::write::Order;

/// Something for the extension to do.
#[derive(Debug, Serialize, Deserialize)]
pub enum Command {
    NewTab,
    Navigate {
        reach: Reach,
        to: Destination,
        purpose: Purpose,
    },
    Capture {
        reach: Reach,
        parts: Vec<Part>,
        options: Options,
    },
    Describe {
        reach: Reach,
    },
    LastResponse {
        tab: BrowserTab,
    },
    Close {
        tab: BrowserTab,
    },
    /// Run the request firewall.
    Screen {
        request: Box<RequestExport>,
        situation: Box<Situation>,
    },
    Snapshot {
        reach: Reach,
        /// Of a large page, little more than the controls in view will do.
        at_a_glance: bool,
        /// Visible text that has these words is listed too. They are in lower case.
        #[serde(default)]
        words: String,
    },
    /// All the controls. If the page is still as it was for the listing whose version is `known`,
    /// only the page is answered.
    Relist {
        reach: Reach,
        known: Option<Sha256>,
    },
    /// Answered once the page shows the words or, if `gone`, does not.
    Wait {
        reach: Reach,
        words: String,
        gone: bool,
        seconds: f64,
    },
    /// Let go of the tab, and bring it before the person.
    HandOver {
        tab: BrowserTab,
    },
    Scroll {
        reach: Reach,
        handle: Option<Handle>,
        direction: Option<Direction>,
    },
    SiteTools {
        reach: Reach,
    },
    /// `approved` is the seal of a submission whose grant the host has spent.
    Act {
        reach: Reach,
        deed: Box<Deed>,
        approved: Option<Sha256>,
    },
    Writes {
        tab: BrowserTab,
        order: Order,
    },
}

impl Command {
    pub fn reach(&self) -> Option<&Reach> {
        match self {
            Self::Navigate { reach, .. }
            | Self::Capture { reach, .. }
            | Self::Describe { reach }
            | Self::Snapshot { reach, .. }
            | Self::Relist { reach, .. }
            | Self::Wait { reach, .. }
            | Self::Scroll { reach, .. }
            | Self::SiteTools { reach }
            | Self::Act { reach, .. } => Some(reach),
            Self::NewTab
            | Self::LastResponse { .. }
            | Self::Close { .. }
            | Self::Screen { .. }
            | Self::HandOver { .. }
            | Self::Writes { .. } => None,
        }
    }
}

/// A tab, and how far a command may go in it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reach {
    pub tab: BrowserTab,
    pub allow: AllowList,
    pub tenure: Tenure,
    pub powers: Powers,
    /// The secrets that nothing from the tab may show.
    #[serde(default)]
    pub veil: Veil,
}

/// What a session may do beyond reading.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Powers {
    pub levels: Levels,
    /// The writes that need no approval.
    pub allowed: Vec<Kind>,
    pub has_navigations: bool,
}

impl Reach {
    /// Whether the tab may show what no picture is to hold.
    pub fn masks_pictures(&self) -> bool {
        self.tenure != Tenure::Isolated || !self.veil.is_empty()
    }

    /// Whether a frame at this URL or origin may be read, if its parent may.
    pub fn reads_frame(&self, address: &str) -> bool {
        match self.tenure {
            Tenure::Isolated => true,
            Tenure::Page { .. } => false,
            Tenure::Opened | Tenure::Shared => match address.parse() {
                Ok(origin) => self.allow.admits(&origin),
                Err(_) => {
                    ["about:", "data:", "null"].iter().any(|start| address.starts_with(start))
                }
            },
        }
    }
}

/// Whose tab it is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tenure {
    /// A session's, in a browser that holds nothing private. Every frame is read.
    Isolated,
    /// A session's, in the person's browser. Frames of origins not allowed are left out.
    Opened,
    /// The person's. Waybill lets go of it after each command.
    Shared,
    /// The person's, and this document in it is the caller. Only what it can see itself is read.
    Page { document: String },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Destination {
    Url(WebUrl),
    History(History),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    Open,
    /// A capture follows, which takes a file or a demand to log in as well as a page.
    Capture,
    /// And it wants the load's requests and certificate.
    Record,
}
