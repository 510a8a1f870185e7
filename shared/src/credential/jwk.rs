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

    pub(super) fn from_jwk(jwk: &Value) -> Result<Self, BadKey> {
        if !jwk["kty"].is_string() {
            return Err(BadKey::NotJwk);
        }
        if jwk["kty"] != "EC" || jwk["crv"] != "P-256" {
            return Err(BadKey::OtherKind);
        }
        let point = [&[4][..], &number(&jwk["x"])?, &number(&jwk["y"])?].concat();
        VerifyingKey::from_sec1_bytes(&point).map(Self).map_err(|_| BadKey::Damaged)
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

/// The issuer keys that a verifier trusts, each with the `kid` that it was published under.
pub struct Issuers(Vec<(PublicKey, Option<String>)>);

impl Issuers {
    pub(super) fn keys(&self) -> impl Iterator<Item = &PublicKey> {
        self.0.iter().map(|(key, _)| key)
    }

    /// Whether a JWT's header says that one of these keys signed it.
    pub(super) fn named_in(&self, header: &Value) -> bool {
        let (embedded, named) = (PublicKey::from_jwk(&header["jwk"]).ok(), header["kid"].as_str());
        self.0.iter().any(|(key, kid)| {
            let thumbprint = BASE64_URL_SAFE_NO_PAD.encode(key.thumbprint().0);
            embedded.as_ref() == Some(key)
                || named.is_some_and(|named| kid.as_deref() == Some(named) || named == thumbprint)
        })
    }
}

/// Takes one JWK, a JWK Set, or an issuer's metadata with a set under `jwks`.
impl FromStr for Issuers {
    type Err = BadKey;

    fn from_str(text: &str) -> Result<Self, BadKey> {
        let document = parse(text)?;
        let entry = |jwk: &Value| {
            PublicKey::from_jwk(jwk).map(|key| (key, jwk["kid"].as_str().map(str::to_owned)))
        };
        let Some(set) = document.get("jwks").unwrap_or(&document)["keys"].as_array() else {
            return Ok(Self(vec![entry(&document)?]));
        };
        // A published set often holds other kinds of key too.
        let usable = set.iter().map(entry).filter(|key| key != &Err(BadKey::OtherKind));
        let keys = usable.collect::<Result<Vec<_>, _>>()?;
        if keys.is_empty() { Err(BadKey::OtherKind) } else { Ok(Self(keys)) }
    }
}

fn parse(text: &str) -> Result<Value, BadKey> {
    serde_json::from_str(text).map_err(|_| BadKey::NotJwk)
}

fn number(member: &Value) -> Result<[u8; 32], BadKey> {
    let bytes = member.as_str().and_then(|text| BASE64_URL_SAFE_NO_PAD.decode(text).ok());
    bytes.and_then(|bytes| bytes.try_into().ok()).ok_or(BadKey::Damaged)
}
