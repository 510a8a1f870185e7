//! What the firewall answers, and the table of its stable reason codes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::RequestExport;
use crate::id::CredentialId;
use crate::spelling::shown_as_serialized;
use crate::text::shorten;

/// The requester is told the first two, and never what a pass holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "decision", rename_all = "snake_case")]
pub enum Decision {
    Blocked {
        reasons: Vec<Reason>,
    },
    Counterproposal {
        reasons: Vec<Reason>,
        /// The nearest request that passes.
        counterproposal: Box<RequestExport>,
    },
    /// The person may be asked.
    Pass {
        /// For a proof, the credential that answers it.
        credential: Option<CredentialId>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Reason {
    pub code: ReasonCode,
    pub message: String,
}

/// Agents match on these, so none is ever renamed or removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ReasonCode {
    InvalidInput,
    WrongAudience,
    WrongPurpose,
    InvalidNonce,
    AutoSubmit,
    NothingToOffer,
    RawFields,
    NotMinimal,
    LifetimeTooLong,
}

shown_as_serialized!(ReasonCode);

impl Decision {
    /// `nearest` is the request with all mended that can be.
    pub(super) fn of(
        reasons: Vec<Reason>,
        nearest: RequestExport,
        credential: Option<CredentialId>,
    ) -> Self {
        if reasons.is_empty() {
            Self::Pass { credential }
        } else if reasons.iter().all(|reason| reason.code.can_be_mended()) {
            Self::Counterproposal { reasons, counterproposal: Box::new(nearest) }
        } else {
            Self::Blocked { reasons }
        }
    }

    pub fn reasons(&self) -> &[Reason] {
        match self {
            Self::Blocked { reasons } | Self::Counterproposal { reasons, .. } => reasons,
            Self::Pass { .. } => &[],
        }
    }
}

impl ReasonCode {
    /// Messages repeat the caller's input, so they are cut to keep the result small.
    pub fn because(self, message: impl AsRef<str>) -> Reason {
        Reason { code: self, message: shorten(message.as_ref(), 400) }
    }

    fn can_be_mended(self) -> bool {
        matches!(self, Self::RawFields | Self::NotMinimal | Self::LifetimeTooLong)
    }
}
