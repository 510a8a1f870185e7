//! The answer to a verifier. The caller must have spent the person's grant for it.

use serde_json::{Map, Value, json};
use waybill_shared::net::WebUrl;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::request::Presentation;

use super::jwe;
use crate::wallet::Wallet;
use crate::wallet::web::{FORM, Web, address, form};

/// The parameters of the response.
pub fn build(
    Presentation { inquiry, answers, .. }: &Presentation,
    wallet: &Wallet,
) -> Result<Value, Refusal> {
    let mut proofs = Map::new();
    for answer in answers {
        let proof = wallet.present(&answer.credential, &inquiry.verifier, |copy, key, now| {
            copy.answer(&answer.claims, inquiry, key, now)
        })?;
        proofs.insert(answer.query.clone(), json!([proof]));
    }
    let mut response = json!({ "vp_token": proofs });
    if let Some(state) = &inquiry.state {
        response["state"] = state.as_str().into();
    }
    let Some(encryption) = &inquiry.encryption else { return Ok(response) };
    let failed = || {
        Refusal::new(
            Code::InvalidInput,
            "the response cannot be encrypted for the verifier's key",
            "Get a fresh request from the verifier.",
        )
    };
    Ok(json!({ "response": jwe::encrypt(response.to_string(), encryption).ok_or_else(failed)? }))
}

/// Posts it once, and follows no redirect. Returns where the verifier asks to go on.
pub fn send(response: &Value, to: &WebUrl, web: &Web) -> Result<Option<String>, Refusal> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let fields: Vec<_> = response
        .as_object()
        .into_iter()
        .flatten()
        .map(|(name, value)| (name.as_str(), text(value)))
        .collect();
    let hint = "The approval is spent, and the verifier may have the proof. To try again, get a fresh request from it.";
    let reply = web
        .post(
            to,
            &[("Content-Type", FORM)],
            &form(fields.iter().map(|(name, value)| (*name, value.as_str()))),
        )
        .map_err(|refusal| Refusal { hint: hint.to_owned(), ..refusal })?;
    let said: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
    if !(200..300).contains(&reply.status) {
        let refusal = Refusal::new(
            Code::NavigationFailed,
            format!("{} answered {} to the proof", to.origin(), reply.status),
            hint,
        );
        return Err(["error", "error_description"].iter().fold(
            refusal,
            |refusal, name| match said[name].as_str() {
                Some(words) => refusal.with_untrusted(name, words),
                None => refusal,
            },
        ));
    }
    Ok(said["redirect_uri"]
        .as_str()
        .filter(|uri| uri.len() <= 4000)
        .and_then(|uri| Some(address(uri).ok()?.as_str().to_owned())))
}
