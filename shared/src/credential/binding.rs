//! What the holder signs, which ties a proof to one audience, one request and one approval.

use serde::{Deserialize, Serialize};

use crate::digest::Sha256;
use crate::net::Origin;

pub const TYPE: &str = "kb+jwt";

/// The approved request that a proof answers. Times are seconds since 1970.
#[derive(Clone, Debug)]
pub struct Binding {
    pub audience: Origin,
    pub purpose: String,
    pub nonce: String,
    pub approved_at: i64,
    /// At most `approved_at` plus the request's `ttl_seconds`, or verifiers find the grant widened.
    pub expires_at: i64,
    /// The id of the request that was granted.
    pub request: String,
    /// The digest of what the person saw. That includes claims which they went on to untick, and a
    /// few booleans are guessed from a plain hash at once, so a proof carries it only blinded.
    pub review: Sha256,
}

/// The payload of the holder's JWT: RFC 9901's four members, then Waybill's.
#[derive(Serialize, Deserialize)]
pub struct Payload {
    pub iat: i64,
    pub aud: String,
    pub nonce: String,
    /// The hash of the issuer's JWT and the parts disclosed.
    pub sd_hash: String,
    pub exp: i64,
    pub purpose: String,
    pub grant: Grant,
}

#[derive(Serialize, Deserialize)]
pub struct Grant {
    pub request: String,
    pub review: Sha256,
    pub approved_at: i64,
    pub claims: Vec<String>,
}
