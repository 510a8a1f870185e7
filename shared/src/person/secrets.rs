//! What looks like a credential in a bundle. No tool's result holds any of it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Secrets {
    pub findings: Vec<Finding>,
    /// How many more there are than are listed.
    pub more: usize,
    /// How many pictures and binary files leave too.
    pub unscanned: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    pub kind: String,
    pub place: String,
    /// At most its issuer's prefix.
    pub masked: String,
}
