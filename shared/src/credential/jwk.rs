//! P-256 keys, written as JSON Web Keys.

use std::str::FromStr;

use base64::prelude::*;
use p256::ecdsa::signature::{Signer, Verifier};
use p256::ecdsa::{Signature, SigningKey, VerifyingKey};
use serde_json::{Value, json};

use crate::digest::Sha256;

/// Why some text is not a usable key. No variant repeats the text, which may be secret.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadKey {
    #[error(r#"not a JSON Web Key, like {{"kty":"EC","crv":"P-256","x":"…","y":"…"}}"#)]
    NotJwk,
    #[error("not a P-256 key, the only kind that ES256 uses")]
    OtherKind,
    #[error("a damaged key: its numbers are not a P-256 key")]
    Damaged,
    #[error("only the public half of a key")]
    PublicOnly,
    #[error("PEM without a readable CERTIFICATE")]
    NoCertificate,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PublicKey(VerifyingKey);

impl PublicKey {
    /// The members are in the order that RFC 7638 hashes them in.
    pub fn to_jwk(&self) -> Value {
        let point = self.0.to_sec1_point(false);
        let (x, y) = point.as_bytes()[1..].split_at(32);
        let [x, y] = [x, y].map(|number| BASE64_URL_SAFE_NO_PAD.encode(number));
        json!({ "crv": "P-256", "kty": "EC", "x": x, "y": y })
    }

    pub fn thumbprint(&self) -> Sha256 {
        Sha256::of(self.to_jwk().to_string())
    }

    /// Uncompressed, as in SEC 1.
    pub fn to_point(&self) -> Vec<u8> {
        self.0.to_sec1_point(false).as_bytes().to_vec()
    }

    pub fn from_point(point: &[u8]) -> Option<Self> {
        VerifyingKey::from_sec1_bytes(point).ok().map(Self)
    }

    pub fn from_jwk(jwk: &Value) -> Result<Self, BadKey> {
        if !jwk["kty"].is_string() {
            return Err(BadKey::NotJwk);
        }
        if jwk["kty"] != "EC" || jwk["crv"] != "P-256" {
            return Err(BadKey::OtherKind);
        }
        let point = [&[4][..], &number(&jwk["x"])?, &number(&jwk["y"])?].concat();
        Self::from_point(&point).ok_or(BadKey::Damaged)
    }

    /// One JWK, or each different one of a JWK Set.
    pub fn all_in(text: &str) -> Result<Vec<Self>, BadKey> {
        let (json, mut all) = (parse(text)?, Vec::new());
        for jwk in json["keys"]
            .as_array()
            .filter(|set| !set.is_empty())
            .map_or(std::slice::from_ref(&json), Vec::as_slice)
        {
            all.extend(Some(Self::from_jwk(jwk)?).filter(|key| !all.contains(key)));
        }
        Ok(all)
    }

    pub(super) fn verifies(&self, message: &[u8], signature: &[u8]) -> bool {
        Signature::from_slice(signature).is_ok_and(|it| self.0.verify(message, &it).is_ok())
    }
}

impl FromStr for PublicKey {
    type Err = BadKey;

    fn from_str(text: &str) -> Result<Self, BadKey> {
        Self::from_jwk(&parse(text)?)
    }
}

pub struct SecretKey(SigningKey);

impl SecretKey {
    /// `random` is called again in the rare case that its bytes are not a valid scalar.
    pub fn generate(mut random: impl FnMut() -> [u8; 32]) -> Self {
        loop {
            if let Ok(key) = SigningKey::from_slice(&random()) {
                return Self(key);
            }
        }
    }

    pub fn public(&self) -> PublicKey {
        PublicKey(*self.0.verifying_key())
    }

    pub fn to_secret_jwk(&self) -> Value {
        let mut jwk = self.public().to_jwk();
        jwk["d"] = BASE64_URL_SAFE_NO_PAD.encode(self.0.to_bytes()).into();
        jwk
    }

    pub fn from_secret_jwk(jwk: &Value) -> Result<Self, BadKey> {
        let public = PublicKey::from_jwk(jwk)?;
        let scalar = number(jwk.get("d").ok_or(BadKey::PublicOnly)?)?;
        let key = SigningKey::from_slice(&scalar).ok().map(Self);
        key.filter(|key| key.public() == public).ok_or(BadKey::Damaged)
    }

    /// The signature's nonce is derived (RFC 6979), so signing needs no randomness.
    pub(super) fn sign(&self, message: &[u8]) -> Vec<u8> {
        let signature: Signature = self.0.sign(message);
        signature.to_bytes().to_vec()
    }

    /// A commitment to `digest` that only this key's owner can recompute.
    pub(super) fn blind(&self, digest: &Sha256) -> Sha256 {
        Sha256::of_parts(&[b"waybill-review", &self.0.to_bytes(), &digest.0])
    }
}

impl FromStr for SecretKey {
    type Err = BadKey;

    fn from_str(text: &str) -> Result<Self, BadKey> {
        Self::from_secret_jwk(&parse(text)?)
    }
}

fn parse(text: &str) -> Result<Value, BadKey> {
    serde_json::from_str(text).map_err(|_| BadKey::NotJwk)
}

fn number(member: &Value) -> Result<[u8; 32], BadKey> {
    let bytes = member.as_str().and_then(|text| BASE64_URL_SAFE_NO_PAD.decode(text).ok());
    bytes.and_then(|bytes| bytes.try_into().ok()).ok_or(BadKey::Damaged)
}
