//! `chrome.debugger`: the DevTools protocol for one tab.

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};
use waybill_shared::tab::BrowserTab;

use super::{Listener, Result, api, call, from_js, listen};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Target {
    tab_id: BrowserTab,
}

pub async fn attach(tab: BrowserTab) -> Result<()> {
    call("debugger.attach", &[json!({ "tabId": tab }), json!("1.3")]).await
}

pub async fn detach(tab: BrowserTab) -> Result<()> {
    call("debugger.detach", &[json!({ "tabId": tab })]).await
}

pub async fn send<T: DeserializeOwned>(
    tab: BrowserTab,
    method: &str,
    parameters: Value,
) -> Result<T> {
    call("debugger.sendCommand", &[json!({ "tabId": tab }), json!(method), parameters]).await
}

/// Sends a command whose result does not matter.
pub async fn tell(tab: BrowserTab, method: &str, parameters: Value) -> Result<()> {
    send::<IgnoredAny>(tab, method, parameters).await.map(drop)
}

/// Listens to one protocol event, in every attached tab.
pub fn on_event<T: DeserializeOwned>(
    name: &'static str,
    handler: impl Fn(BrowserTab, T) + 'static,
) -> Listener {
    Listener::add(api("debugger.onEvent"), &[], move |[target, method, parameters]| {
        if method == name
            && let (Ok(Target { tab_id }), Ok(parameters)) = (from_js(target), from_js(parameters))
        {
            handler(tab_id, parameters);
        }
    })
}

pub fn on_detach(handler: impl Fn(BrowserTab) + 'static) {
    listen("debugger.onDetach", move |target: Target| handler(target.tab_id));
}
