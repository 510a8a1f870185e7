//! Whose signature is taken for an issuer's.

use std::str::FromStr;

use base64::prelude::*;
use serde_json::Value;

use super::{BadKey, Fault, Jwt, Problem, PublicKey};
use crate::x509::{Chain, Roots};

/// Trusted keys, and certificates that are trusted to vouch for more.
pub struct Issuers {
    /// Each with the `kid` that it was published under.
    keys: Vec<(PublicKey, Option<String>)>,
    roots: Option<Roots>,
    text: String,
}

impl Issuers {
    /// What they were read from.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// `what` is for messages, like "the credential".
    pub(super) fn check(&self, jwt: &Jwt, what: &str, now: i64) -> Result<(), Problem> {
        let untrusted = |why: &str| Err(Fault::UntrustedIssuer.because(format!("{what} {why}")));
        let forged = || {
            Err(Fault::ForgedIssuerSignature
                .because(format!("{what} names the issuer's key, but that key did not sign it")))
        };
        if self.keys.iter().any(|(key, _)| jwt.is_signed_by(key)) {
            return Ok(());
        }
        let Some((chain, roots)) = Chain::in_header(&jwt.header)
            .zip(self.roots.as_ref())
            .filter(|_| !self.named_in(&jwt.header))
        else {
            return if self.named_in(&jwt.header) {
                forged()
            } else {
                untrusted("is not signed by a trusted key")
            };
        };
        match chain.check(roots, now) {
            Err(webpki::Error::CertExpired { .. } | webpki::Error::CertNotValidYet { .. }) => {
                untrusted("has a certificate that is not valid now")
            }
            Err(error) => {
                untrusted(&format!("has a certificate that is not under a trusted one ({error})"))
            }
            Ok(()) if jwt.certified().is_none() => forged(),
            Ok(()) if jwt.payload["iss"].as_str().is_some_and(|name| !chain.may_be(name)) => {
                untrusted("names another issuer than its certificate does")
            }
            Ok(()) => Ok(()),
        }
    }

    /// Whether a JWT's header says that one of these keys signed it.
    fn named_in(&self, header: &Value) -> bool {
        let certified =
            Chain::in_header(header).and_then(|chain| PublicKey::from_point(chain.key()?));
        let (embedded, named) =
            (PublicKey::from_jwk(&header["jwk"]).ok().or(certified), header["kid"].as_str());
        self.keys.iter().any(|(key, kid)| {
            let thumbprint = BASE64_URL_SAFE_NO_PAD.encode(key.thumbprint().0);
            embedded.as_ref() == Some(key)
                || named.is_some_and(|named| kid.as_deref() == Some(named) || named == thumbprint)
        })
    }
}

/// Takes certificates in PEM, one JWK, a JWK Set, or an issuer's metadata with a set under `jwks`.
impl FromStr for Issuers {
    type Err = BadKey;

    fn from_str(text: &str) -> Result<Self, BadKey> {
        if text.contains("-----BEGIN") && !text.trim_start().starts_with('{') {
            let roots = Roots::parse(text.as_bytes()).ok_or(BadKey::NoCertificate)?;
            let keys = roots
                .keys()
                .filter_map(|point| Some((PublicKey::from_point(point)?, None)))
                .collect();
            return Ok(Self { keys, roots: Some(roots), text: text.to_owned() });
        }
        let document: Value = serde_json::from_str(text).map_err(|_| BadKey::NotJwk)?;
        let entry = |jwk: &Value| {
            PublicKey::from_jwk(jwk).map(|key| (key, jwk["kid"].as_str().map(str::to_owned)))
        };
        let set = document.get("jwks").unwrap_or(&document)["keys"]
            .as_array()
            .map_or(std::slice::from_ref(&document), Vec::as_slice);
        // A published set often holds other kinds of key too.
        let keys = set
            .iter()
            .map(entry)
            .filter(|key| key != &Err(BadKey::OtherKind))
            .collect::<Result<Vec<_>, _>>()?;
        // Someone may give the secret key, and the wallet keeps this text.
        let text =
            serde_json::json!({ "keys": Vec::from_iter(keys.iter().map(|(key, _)| key.to_jwk())) })
                .to_string();
        if keys.is_empty() { Err(BadKey::OtherKind) } else { Ok(Self { keys, roots: None, text }) }
    }
}
