//! The watch that the probe keeps over a page, from just before a deed until it has played out.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use wasm_bindgen_futures::spawn_local;
use waybill_shared::tab::BrowserTab;

use super::probe::{self, messages};
use super::tab::{Tab, Trace};
use crate::chrome::debugger;

messages! {
    /// Until released: input that is not for `node` is swallowed, nothing is downloaded, no file
    /// chooser opens, and forms are posted only as far as `posts` says. With `keeps`, a file that the page makes is kept.
    pub Arm { node: Option<u32>, posts: Posting, keeps: bool, entering: Option<Entering> } -> ();
    /// Answered once the page has had its turn.
    pub Testify {} -> Report;
    Release {} -> ();
    /// What the fields hold has been sent, and is no change any more.
    pub Forget {} -> ();
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Posting {
    Nowhere,
    /// Where it can be held.
    InOwnTab,
    Anywhere,
}

/// What the probe has witnessed since it was armed.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Report {
    pub landed: bool,
    pub changed: bool,
    pub leaving: bool,
    pub download: Option<Offer>,
    /// The fields that the browser found wrong, each with its complaint.
    pub invalid: Vec<String>,
    pub stopped: bool,
    /// The file field whose chooser the page tried to open.
    pub chooser: Option<u32>,
    /// If it was armed for entering a value.
    pub holds: Option<Holding>,
    pub rewritten: Option<Rewritten>,
}

/// A field that was filled earlier, and has changed since.
#[derive(Deserialize, JsonSchema)]
pub struct Rewritten {
    pub name: String,
    pub was: String,
    pub now: String,
}

/// A download that the page has tried to start.
#[derive(Deserialize, JsonSchema)]
pub struct Offer {
    /// None for a file that the page has made itself.
    pub url: Option<String>,
    pub name: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Holding {
    /// None for a secret, which the probe compares itself.
    pub text: Option<String>,
    pub same: bool,
    /// It is an editor that may not draw all its text.
    pub is_part: bool,
}

/// What a field is about to be given. Each report says what it holds.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Entering {
    pub value: String,
    /// If the value is spread over boxes: those.
    pub boxes: Vec<u32>,
    pub is_secret: bool,
}

impl Entering {
    pub fn of(value: &str) -> Self {
        Self { value: value.to_owned(), boxes: Vec::new(), is_secret: false }
    }
}

/// Gives the page back after the latest deed.
pub fn release(tab: &Tab) {
    let id = tab.id;
    if let Some(Trace { document, .. }) = tab.state.borrow().deed.clone() {
        spawn_local(async move {
            let released = probe::ask_once(id, &document, &Release {});
            drop(futures::join!(released, intercept_choosers(id, false)));
        });
    }
}

/// A chooser would open on the person's screen. The probe sees only those of fields in the page.
pub async fn intercept_choosers(tab: BrowserTab, enabled: bool) {
    let _ =
        debugger::tell(tab, "Page.setInterceptFileChooserDialog", json!({ "enabled": enabled }))
            .await;
}
