//! What the wallet tells the firewall and the person. None of it holds a private value.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::id::CredentialId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    Merkle,
    SdJwt,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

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
    /// The public JWK. It is the same in every proof from this credential, so it links them.
    pub holder_key: String,
    /// The claims asked for.
    pub claims: Vec<Shown>,
    /// Others that the issuer packed with those, and that leave with them.
    pub along: Vec<Shown>,
    /// What the issuer left in plain view, whichever claims are chosen.
    pub always: Vec<Shown>,
    /// The names of what does not leave.
    pub stays: Vec<String>,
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
}

/// The person's changes to which claims are private. Naming an object marks everything in it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Marks {
    /// A claim in both lists is private.
    pub private: Vec<String>,
    pub disclosable: Vec<String>,
}
