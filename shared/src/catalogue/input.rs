//! The tools' inputs. A field's doc comment is the description that an agent reads.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::firewall::{ProofRequest, RequestExport};
use crate::id::{CaptureId, ClaimId, RequestId, RunId, TabId};
use crate::net::WebUrl;
use crate::parts::Part;
use crate::tab::History;

/// The value of `tab` or `run` that asks for a fresh one.
pub const NEW: &str = "new";

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Nothing {}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Open {
    /// An http or https URL.
    #[schemars(with = "Option<String>")]
    pub url: Option<WebUrl>,
    /// In place of a URL.
    pub history: Option<History>,
    /// A tab, or "new". Default: the last one used.
    pub tab: Option<TabId>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Close {
    /// Default: the last one used.
    pub tab: Option<TabId>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Capture {
    /// Open this first. Default: the page that the tab shows.
    #[schemars(with = "Option<String>")]
    pub url: Option<WebUrl>,
    /// Default: text, html and screenshot. Only a capture with text can be quoted.
    pub parts: Option<Vec<Part>>,
    /// fetch: no browser, reads PDFs. auto: fetch, else browser. api: with the person's key.
    pub via: Option<Via>,
    /// Accept a capture up to an hour old.
    pub reuse: Option<bool>,
    /// If the page is down, take an archived copy.
    pub wayback: Option<bool>,
    /// More screenshots: mobile, tablet, desktop or WxH.
    pub viewports: Option<Vec<String>>,
    /// Of a video. Default: 4.
    #[schemars(with = "Option<i64>")]
    pub frames: Option<u8>,
    /// More frames at cues and scene changes.
    pub dense: Option<bool>,
    /// With `capture`, reads that one's picture instead of a page.
    pub ocr: Option<Ocr>,
    /// A tab, or "new". Default: the last one used.
    pub tab: Option<TabId>,
    /// A run, or "new". Default: the current run.
    pub run: Option<RunId>,
}

impl Capture {
    /// A screenshot would show frames and the browser's own drawing, which a page cannot see.
    pub(super) fn of_calling_page() -> Self {
        Self { parts: Some(vec![Part::Text, Part::Html]), ..Self::default() }
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Ocr {
    pub capture: Option<CaptureId>,
    pub artifact: Option<String>,
    /// Default: eng.
    pub language: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Via {
    Browser,
    Fetch,
    Auto,
    Api,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    pub intent: Option<String>,
    pub criteria: Option<Vec<String>>,
    /// market_scan, product_planning or the person's own.
    pub lens: Option<String>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Read {
    /// Default: the current run's latest.
    pub capture: Option<CaptureId>,
    /// Return only the passages with these words, in any case.
    pub find: Option<String>,
    /// The `next` of an earlier result.
    pub cursor: Option<String>,
    /// A text or picture, by name. Default: the page's text.
    pub artifact: Option<String>,
    /// List this run's captures and claims.
    pub run: Option<RunId>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReadText {
    /// Default: the current run's latest.
    capture: Option<CaptureId>,
    /// Return only the passages with these words, in any case.
    find: Option<String>,
    /// The `next` of an earlier result.
    cursor: Option<String>,
    /// List this run's captures and claims.
    run: Option<RunId>,
}

impl From<ReadText> for Read {
    fn from(ReadText { capture, find, cursor, run }: ReadText) -> Self {
        Self { capture, find, cursor, run, artifact: None }
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Register {
    /// The content, if it is text.
    pub text: Option<String>,
    /// The content, if it is a file.
    pub base64: Option<String>,
    /// Like image/png. Only text and JSON can be quoted.
    pub media_type: Option<String>,
    /// Where the content is said to come from. It is not fetched.
    #[schemars(with = "Option<String>")]
    pub source_url: Option<WebUrl>,
    /// A run, or "new". Default: the current run.
    pub run: Option<RunId>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    /// What you assert, in your own words.
    pub statement: String,
    /// One or more quotes, from captures of one run.
    pub evidence: Vec<Quote>,
    /// A label of your choice, like "price".
    #[serde(rename = "type")]
    pub kind: Option<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Quote {
    pub capture: CaptureId,
    /// Whole words of the capture's text. "..." marks an omission.
    pub quote: Option<String>,
    /// Or a JSON pointer into its structured part.
    pub pointer: Option<String>,
    /// Or the number of a video's cue.
    #[schemars(with = "Option<i64>")]
    pub cue: Option<u32>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Withdraw {
    /// The id that `waybill_claim` returned.
    pub claim: ClaimId,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Seal {
    /// Default: the current run.
    pub run: Option<RunId>,
    /// Refuse if a claim has a warning or quotes what the agent supplied.
    pub strict: Option<bool>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Verify {
    /// A bundle's ZIP file or folder.
    pub path: String,
    /// The OpenSSH public key that must have signed it. Default: the user's own and allowed signers.
    pub signer: Option<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Receipt {
    /// The `request` of an earlier result or refusal.
    pub request: RequestId,
    /// Wait this long, up to 120, while it is pending. Default: 0.
    pub wait_seconds: Option<f64>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RequestProof {
    /// Why it is needed, in a sentence that the person will read.
    #[serde(default)]
    #[schemars(!default)]
    purpose: String,
    proof: ProofRequest,
}

impl From<RequestProof> for RequestExport {
    fn from(RequestProof { purpose, proof }: RequestProof) -> Self {
        Self { purpose, proof: Some(proof), bundle: None }
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Export {
    /// A request that the person has granted.
    pub request: RequestId,
}
