//! The layout that credentials and proofs of both formats share: `issuer~part~part~holder`.

use serde_json::Value;

use super::field::{self, Field, Parts};
use super::jwt::Jwt;
use super::{Fault, Problem, PublicKey, sd_jwt, tree};
use crate::wallet::{Format, Metadata, PLAIN_MEMBERS, Shown};
use crate::x509::algorithms::Hash;

/// In bytes. An identity card with a portrait takes about a tenth of this.
const MAX_SIZE: usize = 1 << 20;

pub struct Envelope {
    pub issuer: Jwt,
    pub metadata: Metadata,
    pub holder_key: PublicKey,
    pub parts: Vec<String>,
    /// The holder's JWT in a proof; empty in a credential.
    pub tail: String,
    hash: Hash,
}

impl Envelope {
    /// Takes the bare string, or JSON with it under `key`, which is "proof" or "credential".
    pub fn parse(text: &str, key: &str) -> Result<Self, Problem> {
        let unreadable = |why: &str| Fault::Unreadable.because(format!("not a {key}: {why}"));
        if text.len() > MAX_SIZE {
            return Err(unreadable("it is larger than 1 MiB"));
        }
        let text = bare(text, key).map_err(|why| unreadable(&why))?;
        let mut parts: Vec<_> = text.split('~').map(str::to_owned).collect();
        let (Some(tail), Some(first)) = (parts.pop(), parts.first().filter(|it| it.contains('.')))
        else {
            return Err(unreadable("one starts with a JWT, \"eyJ…\", and has parts joined by ~"));
        };
        let issuer = Jwt::parse(first, "issuer's")?;
        parts.remove(0);
        let holder_key = PublicKey::from_jwk(&issuer.payload["cnf"]["jwk"]).map_err(|error| {
            Fault::Malformed.because(format!("the holder's key, cnf.jwk, is {error}"))
        })?;
        let (metadata, hash) = (metadata(&issuer)?, sd_jwt::hash_of(&issuer.payload)?);
        Ok(Self { issuer, metadata, holder_key, parts, tail, hash })
    }

    pub fn all_parts(&self) -> Parts {
        (0..self.parts.len()).collect()
    }

    /// What someone learns who is given the issuer's JWT and these parts.
    pub fn fields(&self, chosen: &Parts) -> Result<Vec<Field>, Problem> {
        let parts = chosen.iter().map(|&index| (index, self.parts[index].as_str()));
        field::checked(match self.metadata.format {
            Format::Merkle => tree::fields(&self.issuer.payload, parts)?,
            Format::SdJwt => sd_jwt::fields(&self.issuer.payload, self.hash, parts)?,
        })
    }

    /// What the issuer's JWT shows beside its metadata, the holder's key and its fields.
    pub fn trimmings(&self) -> Vec<Shown> {
        let payload = &self.issuer.payload;
        // The bare key that made the signature says no more than the signature does.
        let jwk = &self.issuer.header["jwk"];
        let is_signer = PublicKey::from_jwk(jwk)
            .is_ok_and(|key| key.to_jwk() == *jwk && self.issuer.is_signed_by(&key));
        let certified = self.issuer.certified();
        let plain_header = ["alg", "typ"]
            .into_iter()
            .chain(is_signer.then_some("jwk"))
            .chain(certified.as_ref().map(|_| "x5c"))
            .collect();
        let mut places = vec![
            ("header: ", &self.issuer.header, plain_header),
            ("cnf.", &payload["cnf"], vec!["jwk"]),
            ("cnf.jwk.", &payload["cnf"]["jwk"], vec!["kty", "crv", "x", "y"]),
        ];
        if self.metadata.format == Format::Merkle {
            places.push(("", payload, [PLAIN_MEMBERS, &[tree::MEMBER]].concat()));
        }
        let certified =
            certified.and_then(|chain| chain.name()).filter(|name| *name != self.metadata.issuer);
        let mut shown = Vec::from_iter(certified.map(|name| Shown {
            name: "header: certificate".to_owned(),
            value: Value::from(name).to_string(),
        }));
        for (prefix, object, known) in places {
            let members = object.as_object().into_iter().flatten();
            shown.extend(members.filter(|(name, _)| !known.contains(&name.as_str())).map(
                |(name, value)| Shown { name: format!("{prefix}{name}"), value: value.to_string() },
            ));
        }
        shown
    }

    /// The text that goes before the holder's JWT, and its hash, which the holder signs.
    pub fn presented(&self, chosen: &Parts) -> (String, String) {
        let parts = chosen.iter().map(|&index| self.parts[index].as_str());
        let text = parts.fold(self.issuer.text() + "~", |text, part| text + part + "~");
        let hash = sd_jwt::digest(self.hash, &text);
        (text, hash)
    }
}

/// The string itself: out of any JSON around it, and without the line breaks that mail adds.
fn bare(text: &str, key: &str) -> Result<String, String> {
    let join = |text: &str| text.split_whitespace().collect();
    if !text.trim_start().starts_with(['{', '"']) {
        return Ok(join(text));
    }
    let json: Value = serde_json::from_str(text).map_err(|error| format!("bad JSON, {error}"))?;
    let found = [&json, &json[key]].into_iter().find_map(Value::as_str);
    found.map(join).ok_or_else(|| format!("the JSON has no string \"{key}\""))
}

fn metadata(issuer: &Jwt) -> Result<Metadata, Problem> {
    let malformed = |why: &str| Fault::Malformed.because(format!("the credential {why}"));
    if !issuer.is_es256() {
        let algorithm = &issuer.header["alg"];
        return Err(malformed(&format!("is signed with {algorithm}; Waybill takes only ES256")));
    }
    let format = match issuer.header["typ"].as_str() {
        Some(tree::TYPE) => Format::Merkle,
        Some(sd_jwt::TYPE | sd_jwt::OLDER_TYPE) => Format::SdJwt,
        _ => {
            let typ = &issuer.header["typ"];
            return Err(malformed(&format!("has the typ {typ}, not {}", sd_jwt::TYPE)));
        }
    };
    let text = |name: &str| {
        let text = issuer.payload[name].as_str().map(str::to_owned);
        text.ok_or_else(|| malformed(&format!("has no \"{name}\" in plain view")))
    };
    // A JWT's times may have a fraction.
    let time = |name: &str| {
        let seconds = issuer.payload.get(name).map(|time| time.as_f64().map(|time| time as i64));
        let not_a_time = || malformed(&format!("has an \"{name}\" that is not a number"));
        seconds.map(|seconds| seconds.ok_or_else(not_a_time)).transpose()
    };
    Ok(Metadata {
        format,
        issuer: text("iss")
            .or_else(|problem| issuer.certified().and_then(|chain| chain.name()).ok_or(problem))?,
        kind: text("vct")?,
        issued_at: time("iat")?,
        not_before: time("nbf")?,
        expires_at: time("exp")?,
    })
}
