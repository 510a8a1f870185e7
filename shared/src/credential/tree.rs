//! The Merkle format: the issuer signs a tree's head, and each part is a leaf with its path.

use serde::Deserialize;
use serde_json::{Value, json};

use super::field::{self, Field, Parts, Shape};
use super::{Fault, Problem, jwt};
use crate::digest::{Salt, Sha256};
use crate::merkle::{self, Head, Tree};

pub const TYPE: &str = "waybill-merkle+jwt";

/// The member of the issuer's payload that holds the head.
pub const MEMBER: &str = "tree";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Leaf {
    /// `[name, value]` as JSON text, so that the hashed bytes are the ones that travel.
    claim: String,
    salt: Salt,
    index: u64,
    path: Vec<Sha256>,
}

/// Adds the head to `payload`, and returns a part for each claim.
pub fn commit(payload: &mut Value, claims: &[(Salt, &str, &Value)]) -> Vec<String> {
    let leaves = claims.iter().map(|(salt, name, value)| {
        let claim = json!([name, value]).to_string();
        (merkle::leaf(salt, &[claim.as_bytes()]), salt, claim)
    });
    let leaves: Vec<_> = leaves.collect();
    // In the order of their hashes, a leaf's position says nothing about its neighbours.
    let mut hashes: Vec<_> = leaves.iter().map(|(hash, ..)| *hash).collect();
    hashes.sort_by_key(|hash| hash.0);
    let tree: Tree = hashes.iter().copied().collect();
    payload[MEMBER] = json!(tree.head());
    let part = |(hash, salt, claim): (Sha256, &Salt, String)| {
        let index = hashes.partition_point(|other| other.0 < hash.0);
        let path = tree.path(index);
        jwt::encode(&json!({ "claim": claim, "salt": salt, "index": index, "path": path }))
    };
    leaves.into_iter().map(part).collect()
}

pub fn head(payload: &Value) -> Result<Head, Problem> {
    Head::deserialize(&payload[MEMBER])
        .map_err(|_| Fault::Malformed.because("the credential has no Merkle root"))
}

pub fn fields<'a>(
    payload: &Value,
    parts: impl Iterator<Item = (usize, &'a str)>,
) -> Result<Vec<Field>, Problem> {
    let head = head(payload)?;
    let open = |(position, part)| {
        let leaf: Leaf = jwt::decode(part)?;
        let hash = merkle::leaf(&leaf.salt, &[leaf.claim.as_bytes()]);
        let (name, value) = serde_json::from_str(&leaf.claim).ok()?;
        let needs = Parts::from([position]);
        head.includes(leaf.index, hash, &leaf.path)
            .then(|| Field::new(vec![name], value, Shape::Leaf, needs.clone(), needs))
    };
    parts.map(|part| open(part).ok_or_else(field::altered)).collect()
}
