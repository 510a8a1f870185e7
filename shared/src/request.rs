//! Requests: the one way in which an agent gets more from the person than it has.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::catalogue::Surface;
use crate::digest::Sha256;
use crate::id::{RequestId, SessionId};
use crate::net::Origin;
use crate::session::Workspace;

/// What is asked for. It holds everything that the person is shown about it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Ask {
    /// To open and read pages of an origin.
    Origin {
        origin: Origin,
        /// The origin that the agent opened, if that sent it on to this one.
        via: Option<Origin>,
    },
}

impl Ask {
    pub fn origin_to_open(&self) -> Option<&Origin> {
        match self {
            Self::Origin { origin, .. } => Some(origin),
        }
    }

    /// Whether an answer to one is an answer to the other.
    pub fn is_same(&self, other: &Self) -> bool {
        self == other
            || self.origin_to_open().is_some_and(|own| other.origin_to_open() == Some(own))
    }

    /// One sentence with none of the requester's words, fit for a locked screen.
    pub fn gist(&self) -> &'static str {
        match self {
            Self::Origin { .. } => "An agent asks to open a site that you have not allowed.",
        }
    }
}

/// The person's part of an approval.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Choice {
    /// As asked. An origin is allowed for that session alone.
    #[default]
    AsAsked,
    /// The origin goes on the standing list.
    Always,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Pending,
    Granted,
    Used,
    /// By the person, before or after granting it.
    Denied,
    /// Not answered, or not used, in time.
    Expired,
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A request as the person sees it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub id: RequestId,
    pub session: SessionId,
    pub surface: Surface,
    pub workspace: Workspace,
    pub ask: Ask,
    /// Of the stored `ask`. An approval names it, and so covers only what was shown.
    pub digest: Sha256,
    pub state: State,
    /// Seconds since 1970.
    pub asked_at: i64,
    /// When it lapses: unanswered if pending, unused if granted.
    pub expires_at: i64,
}
