//! The part of a DCQL query that depends on values, which the firewall never sees.

use base64::prelude::*;
use serde_json::Value;

use super::Credential;
use crate::openid::dcql::{ClaimQuery, Query, Step};
use crate::wallet::Mismatch;
use crate::x509::Chain;

impl Credential {
    pub fn mismatches(&self, query: &Query) -> Vec<Mismatch> {
        let (mut all, content) = (Vec::new(), self.content());
        let chain = Chain::in_header(&self.envelope.issuer.header);
        let keys: Vec<_> = chain
            .iter()
            .flat_map(Chain::authority_keys)
            .map(|key| BASE64_URL_SAFE_NO_PAD.encode(key))
            .collect();
        for wanted in &query.credentials {
            // Other kinds of authority need lists that only the verifier has, so it is left to judge.
            let authorities = &wanted.trusted_authorities;
            let is_trusted = authorities.is_empty()
                || authorities.iter().any(|one| {
                    one.kind != "aki" || one.values.iter().any(|key| keys.contains(key))
                });
            let unmet = (0..wanted.claims.len())
                .filter(|index| !is_met(&wanted.claims[*index], &content))
                .map(Some);
            let places = unmet.chain((!is_trusted).then_some(None));
            all.extend(places.map(|claim| Mismatch {
                credential: self.id(),
                query: wanted.id.clone(),
                claim,
            }));
        }
        all
    }

    /// Its payload with every disclosure in place.
    fn content(&self) -> Value {
        let mut content = self.envelope.issuer.payload.clone();
        for field in self.fields.iter().filter(|field| field.trail.len() == 1) {
            content[&field.name] = field.value.clone();
        }
        content
    }
}

fn is_met(claim: &ClaimQuery, content: &Value) -> bool {
    let selected = claim.path.iter().fold(vec![content], |selected, step| {
        let inner = selected.into_iter().flat_map(|value| match step {
            Some(Step::Key(key)) => Vec::from_iter(value.get(key)),
            Some(Step::Index(index)) => Vec::from_iter(value.get(index)),
            None => value.as_array().into_iter().flatten().collect(),
        });
        inner.collect()
    });
    selected.iter().any(|value| claim.values.as_ref().is_none_or(|values| values.contains(value)))
}
