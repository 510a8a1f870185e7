//! The part that signs or checks signatures, which the extension goes without.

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
