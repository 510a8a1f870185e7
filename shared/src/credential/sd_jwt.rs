//! SD-JWT VC: the issuer signs digests, and each part is a disclosure (RFC 9901).

use std::collections::{BTreeMap, BTreeSet};

use base64::prelude::*;
use serde_json::{Map, Value, json};

use super::field::{self, Field, Parts, Shape};
use super::{Fault, Problem, jwt};
use crate::digest::Salt;
use crate::wallet::PLAIN_MEMBERS;
use crate::x509::algorithms::Hash;

pub const TYPE: &str = "dc+sd-jwt";
pub const OLDER_TYPE: &str = "vc+sd-jwt";

/// The keys under which digests stand in for an object's members and for an array's element.
pub const PLACEHOLDERS: [&str; 2] = [MEMBERS, ELEMENT];
const MEMBERS: &str = "_sd";
const ELEMENT: &str = "...";

/// What decides validity, and so must never be the holder's to withhold.
pub const NEVER_HIDDEN: &[&str] =
    &["iss", "vct", "vct#integrity", "nbf", "exp", "cnf", "status", "_sd_alg"];

/// Disclosures nest, so the JSON parser's own limit does not bound the depth.
const MAX_DEPTH: usize = 32;
const MAX_NAME: usize = 512;

pub fn hash_of(payload: &Value) -> Result<Hash, Problem> {
    match payload.get("_sd_alg").map(Value::as_str) {
        None | Some(Some("sha-256")) => Ok(Hash::Sha256),
        Some(Some("sha-384")) => Ok(Hash::Sha384),
        Some(Some("sha-512")) => Ok(Hash::Sha512),
        Some(_) => Err(malformed("its _sd_alg is not sha-256, sha-384 or sha-512")),
    }
}

pub fn digest(hash: Hash, text: &str) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(hash.of(text.as_bytes()))
}

/// Adds the digests to `payload`, and returns a disclosure for each claim.
pub fn commit(payload: &mut Value, claims: &[(Salt, &str, &Value)]) -> Vec<String> {
    let disclosures = claims.iter().map(|(salt, name, value)| {
        jwt::encode(&json!([BASE64_URL_SAFE_NO_PAD.encode(salt.0), name, value]))
    });
    let disclosures: Vec<_> = disclosures.collect();
    let sorted: BTreeSet<_> = disclosures.iter().map(|it| digest(Hash::Sha256, it)).collect();
    payload[MEMBERS] = json!(sorted);
    payload["_sd_alg"] = "sha-256".into();
    disclosures
}

/// Puts the disclosures in their places, with the checks of RFC 9901 §7.1.
pub fn fields<'a>(
    payload: &Value,
    hash: Hash,
    parts: impl Iterator<Item = (usize, &'a str)>,
) -> Result<Vec<Field>, Problem> {
    let mut walk = Walk::default();
    for (position, part) in parts {
        let disclosure = jwt::decode(part).ok_or_else(field::altered)?;
        if walk.unplaced.insert(digest(hash, part), (position, disclosure)).is_some() {
            return Err(Fault::DuplicateClaim.because("a disclosure is given twice"));
        }
    }
    walk.value(payload, Some(&[]), &Parts::new(), 0)?;
    if walk.unplaced.is_empty() { Ok(walk.fields) } else { Err(field::altered()) }
}

#[derive(Default)]
struct Walk {
    /// By digest: a disclosure's position among the parts, and its elements.
    unplaced: BTreeMap<String, (usize, Vec<Value>)>,
    digests_seen: BTreeSet<String>,
    fields: Vec<Field>,
}

/// A value with its disclosures in place.
struct Resolved {
    value: Value,
    /// The parts that went into it.
    inner: Parts,
    shape: Shape,
    /// Whether it has placeholders, and nothing else.
    hidden: bool,
}

impl Walk {
    /// `trail` is absent within an array, where nothing has a name. `above` led here.
    fn value(
        &mut self,
        value: &Value,
        trail: Option<&[String]>,
        above: &Parts,
        depth: usize,
    ) -> Result<Resolved, Problem> {
        match value {
            _ if depth > MAX_DEPTH => Err(malformed("its claims are nested too deeply")),
            Value::Object(object) => self.object(object, trail, above, depth),
            Value::Array(array) => self.array(array, depth),
            _ => Ok(Resolved::new(value.clone(), Parts::new(), Shape::Leaf, false)),
        }
    }

    fn object(
        &mut self,
        object: &Map<String, Value>,
        trail: Option<&[String]>,
        above: &Parts,
        depth: usize,
    ) -> Result<Resolved, Problem> {
        let plain = object.iter().filter(|(key, _)| *key != MEMBERS);
        let mut members: Vec<_> = plain.map(|(key, it)| (None, key.clone(), it.clone())).collect();
        let hidden = members.is_empty() && object.contains_key(MEMBERS);
        let digests = object.get(MEMBERS).map_or(Some(&[][..]), |it| Some(it.as_array()?));
        for digest in digests.ok_or_else(|| malformed("an _sd is not an array"))? {
            let Some((position, disclosure)) = self.take(digest)? else { continue };
            let Ok([Value::String(_), Value::String(key), value]) = <[_; 3]>::try_from(disclosure)
            else {
                return Err(malformed("a member's disclosure is not [salt, name, value]"));
            };
            let key_is = |names: &[&str]| names.contains(&key.as_str());
            if key_is(&PLACEHOLDERS) || (depth == 0 && key_is(NEVER_HIDDEN)) {
                return Err(malformed(&format!("{key:?} may not be in a disclosure")));
            }
            members.push((Some(position), key, value));
        }
        // Digests are shuffled, but disclosures come in the order that the issuer meant.
        members.sort_by_key(|(position, ..)| *position);

        let (mut resolved, mut inner, mut any_shown) = (Map::new(), Parts::new(), false);
        for (position, key, value) in members {
            if resolved.contains_key(&key) {
                return Err(field::duplicate(&key));
            }
            let is_metadata =
                depth == 0 && position.is_none() && PLAIN_MEMBERS.contains(&key.as_str());
            let trail = trail.filter(|_| !is_metadata);
            let trail = trail.map(|trail| [trail, std::slice::from_ref(&key)].concat());
            if trail.iter().flatten().map(String::len).sum::<usize>() > MAX_NAME {
                return Err(malformed("a claim's name is too long"));
            }
            let above: Parts = above.iter().copied().chain(position).collect();
            let member = self.value(&value, trail.as_deref(), &above, depth + 1)?;
            if let Some(trail) = trail {
                let needs = &above | &member.inner;
                let opens = if member.hidden { needs.clone() } else { above };
                self.fields.push(Field::new(
                    trail,
                    member.value.clone(),
                    member.shape,
                    needs,
                    opens,
                ));
            }
            any_shown |= member.shape != Shape::Shell;
            inner.extend(member.inner.into_iter().chain(position));
            resolved.insert(key, member.value);
        }
        let shape = match any_shown {
            true => Shape::Group,
            false if object.is_empty() => Shape::Leaf,
            false => Shape::Shell,
        };
        Ok(Resolved::new(resolved.into(), inner, shape, hidden))
    }

    fn array(&mut self, array: &[Value], depth: usize) -> Result<Resolved, Problem> {
        let (mut resolved, mut inner, mut hidden) = (Vec::new(), Parts::new(), !array.is_empty());
        for element in array {
            let placeholder = element.as_object().filter(|object| object.len() == 1);
            let element = if let Some(digest) = placeholder.and_then(|it| it.get(ELEMENT)) {
                let Some((position, disclosure)) = self.take(digest)? else { continue };
                let Ok([Value::String(_), value]) = <[_; 2]>::try_from(disclosure) else {
                    return Err(malformed("an element's disclosure is not [salt, value]"));
                };
                inner.insert(position);
                value
            } else {
                hidden = false;
                element.clone()
            };
            let element = self.value(&element, None, &Parts::new(), depth + 1)?;
            inner.extend(element.inner);
            resolved.push(element.value);
        }
        let shape = if hidden && resolved.is_empty() { Shape::Shell } else { Shape::Leaf };
        Ok(Resolved::new(resolved.into(), inner, shape, hidden))
    }

    /// The disclosure for a digest. A decoy has none, and nor has a claim that is withheld.
    fn take(&mut self, digest: &Value) -> Result<Option<(usize, Vec<Value>)>, Problem> {
        let digest = digest.as_str().ok_or_else(|| malformed("a digest is not a string"))?;
        if !self.digests_seen.insert(digest.to_owned()) {
            return Err(Fault::DuplicateClaim.because("the credential uses a digest twice"));
        }
        Ok(self.unplaced.remove(digest))
    }
}

impl Resolved {
    fn new(value: Value, inner: Parts, shape: Shape, hidden: bool) -> Self {
        Self { value, inner, shape, hidden }
    }
}

fn malformed(why: &str) -> Problem {
    Fault::Malformed.because(format!("not a valid SD-JWT: {why}"))
}
