//! Requests that could change something on a site: how they are told from reads, and what became of each.

mod body;
mod cover;
mod entered;
mod graphql;
mod judge;
mod outgoing;
mod polls;
mod telemetry;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::body::Body;
pub use self::cover::Cover;
pub use self::entered::Entered;
pub use self::judge::{Moment, Situation, Verdict, judge};
pub use self::outgoing::{Carrier, Outgoing};
pub use self::polls::Polls;
use crate::act::{Kind, Object, Submission};

/// The extension's number for a write that it holds.
pub type WriteId = u32;

/// What the extension tells the host of a tab, whether or not a command is under way.
#[derive(Debug, Serialize, Deserialize)]
pub enum News {
    /// The deed under way is for this element.
    Aimed(Object),
    /// These wait for one answer. `submission` lists them.
    Held {
        writes: Vec<WriteId>,
        submission: Box<Submission>,
    },
    Befell {
        write: WriteId,
        line: Line,
    },
}

/// What the host tells the extension of a tab's writes.
#[derive(Debug, Serialize, Deserialize)]
pub enum Order {
    Send(Vec<WriteId>, Fate),
    Drop(Vec<WriteId>, Fate),
    /// These kinds pass from now on, and no others.
    Allow(Vec<Kind>),
    /// The session has gone, so nobody can be asked. The document's writes fail until the person uses it.
    Abandon,
    /// The person has taken the tab back.
    End,
}

/// One write, in a result or in the log.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Line {
    pub method: String,
    pub url: String,
    pub fate: Fate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    /// It waits for the person.
    Held,
    /// Sent, as the person approved.
    Approved,
    /// Sent, as one of a kind that the person allows.
    Allowed,
    /// Sent, under `submit` access.
    Sent,
    /// Not sent: the person denied it, or did not answer.
    Denied,
    /// Not sent: the page gave it up or was left, or nobody could be asked.
    Lost,
    /// Not sent: it looks like telemetry, or came as the page was left, with nothing that was entered.
    Dropped,
    /// Not sent: it looks like a payment.
    Blocked,
}

impl Fate {
    pub fn is_sent(self) -> bool {
        matches!(self, Self::Approved | Self::Allowed | Self::Sent)
    }
}
