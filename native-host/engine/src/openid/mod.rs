//! The wallet's side of OpenID4VCI 1.0 and OpenID4VP 1.0.

pub mod issuance;
mod jwe;
pub mod offer;
pub mod request;
pub mod response;
mod token;
