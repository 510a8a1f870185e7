//! The tools that ask the person, and take what they granted.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::evidence::Delivery;
use crate::firewall::{ProofRequest, Reason, RequestExport};
use crate::id::{RequestId, RunId};
use crate::net::Origin;
use crate::record::Disclosure;
use crate::request::State;

tools! {
    /// In the person's own browser, ask them to release private data: a `proof` of facts from a
    /// credential that they hold, one for an `openid4vp` verifier, or the `bundle` of a run, which this seals. If the decision is
    /// pending, wait with waybill_receipt, then call waybill_export. If it is counterproposal, send
    /// that narrower request as it is. Blocked is final.
    RequestExport -> Screened {
        name: "waybill_request_export", title: "Ask to export", effect: Records, untrusted: false
    }

    /// Get the proof or bundle that the person granted. It works once.
    Export -> Exported {
        name: "waybill_export", title: "Export once", effect: Ends, untrusted: false, once: true,
        surfaces: ALL
    }

    /// Check on, or wait for, the person's answer to a request. Its state is pending, granted, used, denied or
    /// expired. Once it is granted, call waybill_export, or repeat the call that was refused.
    Receipt -> Progress {
        name: "waybill_receipt", title: "Wait on a request", effect: Reads, untrusted: false,
        surfaces: ALL
    }

    /// Ask the person for a proof from their wallet, for this site. The decision is blocked, a
    /// counterproposal to send back as it is, or pending: then wait with waybill_receipt. Once it
    /// is granted, waybill_export appears.
    RequestProof -> Screened {
        name: "waybill_request_export", title: "Ask for a proof", effect: Records, untrusted: false,
        surfaces: PAGES
    }
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RequestProof {
    /// Why it is needed, in a sentence that the person will read.
    #[serde(default)]
    #[schemars(!default)]
    pub purpose: String,
    pub proof: ProofRequest,
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "decision", rename_all = "snake_case")]
pub enum Screened {
    Pending { request: RequestId, reasons: Vec<Reason> },
    Counterproposal { reasons: Vec<Reason>, counterproposal: Box<RequestExport> },
    Blocked { reasons: Vec<Reason> },
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Export {
    /// A request that the person has granted.
    pub request: RequestId,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Exported {
    Proof {
        proof: String,
    },
    /// Waybill has sent the proof itself. `redirect_uri` is where the verifier asks to go on.
    Sent {
        sent_to: Origin,
        redirect_uri: Option<String>,
    },
    Bundle(Delivery),
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Receipt {
    /// The `request` of an earlier result or refusal.
    pub request: RequestId,
    /// Wait up to this many seconds, at most 120, for the person to answer. Default: 0.
    pub wait_seconds: Option<f64>,
}

#[derive(Serialize, JsonSchema)]
pub struct Asked {
    pub request: RequestId,
    pub state: State,
    #[serde(flatten)]
    pub party: Party,
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Party {
    Origin { origin: Origin },
    Proof { audience: Origin },
    Bundle { recipient: String },
    Submission { origin: Origin },
    Handover { origin: Origin },
}

#[derive(Serialize, JsonSchema)]
pub struct Progress {
    #[serde(flatten)]
    pub asked: Asked,
    #[serde(flatten)]
    pub scope: Option<Scope>,
    pub asked_at: String,
    pub decided_at: Option<String>,
    pub used_at: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Scope {
    Proof { claims: Vec<String> },
    Bundle { run: RunId, disclose: Disclosure },
}
