//! Every string that an export would carry away.

use serde::{Deserialize, Serialize};

use super::Secrets;
use crate::digest::Sha256;
use crate::record::{Answer, Artifact, ClaimRecord, Plan, Provenance};
use crate::wallet::Preview;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Review {
    /// Of the request as narrowed, and of `leaving`. A grant is bound to it.
    pub digest: Sha256,
    pub leaving: Leaving,
    /// Sentences on what else the person should know. They are no part of what leaves.
    pub remarks: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Leaving {
    /// One for each credential.
    Proofs(Vec<Preview>),
    Bundle(Box<BundlePreview>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BundlePreview {
    /// The fingerprint of the key that will sign it.
    pub signer: String,
    pub claims: Vec<ClaimRecord>,
    pub captures: Vec<CapturePreview>,
    /// How many captures stay whole, since no claim quotes them.
    pub withheld: usize,
    /// And how many withdrawn claims.
    pub withheld_claims: usize,
    pub plan: Option<Plan>,
    pub answer: Option<Answer>,
    pub secrets: Secrets,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CapturePreview {
    pub provenance: Provenance,
    /// The cited sentences, or the whole text as one passage.
    pub passages: Vec<String>,
    /// Bytes of text that leave too, but are more than a review can show.
    pub unshown: usize,
    /// None in a cited bundle.
    pub files: Vec<Artifact>,
    /// How many pictures, fonts and style sheets its saved page has.
    pub resources: usize,
}
