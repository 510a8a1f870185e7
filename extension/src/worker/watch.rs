//! The watch that the probe keeps over a page, from just before a deed until it has played out.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::json;
use wasm_bindgen_futures::spawn_local;
use waybill_shared::tab::BrowserTab;

use super::probe;
use super::tab::{Tab, Trace};
use crate::chrome::debugger;

/// What the probe has witnessed since it was armed.
#[derive(Default, Deserialize)]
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

#[derive(Deserialize)]
pub struct Holding {
    /// None for a secret, which the probe compares itself.
    pub text: Option<String>,
    pub same: bool,
}

/// What a field is about to be given.
#[derive(Serialize)]
pub struct Entering<'a> {
    pub value: &'a str,
    /// All that it holds is to be selected first.
    pub select: bool,
}

/// Gives the page back after the latest deed.
pub fn release(tab: &Tab) {
    let id = tab.id;
    if let Some(Trace { document, .. }) = tab.state.borrow().deed.clone() {
        spawn_local(async move {
            let question = json!({ "op": "release" });
            let released = probe::ask_once::<IgnoredAny>(id, &document, &question);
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
