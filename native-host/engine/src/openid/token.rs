//! The access token that an offer is exchanged for, and the requests that carry it.

use std::cell::RefCell;

use base64::prelude::*;
use serde_json::{Value, json};
use waybill_shared::credential::{Jwt, SecretKey};
use waybill_shared::digest::Sha256;
use waybill_shared::net::WebUrl;
use waybill_shared::refusal::{Code, Refusal};
use waybill_system::{clock, random};

use super::offer::{GRANT, Offer};
use crate::wallet::web::{FORM, JSON, Web, form, nonconforming, quoted};

pub struct Token<'a> {
    web: &'a Web,
    /// The token endpoint's answer.
    pub granted: Value,
    /// For DPoP (RFC 9449), where the server has that.
    key: Option<SecretKey>,
    nonce: RefCell<String>,
}

/// What a server said, be it an error.
pub struct Said {
    pub status: u16,
    pub body: Value,
}

impl<'a> Token<'a> {
    /// Spends the offer.
    pub fn redeem(offer: &'a Offer, code: Option<&str>) -> Result<Self, Refusal> {
        let has_dpop = offer.server["dpop_signing_alg_values_supported"]
            .as_array()
            .is_some_and(|all| all.contains(&"ES256".into()));
        let mut token = Self {
            web: &offer.web,
            granted: Value::Null,
            key: has_dpop.then(|| SecretKey::generate(random::bytes)),
            nonce: RefCell::default(),
        };
        let mut fields = vec![
            ("grant_type", GRANT),
            (
                "pre-authorized_code",
                offer.grant["pre-authorized_code"].as_str().unwrap_or_default(),
            ),
        ];
        fields.extend(code.map(|code| ("tx_code", code)));
        fields.extend(
            offer.issuer["credential_issuer"]
                .as_str()
                .filter(|_| offer.issuer.get("authorization_servers").is_some())
                .map(|issuer| ("resource", issuer)),
        );
        let url = offer.endpoint(&offer.server, "token_endpoint")?;
        let said = token.post(&url, FORM, &form(fields))?;
        let hint = match said.body["error"].as_str() {
            Some("invalid_client") => {
                "It serves only wallets that it knows, such as a government's own."
            }
            _ if code.is_some() => {
                "Check the transaction code. If it is right, the offer is used or too old: ask for a new one."
            }
            _ => "An offer can be taken once, and not for long. Ask for a new one.",
        };
        token.granted = said.accepted(&url, hint)?;
        if !token.granted["access_token"]
            .as_str()
            .is_some_and(|text| text.bytes().all(|byte| byte.is_ascii_graphic()))
        {
            return Err(nonconforming(url.origin(), "it gave no access token"));
        }
        token.key.take_if(|_| {
            !token.granted["token_type"]
                .as_str()
                .is_some_and(|kind| kind.eq_ignore_ascii_case("dpop"))
        });
        Ok(token)
    }

    pub fn send(&self, url: &WebUrl, body: &Value) -> Result<Said, Refusal> {
        self.post(url, JSON, &body.to_string())
    }

    /// A server that wants a nonce in the proof says so by refusing the first try.
    fn post(&self, url: &WebUrl, media_type: &str, body: &str) -> Result<Said, Refusal> {
        let once = || {
            let scheme = if self.key.is_some() { "DPoP" } else { "Bearer" };
            let (authorization, proof) = (
                self.granted["access_token"].as_str().map(|token| format!("{scheme} {token}")),
                self.proof(url),
            );
            let headers = [
                ("Content-Type", Some(media_type)),
                ("Authorization", authorization.as_deref()),
                ("DPoP", proof.as_deref()),
            ];
            let reply = self.web.post(
                url,
                &Vec::from_iter(
                    headers.into_iter().filter_map(|(name, value)| Some((name, value?))),
                ),
                body,
            )?;
            let said = Said {
                status: reply.status,
                body: serde_json::from_slice(&reply.body).unwrap_or_default(),
            };
            let nonce = reply.header("dpop-nonce");
            if !nonce.is_empty() {
                self.nonce.replace(nonce);
            }
            Ok::<_, Refusal>((
                said.body["error"] == "use_dpop_nonce"
                    || reply.header("www-authenticate").contains("use_dpop_nonce"),
                said,
            ))
        };
        match once()? {
            (true, _) => Ok(once()?.1),
            (false, said) => Ok(said),
        }
    }

    fn proof(&self, url: &WebUrl) -> Option<String> {
        let key = self.key.as_ref()?;
        let mut payload = json!({ "jti": random::token(), "htm": "POST", "htu": url.as_str().split(['?', '#']).next(), "iat": clock::seconds() });
        if let Some(token) = self.granted["access_token"].as_str() {
            payload["ath"] = BASE64_URL_SAFE_NO_PAD.encode(Sha256::of(token).0).into();
        }
        if !self.nonce.borrow().is_empty() {
            payload["nonce"] = self.nonce.borrow().as_str().into();
        }
        Some(Jwt::sign(json!({ "typ": "dpop+jwt", "jwk": key.public().to_jwk() }), &payload, key))
    }
}

impl Said {
    pub fn accepted(self, url: &WebUrl, hint: &str) -> Result<Value, Refusal> {
        if (200..300).contains(&self.status) && self.body.is_object() {
            return Ok(self.body);
        }
        let words: Vec<_> = ["error", "error_description"]
            .iter()
            .filter_map(|name| self.body[name].as_str())
            .collect();
        let words = if words.is_empty() {
            String::new()
        } else {
            format!(", and said {}", quoted(&words.join(": ")))
        };
        Err(Refusal::new(
            Code::CredentialRefused,
            format!("{} answered {}{words}", url.origin(), self.status),
            hint,
        ))
    }
}
