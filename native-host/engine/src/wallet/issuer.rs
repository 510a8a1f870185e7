//! Finding the keys of a credential's issuer.

use waybill_shared::credential::{Credential, Issuers};
use waybill_shared::refusal::Refusal;

use super::web::{Web, address, nonconforming};

/// The top of its own chain of certificates, or else those that its `iss` publishes.
pub fn keys(credential: &Credential, web: &Web) -> Result<Issuers, Refusal> {
    let certified = credential.stated_issuer().filter(|_| credential.has_chain());
    certified.map_or_else(|| published(&credential.metadata().issuer, web), Ok).map_err(|refusal| {
        Refusal {
            message: format!("the issuer's keys cannot be found: {}", refusal.message),
            ..refusal
        }
    })
}

pub fn published(name: &str, web: &Web) -> Result<Issuers, Refusal> {
    let issuer = address(name)?;
    let metadata = web.well_known(&issuer, &["jwt-vc-issuer"], "issuer")?;
    let set = match metadata["jwks_uri"].as_str() {
        Some(uri) => web.json("keys", &address(uri)?)?,
        None => metadata,
    };
    set.to_string()
        .parse()
        .map_err(|error| nonconforming(issuer.origin(), &format!("what it publishes is {error}")))
}
