//! Requests: the one way in which an agent gets more from the person than it has.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::act::Submission;
use crate::digest::Sha256;
use crate::firewall::{BundleRequest, ProofRequest, Reason};
use crate::id::{CredentialId, RequestId, SessionId, TabId};
use crate::net::Origin;
use crate::openid::{Answer, Inquiry};
use crate::record::Disclosure;
use crate::session::{Surface, Workspace};
use crate::spelling::shown_as_serialized;

/// What is asked for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Ask {
    /// To open and read pages of an origin.
    Origin {
        origin: Origin,
        /// The origin that the agent opened, if that sent it on to this one.
        via: Option<Origin>,
    },
    /// To give an audience some claims of a credential. Their values stay in the wallet until then.
    Proof { purpose: String, audience: Origin, credential: CredentialId, proof: Box<ProofRequest> },
    /// To answer a standard verifier.
    Presentation(Box<Presentation>),
    /// To hand over a sealed run's bundle.
    Bundle {
        purpose: String,
        #[serde(flatten)]
        bundle: BundleRequest,
        root: Sha256,
    },
    /// To do one thing that sends, deletes or changes something, with exactly these values.
    Submission(Box<Submission>),
    /// That the person does something in a tab, which is theirs until they answer.
    Handover {
        tab: TabId,
        /// Of the tab's page, as the browser reported it.
        origin: Origin,
        /// In the agent's words.
        reason: String,
    },
}

impl Ask {
    pub fn origin_to_open(&self) -> Option<&Origin> {
        match self {
            Self::Origin { origin, .. } => Some(origin),
            Self::Proof { .. }
            | Self::Presentation(_)
            | Self::Bundle { .. }
            | Self::Submission(_)
            | Self::Handover { .. } => None,
        }
    }

    /// The one that it is about.
    pub fn site(&self) -> Option<&Origin> {
        match self {
            Self::Origin { origin, .. }
            | Self::Handover { origin, .. }
            | Self::Proof { audience: origin, .. } => Some(origin),
            Self::Submission(submission) => Some(&submission.origin),
            Self::Presentation(presentation) => Some(&presentation.inquiry.verifier),
            Self::Bundle { .. } => None,
        }
    }

    /// Those that a proof would come from.
    pub fn credentials(&self) -> Vec<&CredentialId> {
        match self {
            Self::Proof { credential, .. } => vec![credential],
            Self::Presentation(presentation) => {
                presentation.answers.iter().map(|answer| &answer.credential).collect()
            }
            Self::Origin { .. }
            | Self::Bundle { .. }
            | Self::Submission(_)
            | Self::Handover { .. } => Vec::new(),
        }
    }

    /// A proof's verifier, and its nonce.
    pub fn challenge(&self) -> Option<(&Origin, &str)> {
        match self {
            Self::Proof { audience, proof, .. } => Some((audience, &proof.nonce)),
            Self::Presentation(presentation) => {
                Some((&presentation.inquiry.verifier, &presentation.inquiry.nonce))
            }
            Self::Origin { .. }
            | Self::Bundle { .. }
            | Self::Submission(_)
            | Self::Handover { .. } => None,
        }
    }

    /// Whether its grant is spent by `waybill_export`.
    pub fn is_export(&self) -> bool {
        match self {
            Self::Proof { .. } | Self::Presentation(_) | Self::Bundle { .. } => true,
            Self::Origin { .. } | Self::Submission(_) | Self::Handover { .. } => false,
        }
    }

    /// What is left of it once the person has made `choice`. That can only take away.
    #[must_use]
    pub fn narrowed(mut self, choice: &Choice) -> Self {
        match (&mut self, choice) {
            (Self::Proof { proof, .. }, Choice::Without(unticked)) => {
                proof.claims.retain(|claim| !unticked.contains(claim))
            }
            (Self::Bundle { bundle, .. }, Choice::CitedOnly) => bundle.disclose = Disclosure::Cited,
            (
                Self::Origin { .. }
                | Self::Proof { .. }
                | Self::Presentation(_)
                | Self::Bundle { .. }
                | Self::Submission(_)
                | Self::Handover { .. },
                _,
            ) => {}
        }
        self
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
            Self::Proof { .. } | Self::Presentation(_) => "Your wallet is asked for a proof.",
            Self::Bundle { .. } => "An agent asks to take away a bundle of evidence.",
            Self::Submission(_) => "An agent asks to send something to a site.",
            Self::Handover { .. } => "An agent asks you to do something in a tab.",
        }
    }
}

/// An inquiry as it is put to the person.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Presentation {
    pub inquiry: Inquiry,
    /// In the words of the agent that brought it.
    pub purpose: Option<String>,
    /// Empty if the wallet cannot answer. The person is asked even so, or the verifier could tell.
    pub answers: Vec<Answer>,
    /// Why it cannot.
    pub reasons: Vec<Reason>,
}

/// The person's part of an approval.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Choice {
    /// As asked. An origin is allowed for that session alone.
    #[default]
    AsAsked,
    /// The origin goes on the standing list. Submissions of this kind pass on their site from now on.
    Always,
    /// Submissions of this kind pass until the session ends.
    ForSession,
    /// A proof without these claims.
    Without(Vec<String>),
    /// A bundle cut down to its cited sentences.
    CitedOnly,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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

shown_as_serialized!(State);

/// A request as the person sees it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub id: RequestId,
    pub session: SessionId,
    pub surface: Surface,
    pub workspace: Workspace,
    /// Once granted, as the person narrowed it.
    pub ask: Ask,
    /// Of the stored `ask`. An approval names it, or for an export that of its review, and so covers
    /// only what was shown.
    pub digest: Sha256,
    pub state: State,
    /// Seconds since 1970.
    pub asked_at: i64,
    /// When it lapses: unanswered if pending, unused if granted.
    pub expires_at: i64,
}
