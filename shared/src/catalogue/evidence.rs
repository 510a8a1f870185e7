//! The tools for a run: its plan, its claims and its seal.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::digest::Sha256;
use crate::id::{CaptureId, ClaimId, RunId};
use crate::record::{Occurrence, Support, Warning};

tools! {
    /// Start a new run (the captures and claims that become one bundle) and record what it is for.
    /// Optional: a first capture starts a run too.
    Plan -> Planned { name: "waybill_plan", title: "Plan a run", effect: Records, untrusted: false }

    /// Record a statement with the quotes that ground it. Each quote must be in its capture's text
    /// word for word; only the style of quotation marks, dashes and spaces may differ. A refusal offers the nearest passage.
    Claim -> Claimed { name: "waybill_claim", title: "Make a claim", effect: Records, surfaces: ALL }

    /// Take back a claim before its run is sealed. The record shows it as withdrawn.
    Withdraw -> Withdrawn {
        name: "waybill_withdraw", title: "Withdraw a claim", effect: Ends, untrusted: false, surfaces: ALL
    }

    /// Check every claim again, close the run and sign it. Returns where to get the bundle, a ZIP
    /// that anyone can verify offline. If the run holds the person's private pages, get the bundle with
    /// waybill_request_export instead.
    Seal -> Signed { name: "waybill_seal", title: "Seal a run", effect: Ends, untrusted: false }

    /// Check a bundle on this machine: whether it is intact, who signed it, and whether its quotes
    /// are in its captures.
    Verify -> crate::verdict::Verdict {
        name: "waybill_verify", title: "Verify a bundle", effect: Reads, untrusted: false,
        surfaces: &[Surface::Mcp]
    }

    /// Check every claim again, close the run and sign it. The person can save its bundle from
    /// Waybill's library.
    PageSeal -> Signed {
        name: "waybill_seal", title: "Seal a run", effect: Ends, untrusted: false, surfaces: PAGES
    }
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    /// The question that the run is to answer.
    pub intent: Option<String>,
    /// What would count as success, for the bundle's reader to judge by.
    pub criteria: Option<Vec<String>>,
    /// A set of claim types, each with rules for its evidence, that every claim must then use:
    /// market_scan, product_planning or one of the person's own.
    pub lens: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Planned {
    pub run: RunId,
    /// The lens's types, each with what it needs.
    pub types: BTreeMap<String, String>,
}

#[skip_serializing_none]
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    /// What you assert, in your own words.
    pub statement: String,
    /// From captures of one run. Each needs a quote, a pointer or a cue.
    pub evidence: Vec<Quote>,
    /// A label of your choice, like "price". In a run with a lens, one of its types.
    #[serde(rename = "type")]
    pub kind: Option<String>,
}

#[skip_serializing_none]
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Quote {
    /// The capture that has the words.
    pub capture: CaptureId,
    /// Whole words, copied from the capture's text. "..." marks an omission.
    pub quote: Option<String>,
    /// If the quote stands in several places: words of the row, column, heading or sentence that you mean.
    pub near: Option<String>,
    /// In place of a quote: a JSON pointer into the capture's structured part, like /prices/0.
    pub pointer: Option<String>,
    /// In place of a quote: the number of a subtitle in the capture's video part.
    #[schemars(with = "Option<i64>")]
    pub cue: Option<u32>,
    /// The offset of a passage that Waybill itself has found.
    #[serde(skip)]
    pub at: Option<usize>,
}

impl Quote {
    pub fn of(capture: CaptureId, words: &str) -> Self {
        Self {
            capture,
            quote: Some(words.to_owned()),
            near: None,
            pointer: None,
            cue: None,
            at: None,
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Claimed {
    pub claim: ClaimId,
    pub run: RunId,
    pub warnings: Vec<Warning>,
    /// Whether the quotes support the statement. It is advice, and can be wrong.
    pub support: Support,
    /// For each quote, if any is on a numbered page or stands in several places.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub places: Vec<Whereabouts>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<&'static str>,
    pub untrusted: Passages,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Whereabouts {
    pub page: Option<u32>,
    pub occurrence: Option<Occurrence>,
}

#[derive(Serialize, JsonSchema)]
pub struct CellHeadings {
    pub row: Vec<String>,
    pub column: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Passages {
    /// The page's own words, for each quote.
    pub passages: Vec<String>,
    /// For each quote, if any is in a table.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub headings: Vec<CellHeadings>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Withdraw {
    /// The id that waybill_claim returned.
    pub claim: ClaimId,
}

#[derive(Serialize, JsonSchema)]
pub struct Withdrawn {
    pub claim: ClaimId,
    pub withdrawn: bool,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Seal {
    /// The run to seal. Default: the current run.
    pub run: Option<RunId>,
    /// Refuse if a claim has a warning, as it has if it quotes words that you registered, typed or
    /// searched for.
    pub strict: Option<bool>,
    /// Refuse unless every claim, and every cited statement of a checked answer, is `supported`.
    pub supported: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct PageSeal(pub Seal);

#[derive(Serialize, JsonSchema)]
pub struct Signed {
    pub run: RunId,
    pub root: Sha256,
    #[serde(flatten)]
    pub delivery: Delivery,
}

#[skip_serializing_none]
#[derive(Default, Serialize, JsonSchema)]
pub struct Delivery {
    /// When an authority says that the seal existed.
    pub timestamp: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
    /// A private run's comes only from waybill_export.
    pub bundle: Option<Bundle>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Bundle {
    pub sha256: Sha256,
    pub bytes: u64,
    pub path: Option<String>,
    /// Over HTTP: a signed link, in place of `path`.
    pub url: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Verify {
    /// The path of a bundle's ZIP file or folder.
    pub path: String,
    /// The OpenSSH public key that must have signed it. Default: the user's own and allowed signers.
    pub signer: Option<String>,
}
