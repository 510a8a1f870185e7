//! The one shape in which a call is turned down, and the table of stable error codes.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::id::RequestId;
use crate::spelling::shown_as_serialized;
use crate::text::{printable, shorten};

/// What a call comes to.
pub type Answer = Result<serde_json::Value, Refusal>;

/// Why a call was refused. Programs match on these, so none is ever renamed or removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    InvalidInput,
    NotFound,
    TooLarge,
    RateLimited,
    OriginNotAllowed,
    AccessDenied,
    BudgetExhausted,
    SessionExpired,
    BrowserUnavailable,
    ModelUnavailable,
    NavigationFailed,
    Timeout,
    UnsupportedContent,
    OcrUnavailable,
    RunSealed,
    StrictRefused,
    LensRefused,
    TimestampFailed,
    QuoteNotFound,
    QuoteSplitsToken,
    QuoteHidden,
    Obstructed,
    UnknownRef,
    StaleRef,
    NotActionable,
    ValueRejected,
    DialogOpen,
    PaymentBlocked,
    ApprovalRequired,
    NotGranted,
    CredentialRefused,
    StorageFailed,
    InvalidConfig,
    Cancelled,
    /// Only in the log: a page replaced one of Waybill's tools.
    ToolEvicted,
}

shown_as_serialized!(Code);

/// A refused call: the cause, and what would work instead.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error, JsonSchema)]
#[error("{message}")]
pub struct Refusal {
    pub code: Code,
    pub message: String,
    pub hint: String,
    /// Present when the person has been asked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request: Option<RequestId>,
    /// Strings that came from a page. They never go into `message` or `hint`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub untrusted: BTreeMap<String, String>,
    /// A site did not answer, or has lost the page, as against turning Waybill away.
    /// The extension says so by [`Failure::Silent`](crate::wire::Failure::Silent).
    #[serde(skip)]
    pub is_outage: bool,
}

impl Refusal {
    /// Messages repeat the caller's input, so they are cut to keep the result small.
    pub fn new(code: Code, message: impl AsRef<str>, hint: impl Into<String>) -> Self {
        let message = shorten(message.as_ref(), 2000);
        Self {
            code,
            message,
            hint: hint.into(),
            request: None,
            untrusted: BTreeMap::new(),
            is_outage: false,
        }
    }

    /// For a call that its caller gave up.
    pub fn cancelled() -> Self {
        let hint = "What it had done by then stays done. Look at the page before you repeat it.";
        Self::new(Code::Cancelled, "the call was cancelled", hint)
    }

    /// Attaches a string that came from a page.
    #[must_use]
    pub fn with_untrusted(mut self, key: &str, text: &str) -> Self {
        self.untrusted.insert(key.to_owned(), shorten(&printable(text), 2000));
        self
    }

    /// The tool result that carries this refusal.
    pub fn to_result(&self) -> serde_json::Value {
        serde_json::json!({ "error": self })
    }
}
