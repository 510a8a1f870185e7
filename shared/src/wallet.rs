//! What the wallet tells the firewall and the person. None of it holds a private value.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::id::CredentialId;
use crate::net::Origin;
use crate::spelling::shown_as_serialized;
use crate::wording::count;

/// The members of the issuer's payload that are about the credential, not about the person.
pub const PLAIN_MEMBERS: &[&str] = &["iss", "vct", "iat", "nbf", "exp", "cnf", "_sd_alg"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    Merkle,
    SdJwt,
}

shown_as_serialized!(Format);

/// What a credential, and so each proof from it, says of itself. Times are seconds since 1970.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Metadata {
    pub format: Format,
    pub issuer: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub issued_at: Option<i64>,
    pub not_before: Option<i64>,
    pub expires_at: Option<i64>,
}

impl Metadata {
    pub fn is_expired(&self, now: i64) -> bool {
        self.expires_at.is_some_and(|end| end <= now)
    }

    pub fn is_valid(&self, now: i64) -> bool {
        !self.is_expired(now) && self.not_before.is_none_or(|start| start <= now)
    }
}

/// A credential as the firewall sees it: names, never values.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Holding {
    pub id: CredentialId,
    #[serde(flatten)]
    pub metadata: Metadata,
    /// The claims that may be disclosed, each with the others that cannot be parted from it.
    pub claims: BTreeMap<String, Vec<String>>,
    /// The names that are never disclosed, each with the claims that answer for it.
    pub private: BTreeMap<String, Vec<String>>,
    /// How much each value that may be disclosed tells, by its type: a boolean least.
    #[serde(default)]
    pub weights: BTreeMap<String, u32>,
}

/// A credential lacks a value that a verifier's query needs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    pub credential: CredentialId,
    pub query: String,
    /// Its place in the query. Without one, it is the issuer that will not do.
    pub claim: Option<usize>,
}

/// What an issuer's status list says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Valid,
    Revoked,
    Suspended,
    Unchecked,
}

shown_as_serialized!(Status);

impl Status {
    pub fn is_taken_back(self) -> bool {
        matches!(self, Self::Revoked | Self::Suspended)
    }
}

/// A credential's status when the wallet last looked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standing {
    pub state: Status,
    pub checked_at: Option<i64>,
    /// Why it is unchecked.
    pub reason: Option<String>,
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.state, &self.reason) {
            (Status::Valid, _) => write!(f, "not revoked"),
            (Status::Unchecked, Some(reason)) => write!(f, "unchecked: {reason}"),
            (Status::Unchecked, None) => write!(f, "not checked yet"),
            (state, _) => write!(f, "{state} by its issuer"),
        }
    }
}

/// A credential of which each verifier gets a copy of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Batch {
    pub copies: usize,
    pub unused: usize,
}

impl Batch {
    /// A sentence for the person, once it runs low.
    pub fn warning(self) -> Option<String> {
        match self.unused {
            0 => Some("No unused copy is left, so further verifiers can link their proofs. Ask the issuer for more.".to_owned()),
            left if left <= (self.copies / 4).max(1) => Some(format!("Copies are running low: enough for {}. Ask the issuer for more.", count(left, "more verifier"))),
            _ => None,
        }
    }
}

/// A name with its value as JSON text. Both are the issuer's words: show them as text only.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shown {
    pub name: String,
    pub value: String,
}

/// Everything of a credential that one proof would reveal, apart from salts, hashes and signatures.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Preview {
    #[serde(flatten)]
    pub metadata: Metadata,
    /// The public JWK.
    pub holder_key: String,
    /// The claims asked for.
    pub claims: Vec<Shown>,
    /// Others that the issuer packed with those, and that leave with them.
    pub along: Vec<Shown>,
    /// What the issuer left in plain view, whichever claims are chosen.
    pub always: Vec<Shown>,
    /// The names of what does not leave.
    pub stays: Vec<String>,
    /// It is from a copy that no other verifier has seen. Otherwise its key links it to other proofs.
    pub is_unlinkable: bool,
}

/// The wallet, for its owner.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    pub credentials: Vec<Listed>,
    /// A sentence for each file that could not be read.
    pub damaged: Vec<String>,
}

/// A credential, for its owner.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listed {
    pub id: CredentialId,
    #[serde(flatten)]
    pub metadata: Metadata,
    /// The claims that may be disclosed.
    pub claims: Vec<Shown>,
    /// The names that are never disclosed, each with the claims that answer for it.
    pub private: BTreeMap<String, Vec<String>>,
    /// Those of them that the person cannot offer: the issuer said so, or packed them with a private one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub locked: Vec<String>,
    /// What every proof reveals.
    pub always: Vec<Shown>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub batch: Option<Batch>,
    /// If its issuer can take it back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<Standing>,
    /// Where it was received from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Origin>,
}

/// The person's changes to which claims are private. Naming an object marks everything in it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Marks {
    /// A claim in both lists is private.
    pub private: Vec<String>,
    pub disclosable: Vec<String>,
}
