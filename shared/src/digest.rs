//! Hashes and salts, written as lower-case hex.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::Digest;

/// A SHA-256 digest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Sha256(
    #[serde(with = "hex")]
    #[schemars(with = "String")]
    pub [u8; 32],
);

impl Sha256 {
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self::of_parts(&[bytes.as_ref()])
    }

    /// The digest of the parts laid end to end.
    pub fn of_parts(parts: &[&[u8]]) -> Self {
        let hasher = parts.iter().fold(sha2::Sha256::new(), Digest::chain_update);
        Self(hasher.finalize().into())
    }
}

impl fmt::Display for Sha256 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

impl FromStr for Sha256 {
    type Err = hex::FromHexError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        hex::FromHex::from_hex(text).map(Self)
    }
}

/// 128 random bits that keep a withheld leaf from being guessed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Salt(#[serde(with = "hex")] pub [u8; 16]);

impl Salt {
    /// The `index`th salt of the family that this one seeds. No member reveals the seed or another.
    #[must_use]
    pub fn derive(&self, index: u64) -> Self {
        let digest = Sha256::of_parts(&[&self.0, &index.to_be_bytes()]);
        Self(std::array::from_fn(|i| digest.0[i]))
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Hashed<T> {
    pub content: T,
    pub sha256: Sha256,
}
