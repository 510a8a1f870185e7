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
    /// chooser opens, and unless `may_post`, no form is posted. Says whether it is ready for the input.
    pub Arm { node: Option<u32>, may_post: bool, entering: Option<Entering> } -> bool;
    /// Answered once the page has had its turn.
    pub Testify {} -> Report;
    Release {} -> ();
}

/// What the probe has witnessed since it was armed.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Report {
    pub landed: bool,
    pub changed: bool,
    pub leaving: bool,
    pub download: bool,
    pub stopped: bool,
    /// The file field whose chooser the page tried to open.
    pub chooser: Option<u32>,
    /// If it was armed for entering a value.
    pub holds: Option<Holding>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Holding {
    /// None for a secret, which the probe compares itself.
    pub text: Option<String>,
    pub same: bool,
}

/// What a field is about to be given. It gets the focus, and each report says what it holds.
#[derive(Serialize, JsonSchema)]
pub struct Entering {
    pub value: String,
    /// All that it holds is to be selected first.
    pub select: bool,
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
