//! Taking an offer: a token, fresh keys, a proof of each, and the credentials.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use waybill_shared::credential::{Issuers, Jwt, SecretKey};
use waybill_shared::openid::OfferedCredential;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::wallet::Listed;
use waybill_system::{clock, random};

use super::offer::Offer;
use super::token::Token;
use crate::wallet::Wallet;
use crate::wallet::web::{FORM, nonconforming, quoted};

/// For a credential that its issuer has put off.
const LONGEST_WAIT: Duration = Duration::from_secs(120);
const AGAIN: &str = "Ask the issuer for a new offer.";

/// Without `trusted`, the issuer's published keys or its own certificates are taken.
pub fn take(
    offer: &Offer,
    code: Option<&str>,
    trusted: Option<&Issuers>,
    wallet: &Wallet,
) -> Result<Vec<Listed>, Refusal> {
    let code = code.map(str::trim).filter(|code| !code.is_empty() && offer.shown.code.is_some());
    if offer.shown.code.is_some() && code.is_none() {
        let hint = "The issuer sends it apart from the offer, such as by mail. On the command line, give it with --tx-code.";
        return Err(Refusal::new(Code::InvalidInput, "this offer needs a transaction code", hint));
    }
    offer.endpoint(&offer.issuer, "credential_endpoint")?;
    let token = Token::redeem(offer, code)?;
    let (mut kept, mut failure) = (Vec::new(), None);
    for credential in &offer.shown.credentials {
        for request in requests(&token, credential) {
            let keys: Vec<_> =
                (0..offer.shown.copies).map(|_| SecretKey::generate(random::bytes)).collect();
            let source = offer.shown.issuer.origin();
            match fetch(offer, &token, request, &keys).and_then(|response| {
                wallet.receive(&response, &keys, &credential.kind, source, trusted, &offer.web)
            }) {
                Ok(listed) => kept.extend(listed),
                Err(refusal) => failure = failure.or(Some((&credential.kind, refusal))),
            }
        }
    }
    match failure {
        None => Ok(kept),
        Some((_, refusal)) if kept.is_empty() => Err(refusal),
        Some((kind, refusal)) => Err(Refusal {
            message: format!(
                "the wallet has {} of the offer's credentials, but not {}: {}",
                kept.len(),
                quoted(kind),
                refusal.message
            ),
            ..refusal
        }),
    }
}

/// A server may have several sets of data under one configuration, and then names each.
fn requests(token: &Token, credential: &OfferedCredential) -> Vec<Value> {
    let details = token.granted["authorization_details"].as_array().into_iter().flatten();
    let own =
        details.filter(|detail| detail["credential_configuration_id"] == credential.configuration);
    let named: Vec<_> = own
        .filter_map(|detail| detail["credential_identifiers"].as_array())
        .flatten()
        .take(16)
        .map(|id| json!({ "credential_identifier": id }))
        .collect();
    if named.is_empty() {
        vec![json!({ "credential_configuration_id": credential.configuration })]
    } else {
        named
    }
}

fn fetch(
    offer: &Offer,
    token: &Token,
    mut request: Value,
    keys: &[SecretKey],
) -> Result<Value, Refusal> {
    let url = offer.endpoint(&offer.issuer, "credential_endpoint")?;
    let mut ask = || {
        request["proofs"] = json!({ "jwt": proofs(offer, keys)? });
        token.send(&url, &request)
    };
    let mut response = match ask()? {
        said if said.body["error"] == "invalid_nonce" => ask()?,
        said => said,
    }
    .accepted(&url, AGAIN)?;
    let deadline = Instant::now() + LONGEST_WAIT;
    while let Some(id) =
        response.get("transaction_id").filter(|_| response.get("credentials").is_none())
    {
        let pause = Duration::from_secs(response["interval"].as_u64().unwrap_or(5).clamp(1, 3600));
        if Instant::now() + pause > deadline {
            return Err(Refusal::new(
                Code::Timeout,
                "the issuer has put the credential off for more than two minutes",
                "Ask it for a new offer once the credential is ready.",
            ));
        }
        std::thread::sleep(pause);
        let url = offer.endpoint(&offer.issuer, "deferred_credential_endpoint")?;
        response = token.send(&url, &json!({ "transaction_id": id }))?.accepted(&url, AGAIN)?;
    }
    // The drafts sent one, by itself.
    let all =
        response.get("credentials").cloned().or_else(|| Some(json!([response.get("credential")?])));
    let all = all.ok_or_else(|| nonconforming(url.origin(), "it sent no credential"))?;
    Ok(json!({ "credentials": all }))
}

fn proofs(offer: &Offer, keys: &[SecretKey]) -> Result<Vec<String>, Refusal> {
    let mut payload = json!({ "aud": offer.issuer["credential_issuer"], "iat": clock::seconds() });
    if offer.issuer.get("nonce_endpoint").is_some() {
        let url = offer.endpoint(&offer.issuer, "nonce_endpoint")?;
        let said: Value =
            serde_json::from_slice(&offer.web.post(&url, &[("Content-Type", FORM)], "")?.body)
                .unwrap_or_default();
        payload["nonce"] = said["c_nonce"]
            .as_str()
            .ok_or_else(|| nonconforming(url.origin(), "it gave no nonce"))?
            .into();
    }
    let sign = |key: &SecretKey| {
        Jwt::sign(
            json!({ "typ": "openid4vci-proof+jwt", "jwk": key.public().to_jwk() }),
            &payload,
            key,
        )
    };
    Ok(keys.iter().map(sign).collect())
}
