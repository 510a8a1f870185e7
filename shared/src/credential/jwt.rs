//! Compact JSON Web Tokens, signed with ES256 and nothing else.

use base64::prelude::*;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Fault, Problem, PublicKey, SecretKey};
use crate::x509::Chain;

/// A token whose signature has not been checked. Its header and payload are JSON objects.
pub struct Jwt {
    pub header: Value,
    pub payload: Value,
    /// The header and payload as they were written, which is what the signature covers.
    pub signed: String,
    signature: String,
}

impl Jwt {
    /// `whose` is for messages, like "issuer's".
    pub fn parse(text: &str, whose: &str) -> Result<Self, Problem> {
        let malformed = |why: &str| Fault::Malformed.because(format!("the {whose} JWT {why}"));
        let object = |part| decode(part).filter(Value::is_object);
        let (signed, signature) = text.rsplit_once('.').unwrap_or_default();
        let (header, payload) = signed.split_once('.').unwrap_or_default();
        let (Some(header), Some(payload)) = (object(header), object(payload)) else {
            return Err(malformed("is damaged or cut short"));
        };
        if header.get("crit").is_some() {
            return Err(malformed("has a critical header that Waybill does not know"));
        }
        Ok(Self { header, payload, signed: signed.to_owned(), signature: signature.to_owned() })
    }

    pub fn sign(mut header: Value, payload: &Value, key: &SecretKey) -> String {
        header["alg"] = "ES256".into();
        let signed = format!("{}.{}", encode(&header), encode(payload));
        format!("{signed}.{}", BASE64_URL_SAFE_NO_PAD.encode(key.sign(signed.as_bytes())))
    }

    /// The chain in its header, if that is of the key that signed it.
    pub fn certified(&self) -> Option<Chain> {
        Chain::in_header(&self.header).filter(|chain| {
            chain.key().and_then(PublicKey::from_point).is_some_and(|key| self.is_signed_by(&key))
        })
    }

    pub fn is_es256(&self) -> bool {
        self.header["alg"] == "ES256"
    }

    pub fn is_signed_by(&self, key: &PublicKey) -> bool {
        let signature = BASE64_URL_SAFE_NO_PAD.decode(&self.signature).unwrap_or_default();
        self.is_es256() && key.verifies(self.signed.as_bytes(), &signature)
    }

    pub fn text(&self) -> String {
        format!("{}.{}", self.signed, self.signature)
    }
}

pub fn encode(value: &Value) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(value.to_string())
}

pub fn decode<T: DeserializeOwned>(text: &str) -> Option<T> {
    serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(text).ok()?).ok()
}
