//! The records inside a bundle, as `docs/bundle-format.md` specifies them.
//!
//! A record is serialized once, when its run is sealed. Hashes are always of those stored bytes.
//! Readers ignore fields that they do not know, and codes are plain strings here, so that a later
//! Waybill can add either without a new format.

mod answer;
mod context;
mod derived;
mod place;
mod sentences;
mod support;

use std::collections::BTreeMap;
use std::ops::Range;

pub use answer::{Address, Answer, Block, BlockKind, Statement};
pub use context::{Lensed, Obtained, Plan, Rule};
pub use derived::{Certificate, Derived, Recipe};
pub use place::{ChosenBy, Occurrence, Place};
use schemars::JsonSchema;
pub use sentences::{ends_sentence, sentence_lengths};
use serde::{Deserialize, Serialize};
pub use support::{Reason, Ruling, Support, Tally};

use crate::digest::{Salt, Sha256};
use crate::id::{CaptureId, ClaimId, RunId};
use crate::merkle::Head;
use crate::spelling::shown_as_serialized;

/// The format of a seal, and of any bundle that shows all its claims.
pub const FORMAT: u32 = 1;
/// That of a bundle which only counts its withdrawn claims.
pub const FORMAT_WITH_WITHHELD_CLAIMS: u32 = 2;

/// The name of every capture's quotable text.
pub const TEXT_ARTIFACT: &str = "text.txt";
pub const PAGE_ARTIFACT: &str = "page.html";
pub const SCREENSHOT_ARTIFACT: &str = "screenshot.png";

/// `seal.json`: what the signer committed to when the run was closed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Seal {
    pub format: u32,
    pub run: RunId,
    pub sealed_at: String,
    pub captures: Head,
    pub claims: Head,
    pub root: Sha256,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plan: Option<Plan>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<Answer>,
    /// The places of the withdrawn claims in their tree. Only these may be withheld.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub withdrawn: Vec<usize>,
}

impl Seal {
    /// The one hash that stands for a run.
    pub fn root_of(format: u32, captures: &Head, claims: &Head) -> Sha256 {
        Sha256::of_parts(&[
            b"waybill-seal",
            &format.to_be_bytes(),
            &captures.size.to_be_bytes(),
            &captures.root.0,
            &claims.size.to_be_bytes(),
            &claims.root.0,
        ])
    }
}

/// How much of a run a bundle shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Disclosure {
    /// Every capture, whole.
    Full,
    /// Only the sentences that claims quote.
    Cited,
}

shown_as_serialized!(Disclosure);

/// How much of a run leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Extent {
    Full,
    Cited,
    /// Cited, and withdrawn claims are only counted.
    Standing,
}

impl Extent {
    pub fn disclosure(self) -> Disclosure {
        if self == Self::Full { Disclosure::Full } else { Disclosure::Cited }
    }

    pub fn shows(self, claim: &ClaimRecord) -> bool {
        self != Self::Standing || claim.withdrawn_at.is_none()
    }
}

impl From<Disclosure> for Extent {
    fn from(disclosure: Disclosure) -> Self {
        if disclosure == Disclosure::Full { Self::Full } else { Self::Cited }
    }
}

/// `index.json`: what ties this bundle's files to the seal's two trees.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BundleIndex {
    pub disclosure: Disclosure,
    pub captures: Vec<CaptureEntry>,
    /// One for each line of `claims.jsonl`.
    pub claim_salts: Vec<Salt>,
    /// In format 2: the leaves of the seal's withdrawn claims, in their order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub withheld_claims: Vec<Sha256>,
}

/// Where a capture is in the bundle, and its proof of being in the seal.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaptureEntry {
    pub folder: String,
    pub index: u64,
    pub salt: Salt,
    pub path: Vec<Sha256>,
    /// Where the text that the bundle shows was struck out: each start and end.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub struck: Vec<(usize, usize)>,
}

impl CaptureEntry {
    pub fn struck(&self) -> Vec<Range<usize>> {
        self.struck.iter().map(|&(start, end)| start..end).collect()
    }
}

/// Where and when a capture's text came from.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Provenance {
    /// One of the constants below.
    pub source: String,
    pub captured_at: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub http_status: Option<u16>,
    /// What stood in the way of the page's content, like `login_wall`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub obstruction: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub derived: Option<Derived>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tls: Option<Certificate>,
    /// Milliseconds by stage.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub timings: BTreeMap<String, u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub obtained: Option<Obtained>,
    pub title: String,
    pub warnings: Vec<Warning>,
}

impl Provenance {
    pub const ISOLATED: &str = "isolated_browser";
    pub const PERSONAL: &str = "personal_browser";
    pub const AGENT: &str = "agent";
    pub const FETCH: &str = "http_fetch";
    pub const API: &str = "official_api";
    pub const WAYBACK: &str = "wayback";
}

/// `capture.json`: a leaf of the captures tree. It shows nothing of the page but its address and
/// title, so it can stand in a cited bundle.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaptureRecord {
    pub id: CaptureId,
    #[serde(flatten)]
    pub provenance: Provenance,
    pub sentences: Head,
    /// The hash of `contents.json`, which its random seed keeps from being guessed.
    pub contents: Sha256,
}

/// `contents.json`: a capture's files, and how to rebuild its sentence tree.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Contents {
    pub seed: Salt,
    pub artifacts: Vec<Artifact>,
    pub sentence_lengths: Vec<usize>,
    /// The names of those that its `page.html` uses.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub resources: Vec<String>,
}

/// One file of a capture.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Artifact {
    pub name: String,
    pub media_type: String,
    pub sha256: Sha256,
    pub bytes: u64,
    /// It was cut at its size limit.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub truncated: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub derived: Option<Recipe>,
}

/// A line of `claims.jsonl`: a leaf of the claims tree.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ClaimRecord {
    pub id: ClaimId,
    pub statement: String,
    #[serde(rename = "type", default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    pub claimed_at: String,
    pub evidence: Vec<Evidence>,
    pub warnings: Vec<Warning>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub withdrawn_at: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lens: Option<Lensed>,
    /// Claims of format 1's first release have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub support: Option<Support>,
}

impl ClaimRecord {
    pub fn verdict(&self) -> Ruling {
        self.support.as_ref().map_or(Ruling::Unchecked, |support| support.verdict)
    }
}

/// One quote: a passage, or several if the quote left words out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Evidence {
    pub capture: CaptureId,
    pub passages: Vec<Passage>,
    #[serde(flatten)]
    pub place: Place,
}

impl Evidence {
    /// All that it takes from the capture's text: its passages, and their cells' headings.
    pub fn cited(&self) -> impl Iterator<Item = &Passage> {
        self.passages.iter().chain(&self.place.row).chain(&self.place.column)
    }

    /// The quote as one string, its omissions marked.
    pub fn quotation(&self) -> String {
        self.passages.iter().map(|passage| passage.text.as_str()).collect::<Vec<_>>().join(" … ")
    }
}

/// The page's own words, and their byte range in the capture's text.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Passage {
    pub start: usize,
    pub end: usize,
    pub text: String,
}

impl Passage {
    pub fn range(&self) -> Range<usize> {
        self.start..self.end
    }
}

/// Something that a reader of a claim or a capture should know.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Warning {
    pub code: String,
    pub message: String,
}

impl Warning {
    pub fn new(code: &str, message: impl Into<String>) -> Self {
        Self { code: code.to_owned(), message: message.into() }
    }
}

/// A record as the text of its file.
pub fn pretty(record: &impl Serialize) -> String {
    serde_json::to_string_pretty(record).expect("records have only string keys") + "\n"
}
