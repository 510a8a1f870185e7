//! What a verifier asks by OpenID4VP 1.0, and what an issuer offers by OpenID4VCI 1.0.

pub mod dcql;

use serde::{Deserialize, Serialize};

use crate::id::CredentialId;
use crate::net::{Origin, WebUrl};

/// A verifier's request, once it is known who will get the answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inquiry {
    /// That of the calling page, or of `response_uri`.
    pub verifier: Origin,
    /// What the holder signs as `aud`.
    pub audience: String,
    pub nonce: String,
    pub state: Option<String>,
    /// Without one, the answer goes to the calling page.
    pub response_uri: Option<WebUrl>,
    pub encryption: Option<Encryption>,
    pub query: dcql::Query,
}

/// The verifier's key for the response.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Encryption {
    /// A P-256 key, as a JWK.
    pub key: String,
    pub kid: Option<String>,
    pub cipher: Cipher,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Cipher {
    A128Gcm,
    A256Gcm,
}

/// What answers one of an inquiry's queries.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Answer {
    pub query: String,
    pub credential: CredentialId,
    pub claims: Vec<String>,
}

/// An issuer's offer, for the person. All but `issuer` is in the issuer's words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offered {
    /// The offer by value, since one by reference may be there only once.
    pub uri: String,
    pub issuer: WebUrl,
    pub name: Option<String>,
    pub credentials: Vec<OfferedCredential>,
    /// A sentence for each that Waybill cannot take.
    pub left_out: Vec<String>,
    /// How many copies of each are asked for.
    pub copies: usize,
    /// If it takes a transaction code: how to find that, or nothing.
    pub code: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OfferedCredential {
    pub configuration: String,
    pub kind: String,
    pub name: Option<String>,
    pub claims: Vec<String>,
}
