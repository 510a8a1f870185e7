//! Credentials, and proofs of some of their claims.
//!
//! Both formats share SD-JWT's layout: the issuer's JWT, a part for each claim, and in a proof the
//! holder's JWT, joined by `~`. They differ in how the issuer's JWT commits to the parts.

#[cfg(feature = "signatures")]
mod signed;
mod view;

#[cfg(feature = "signatures")]
pub use signed::*;
pub use view::{Format, Holding, Listed, Listing, Marks, Metadata, Preview, Shown};
