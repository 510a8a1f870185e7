//! What the extension and the host say to each other over native messaging.

mod command;
mod outcome;
mod piece;

use serde::{Deserialize, Serialize};

pub use self::command::{Command, Destination, Powers, Purpose, Reach, Tenure};
pub use self::outcome::{Captured, Failure, Outcome, Response};
pub use self::piece::{Assembler, Piece};
use crate::net::Origin;
use crate::person::{Action, Eviction, Overview};
use crate::refusal::Answer;
use crate::tab::BrowserTab;
use crate::write::News;

/// The name under which the host is registered with the browser.
pub const HOST_NAME: &str = "org.waybill.host";

/// Both sides are built together, and talk only if this matches.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// From the host. The first two keep their shape in every version.
#[derive(Debug, Serialize, Deserialize)]
pub enum ToBrowser {
    /// The host is of this other version, and will do nothing.
    Mismatch {
        version: String,
    },
    /// The extension's files have been replaced with those of this build.
    Reload {
        stamp: String,
    },
    /// This browser is a throw-away one. It takes commands, and makes no calls.
    Isolated,
    Command {
        id: u64,
        command: Command,
    },
    /// Nobody waits for this command any more. It is still answered, at once: as cancelled if it
    /// has not touched the page, and else with what it has done.
    Cancel {
        id: u64,
    },
    Answer {
        id: u64,
        answer: Answer,
    },
    Overview(Box<Overview>),
}

/// From the extension.
#[derive(Debug, Serialize, Deserialize)]
pub enum ToHost {
    Hello(Hello),
    Done { id: u64, outcome: Result<Outcome, Failure> },
    Ask { id: u64, question: Question },
    // Whoever asked this question has given up or gone. It is still answered.
    Cancel { id: u64 },
    // What a deed has set off comes before its answer.
    News { tab: BrowserTab, news: News },
}

/// The extension's first message. Every version can read every other's.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Hello {
    pub version: String,
    /// The build that is running, if `waybill install` unpacked it.
    pub stamp: Option<String>,
    /// Random, and kept by the browser profile.
    pub profile: String,
    /// Random, and kept until the browser ends. Tab numbers mean nothing in another run.
    pub run: String,
    /// Like "Microsoft Edge".
    pub brand: String,
}

/// What the extension brings to the host, having checked who sent it.
#[derive(Debug, Serialize, Deserialize)]
pub enum Question {
    /// From a page, or else from the desk. The input is JSON text, as yet unread.
    Call {
        page: Option<CallingPage>,
        tool: String,
        input: String,
    },
    /// The `requests` of a page's `navigator.credentials.get`, as JSON text. The answer is the
    /// credential's `protocol` and `data`, or null if they are for the browser.
    Present {
        page: CallingPage,
        requests: String,
    },
    Evicted(Eviction),
    Act(Action),
    /// A session's tab has been closed.
    Closed(BrowserTab),
}

/// The top document of a tab, as the browser reported it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CallingPage {
    pub origin: Origin,
    pub tab: BrowserTab,
    pub document: String,
}

/// The most bytes of JSON that a page may send with a call.
pub const MAX_PAGE_INPUT: usize = 200_000;
