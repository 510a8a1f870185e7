//! What the extension's pages and the bridge say to the worker, and what it publishes for them.

use serde::{Deserialize, Serialize};
use waybill_shared::person::{Action, Overview};
use waybill_shared::refusal::{Answer, Code, Refusal};
use waybill_shared::tab::BrowserTab;

use crate::chrome::{Listener, runtime, storage};

/// Who may send which is the worker's decision, from the sender that the browser reports.
#[derive(Serialize, Deserialize)]
pub enum ToWorker {
    /// From the desk or the bridge. The input is JSON text, as yet unread.
    Call { tool: String, input: String },
    /// From the bridge.
    Evicted { tool: String },
    /// From the popup or the library.
    Act(Action),
    /// From the popup. Answers the text selected in a tab.
    Selection { tab: BrowserTab },
    /// From any of the extension's pages: try the host now.
    Connect,
}

impl ToWorker {
    pub async fn send(&self) -> Answer {
        runtime::ask(self).await.unwrap_or_else(|error| {
            let message = format!("Waybill's extension did not answer: {error}");
            Err(Refusal::new(Code::BrowserUnavailable, message, "Reload this page."))
        })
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

    pub async fn publish(&self) {
        storage::set(storage::SESSION, Self::KEY, self).await;
    }

    pub async fn current() -> Self {
        storage::get(storage::SESSION, Self::KEY).await.unwrap_or_default()
    }

    /// Calls `show` with the board as it is, and again at each change.
    pub fn watch(show: impl Fn(Self) + 'static) -> Listener {
        storage::watch(storage::SESSION, Self::KEY, show)
    }
}
