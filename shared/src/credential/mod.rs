//! Credentials, and proofs of some of their claims.
//!
//! Both formats share SD-JWT's layout: the issuer's JWT, a part for each claim, and in a proof the
//! holder's JWT, joined by `~`. They differ in how the issuer's JWT commits to the parts.

mod binding;
mod envelope;
mod field;
mod held;
mod jwk;
mod jwt;
mod record;
mod sd_jwt;
mod tree;
mod verdict;
mod verify;

pub use binding::Binding;
pub use held::{Credential, Unavailable};
pub use jwk::{BadKey, Issuers, PublicKey, SecretKey};
pub use record::{BadRecord, Record};
pub use verdict::{Accepted, Fault, Problem, Verdict};
pub use verify::{BadRequest, Verifier};
