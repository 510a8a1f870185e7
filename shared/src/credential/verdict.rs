//! What a verifier answers, and the table of its stable reason codes.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::net::Origin;
use crate::spelling::shown_as_serialized;
use crate::text::shorten;
use crate::wallet::{Metadata, Status};

/// Why a proof or credential was rejected. Sites match on these, so none is ever renamed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    Unreadable,
    Malformed,
    UnboundProof,
    UntrustedIssuer,
    ForgedIssuerSignature,
    ForgedHolderSignature,
    ExpiredCredential,
    CredentialNotYetValid,
    WrongType,
    WrongFormat,
    ExpiredProof,
    WrongAudience,
    WrongPurpose,
    WrongNonce,
    ReplayedNonce,
    MissingClaim,
    ExtraClaim,
    DuplicateClaim,
    AlteredClaim,
    GrantWidened,
    GrantInFuture,
    RevokedCredential,
    StatusUnavailable,
}

shown_as_serialized!(Fault);

impl Fault {
    /// Messages repeat names from the input, so they are cut.
    pub(super) fn because(self, message: impl AsRef<str>) -> Problem {
        Problem { code: self, message: shorten(message.as_ref(), 500) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{message}")]
pub struct Problem {
    pub code: Fault,
    pub message: String,
}

/// What an accepted proof establishes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Accepted {
    /// Exactly the claims requested. A value may well be `false`.
    pub claims: Map<String, Value>,
    pub credential: Metadata,
    pub audience: Origin,
    pub nonce: String,
    pub approved_at: i64,
    pub expires_at: i64,
    /// `valid` or `unchecked`, if its issuer can take the credential back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<Status>,
}

/// The verifier's answer. A rejected proof yields no claims, so none can be used by mistake.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Verdict {
    ok: bool,
    #[serde(flatten)]
    accepted: Option<Accepted>,
    problems: Vec<Problem>,
}

impl Verdict {
    /// The answer for a sound proof whose nonce turns out to be spent.
    pub fn replayed() -> Self {
        let message = "a proof with this nonce was accepted before; ask again with a fresh nonce";
        Err(vec![Fault::ReplayedNonce.because(message)]).into()
    }

    pub fn accepted(&self) -> Option<&Accepted> {
        self.accepted.as_ref()
    }

    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }
}

impl From<Result<Accepted, Vec<Problem>>> for Verdict {
    fn from(result: Result<Accepted, Vec<Problem>>) -> Self {
        match result {
            Ok(accepted) => Self { ok: true, accepted: Some(accepted), problems: Vec::new() },
            Err(problems) => Self { ok: false, accepted: None, problems },
        }
    }
}
