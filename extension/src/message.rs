//! What the extension's pages and the bridge say to the worker, and what it publishes for them.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use waybill_shared::net::Origin;
use waybill_shared::person::{Action, Overview};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::request::{Request, State};
use waybill_shared::tab::BrowserTab;
use web_sys::AbortSignal;

use crate::chrome::{Error, storage};

/// Who may send which is the worker's decision, from the sender that the browser reports.
#[derive(Serialize, Deserialize)]
pub enum ToWorker {
    /// From the desk or the bridge. The input is JSON text, as yet unread.
    Call { tool: String, input: String },
    /// From the relay: the `requests` of `navigator.credentials.get`, as JSON text.
    Present { requests: String },
    /// From the bridge.
    Evicted { tool: String },
    /// From the probe: the page was given input at this `Date.now()`. Answers whether that has ended
    /// the holding of its writes.
    Used { at: f64 },
    /// From the popup or the library.
    Act(Action),
    /// From the popup. Answers what is [`Selected`] in a tab, if anything.
    Selection { tab: BrowserTab },
    /// From any of the extension's pages: try the host now.
    Connect,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Selected {
    pub words: String,
    /// The origin of the frame that has them, unless it is the top one or has none of its own.
    pub frame: Option<Origin>,
}

#[wasm_bindgen]
extern "C" {
    /// From `static/ask.js`.
    #[wasm_bindgen(catch, js_name = askWorker)]
    async fn ask_worker(message: &str, signal: Option<AbortSignal>) -> Result<JsValue, JsValue>;
}

impl ToWorker {
    pub async fn send<T: DeserializeOwned>(&self) -> Result<T, Refusal> {
        self.send_until(None).await
    }

    /// With the signal by which a tool's caller gives up.
    pub async fn send_until<T: DeserializeOwned>(
        &self,
        signal: Option<AbortSignal>,
    ) -> Result<T, Refusal> {
        let message = serde_json::to_string(self).unwrap_or_default();
        let answer = ask_worker(&message, signal).await.map_err(|error| {
            let message = format!("Waybill's extension did not answer: {}", Error::from(error));
            Refusal::new(Code::BrowserUnavailable, message, "Reload this page.")
        })?;
        serde_json::from_str(&answer.as_string().unwrap_or_default()).map_err(|error| {
            let message = format!("the host's answer cannot be read: {error}");
            Refusal::new(Code::BrowserUnavailable, message, "Run `waybill doctor`.")
        })?
    }
}

/// The worker's state. It is kept in session storage, which content scripts cannot read.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub enum Board {
    #[default]
    Connecting,
    /// No host is registered for this browser.
    HostMissing,
    /// The host would not start, or has ended. The worker keeps trying.
    HostDown {
        reason: String,
    },
    VersionsDiffer {
        host: String,
    },
    /// This is a throw-away browser, with nothing for a person to manage.
    Isolated,
    Connected(Overview),
}

impl Board {
    const KEY: &str = "board";

    pub fn overview(&self) -> Option<&Overview> {
        if let Self::Connected(overview) = self { Some(overview) } else { None }
    }

    /// The requests that wait for the person.
    pub fn pending(&self) -> impl Iterator<Item = &Request> {
        let requests = self.overview().into_iter().flat_map(|overview| &overview.requests);
        requests.filter(|request| request.state == State::Pending)
    }

    pub async fn publish(&self) {
        storage::set(storage::SESSION, Self::KEY, self).await;
    }

    pub async fn current() -> Self {
        storage::get(storage::SESSION, Self::KEY).await.unwrap_or_default()
    }

    /// Calls `show` with the board as it is, and again at each change.
    pub fn watch(show: impl Fn(Self) + 'static) {
        storage::watch(storage::SESSION, Self::KEY, show);
    }
}
