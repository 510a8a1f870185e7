//! A verifier's request, read until it is certain who gets the answer.
//!
//! Waybill has no list of verifiers' certificates. The verifier is the origin that gets the answer,
//! and what is checked here is that the proof will be of no use under another's name.

use base64::prelude::*;
use serde_json::{Value, json};
use waybill_shared::credential::{Jwt, PublicKey};
use waybill_shared::digest::Sha256;
use waybill_shared::firewall::{Reason, ReasonCode};
use waybill_shared::net::{Origin, WebUrl};
use waybill_shared::openid::dcql::Query;
use waybill_shared::openid::{Cipher, Encryption, Inquiry};
use waybill_system::clock;

use crate::wallet::web::{address, pasted};

pub const MEDIA_TYPE: &str = "application/oauth-authz-req+jwt";
const MAX_SIZE: usize = 100_000;
const MAX_NONCE: usize = 1000;

/// The parameters of a request URI.
pub struct Link(Value);

impl Link {
    pub fn parse(uri: &str) -> Result<Self, Reason> {
        let url =
            pasted(uri).ok_or_else(|| invalid("it is not a URI, like openid4vp://?client_id=…"))?;
        let mut parameters = json!({});
        for (name, value) in url.query_pairs() {
            if parameters.get(&*name).is_some() {
                return Err(invalid("a parameter is given twice"));
            }
            parameters[&*name] = match &*name {
                "dcql_query" | "client_metadata" => serde_json::from_str(&value)
                    .map_err(|_| invalid(&format!("its {name} is damaged or cut short")))?,
                _ => value.into(),
            };
        }
        Ok(Self(parameters))
    }

    /// Where the request itself is, unless it is in the link.
    pub fn reference(&self) -> Result<Option<WebUrl>, Reason> {
        self.0["request_uri"]
            .as_str()
            .map(|uri| address(uri).map_err(|_| invalid("its request_uri is not a web address")))
            .transpose()
    }

    /// `fetched` is what was at its reference.
    pub fn inquiry(&self, fetched: Option<&str>) -> Result<Inquiry, Reason> {
        let signed = fetched.or(self.0["request"].as_str()).map(object).transpose()?;
        let parameters = signed.as_ref().map_or(&self.0, |signed| &signed.payload);
        let client = text(parameters, "client_id")?;
        if self.0.get("client_id").is_some_and(|outer| outer != client) {
            return Err(foreign("the link and the request name different verifiers"));
        }
        let is_encrypted = is_encrypted(parameters, "direct_post")?;
        let stated = parameters["response_uri"]
            .as_str()
            .or(client.strip_prefix("redirect_uri:"))
            .ok_or_else(|| invalid("it has no response_uri"))?;
        let to = address(stated).map_err(|_| invalid("its response_uri is not a web address"))?;
        let is_its_own = match client.split_once(':') {
            Some(("redirect_uri", own)) => own == stated,
            Some(("x509_san_dns", host)) => check_signer(client, signed.as_ref())
                .map(|()| to.origin().host().to_string().eq_ignore_ascii_case(host))?,
            Some(("x509_hash", _)) => check_signer(client, signed.as_ref()).map(|()| true)?,
            _ => {
                return Err(foreign(
                    "its client_id starts with none of redirect_uri:, x509_san_dns: and x509_hash:, so Waybill cannot tell whose it is",
                ));
            }
        };
        if !is_its_own {
            return Err(foreign("its response address is not the verifier's"));
        }
        inquiry(parameters, to.origin().clone(), client.to_owned(), Some(to), is_encrypted)
    }
}

/// The first of a page's `requests` that is for this wallet, with its protocol. None if they are for the browser.
pub fn of_page(requests: &str, origin: &Origin) -> Result<Option<(String, Inquiry)>, Reason> {
    let requests: Vec<Value> = serde_json::from_str(requests)
        .map_err(|_| invalid("digital.requests is too large, or not a list"))?;
    let (mut fault, mut has_others) = (None, false);
    for request in &requests {
        let protocol = request["protocol"].as_str().unwrap_or_default();
        let read = match protocol {
            "openid4vp-v1-unsigned" => Some(of_api(&request["data"], false, origin)),
            "openid4vp-v1-signed" => Some(of_api(&request["data"], true, origin)),
            _ => None,
        };
        match read {
            Some(Ok(inquiry)) if inquiry.query.has_our_format() => {
                return Ok(Some((protocol.to_owned(), inquiry)));
            }
            Some(Err(reason)) => fault = fault.or(Some(reason)),
            Some(Ok(_)) | None => has_others = true,
        }
    }
    fault.filter(|_| !has_others).map_or(Ok(None), Err)
}

fn of_api(data: &Value, is_signed: bool, origin: &Origin) -> Result<Inquiry, Reason> {
    let signed = is_signed.then(|| object(text(data, "request")?)).transpose()?;
    if let Some(signed) = &signed {
        let expected = signed.payload["expected_origins"].as_array().into_iter().flatten();
        if !expected.filter_map(|one| address(one.as_str()?).ok()).any(|one| one.origin() == origin)
        {
            return Err(foreign("this page is not among its expected_origins"));
        }
        // Any other kind of signer is unknown here, and the request counts as the page's own.
        let client = text(&signed.payload, "client_id")?;
        client.starts_with("x509_").then(|| check_signer(client, Some(signed))).transpose()?;
    }
    let parameters = signed.as_ref().map_or(data, |signed| &signed.payload);
    inquiry(
        parameters,
        origin.clone(),
        format!("origin:{origin}"),
        None,
        is_encrypted(parameters, "dc_api")?,
    )
}

fn inquiry(
    parameters: &Value,
    verifier: Origin,
    audience: String,
    response_uri: Option<WebUrl>,
    is_encrypted: bool,
) -> Result<Inquiry, Reason> {
    if text(parameters, "response_type")? != "vp_token" {
        return Err(invalid("its response_type is not vp_token"));
    }
    if parameters.get("transaction_data").is_some() {
        return Err(invalid("it has transaction_data, which Waybill does not sign"));
    }
    let query = parameters.get("dcql_query").ok_or_else(|| {
        invalid("it has no dcql_query; a scope or a presentation_definition is not read")
    })?;
    let query = Query::parse(query).map_err(|why| invalid(&format!("in its dcql_query, {why}")))?;
    let nonce = parameters["nonce"].as_str().filter(|nonce| (1..=MAX_NONCE).contains(&nonce.len()));
    let nonce = nonce
        .ok_or_else(|| {
            ReasonCode::InvalidNonce
                .because(format!("the request has no nonce of 1 to {MAX_NONCE} bytes"))
        })?
        .to_owned();
    let encryption =
        is_encrypted.then(|| encryption(&parameters["client_metadata"])).transpose()?;
    Ok(Inquiry {
        verifier,
        audience,
        nonce,
        state: parameters["state"].as_str().map(str::to_owned),
        response_uri,
        encryption,
        query,
    })
}

fn object(text: &str) -> Result<Jwt, Reason> {
    if text.len() > MAX_SIZE {
        return Err(invalid(&format!("it has more than {MAX_SIZE} bytes")));
    }
    let jwt = Jwt::parse(text.trim(), "request's").map_err(|problem| invalid(&problem.message))?;
    if jwt.payload["exp"].as_f64().is_some_and(|end| end <= clock::seconds() as f64) {
        return Err(invalid("it has expired; get a fresh one from the verifier"));
    }
    Ok(jwt)
}

fn check_signer(client: &str, signed: Option<&Jwt>) -> Result<(), Reason> {
    let signed = signed.filter(|signed| signed.header["typ"] == "oauth-authz-req+jwt");
    let chain = signed.and_then(Jwt::certified).ok_or_else(|| {
        foreign("it is not an oauth-authz-req+jwt signed with ES256 by the certificate in its x5c")
    })?;
    let hash = BASE64_URL_SAFE_NO_PAD.encode(Sha256::of(chain.signer()).0);
    let mut names = chain
        .hosts()
        .map(|host| format!("x509_san_dns:{host}"))
        .chain([format!("x509_hash:{hash}")]);
    if names.any(|name| name == client) {
        Ok(())
    } else {
        Err(foreign("its certificate is not that of its client_id"))
    }
}

fn is_encrypted(parameters: &Value, mode: &str) -> Result<bool, Reason> {
    match text(parameters, "response_mode")?.strip_prefix(mode) {
        Some("") => Ok(false),
        Some(".jwt") => Ok(true),
        _ => Err(invalid(&format!("its response_mode is neither {mode} nor {mode}.jwt"))),
    }
}

fn encryption(metadata: &Value) -> Result<Encryption, Reason> {
    let is = |member: &Value, wanted: &str| member.is_null() || member == wanted;
    let mut keys = metadata["jwks"]["keys"]
        .as_array()
        .into_iter()
        .flatten()
        .filter(|jwk| is(&jwk["use"], "enc") && is(&jwk["alg"], "ECDH-ES"));
    let (key, jwk) = keys
        .find_map(|jwk| Some((PublicKey::from_jwk(jwk).ok()?, jwk)))
        .ok_or_else(|| invalid("it has no P-256 key for ECDH-ES to encrypt the response for"))?;
    let cipher = match metadata["encrypted_response_enc_values_supported"].as_array() {
        Some(all) => all
            .iter()
            .find_map(|name| serde_json::from_value(name.clone()).ok())
            .ok_or_else(|| invalid("it takes neither A128GCM nor A256GCM"))?,
        None => Cipher::A128Gcm,
    };
    Ok(Encryption {
        key: key.to_jwk().to_string(),
        kid: jwk["kid"].as_str().map(str::to_owned),
        cipher,
    })
}

fn text<'a>(parameters: &'a Value, name: &str) -> Result<&'a str, Reason> {
    parameters[name].as_str().ok_or_else(|| invalid(&format!("it has no {name}")))
}

fn invalid(why: &str) -> Reason {
    ReasonCode::InvalidInput.because(format!("the verifier's request cannot be used: {why}"))
}

fn foreign(why: &str) -> Reason {
    ReasonCode::WrongAudience.because(format!("the verifier's request cannot be trusted: {why}"))
}
