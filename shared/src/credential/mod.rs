//! Credentials, and proofs of some of their claims.
//!
//! Both formats share SD-JWT's layout: the issuer's JWT, a part for each claim, and in a proof the
//! holder's JWT, joined by `~`. They differ in how the issuer's JWT commits to the parts.

mod binding;
mod envelope;
mod field;
mod held;
mod issuers;
mod jwk;
mod jwt;
mod matching;
mod record;
mod sd_jwt;
mod status;
mod tree;
mod verdict;
mod verify;

pub use binding::Binding;
pub use held::{Credential, Unavailable};
pub use issuers::Issuers;
pub use jwk::{BadKey, PublicKey, SecretKey};
pub use jwt::Jwt;
pub use record::{BadRecord, Record};
pub use status::StatusEntry;
pub use verdict::{Accepted, Fault, Problem, Verdict};
pub use verify::{BadRequest, Verifier, verify_presentation};
