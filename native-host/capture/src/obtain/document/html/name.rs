//! The name of a tag, a class or an attribute.

use std::hash::{DefaultHasher, Hasher};

use precomputed_hash::PrecomputedHash;

/// A text with a key to find it by, which is the same for small letters and capitals.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Name {
    pub key: u32,
    pub text: String,
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        let mut hasher = DefaultHasher::new();
        hasher.write(text.to_ascii_lowercase().as_bytes());
        Self { key: hasher.finish() as u32, text: text.to_owned() }
    }
}

impl AsRef<str> for Name {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

impl PrecomputedHash for Name {
    fn precomputed_hash(&self) -> u32 {
        self.key
    }
}
