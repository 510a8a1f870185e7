//! `chrome.debugger`: the DevTools protocol for one tab.

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use wasm_bindgen::JsValue;
use waybill_shared::tab::BrowserTab;

use super::{Listener, Result, api, call, from_js, listen};

/// A tab, or one of its frames or workers that runs in another process.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    #[serde(rename = "tabId")]
    pub tab: BrowserTab,
    #[serde(rename = "sessionId", skip_serializing_if = "Option::is_none")]
    pub session: Option<String>,
}

/// Its source, its name and its parameters.
pub struct Event(pub [JsValue; 3]);

/// A service worker or a shared one.
#[derive(Deserialize)]
pub struct Worker {
    pub id: String,
    pub url: String,
    #[serde(rename = "type")]
    kind: String,
}

impl From<BrowserTab> for Source {
    fn from(tab: BrowserTab) -> Self {
        Self { tab, session: None }
    }
}

impl From<&Self> for Source {
    fn from(source: &Self) -> Self {
        source.clone()
    }
}

impl Event {
    pub fn source(&self) -> Option<Source> {
        from_js(self.0[0].clone()).ok()
    }

    pub fn named<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        (self.0[1] == name).then(|| from_js(self.0[2].clone()).ok())?
    }
}

pub async fn attach(tab: BrowserTab) -> Result<()> {
    call("debugger.attach", &[json!({ "tabId": tab }), json!("1.3")]).await
}

pub async fn detach(tab: BrowserTab) -> Result<()> {
    call("debugger.detach", &[json!({ "tabId": tab })]).await
}

pub async fn send<T: DeserializeOwned>(
    to: impl Into<Source>,
    method: &str,
    parameters: Value,
) -> Result<T> {
    call("debugger.sendCommand", &[json!(to.into()), json!(method), parameters]).await
}

/// Sends a command whose result does not matter.
pub async fn tell(to: impl Into<Source>, method: &str, parameters: Value) -> Result<()> {
    send::<IgnoredAny>(to, method, parameters).await.map(drop)
}

/// Those of the whole browser that are running.
pub async fn workers() -> Result<Vec<Worker>> {
    let mut targets: Vec<Worker> = call("debugger.getTargets", &[]).await?;
    targets.retain(|target| target.kind == "worker");
    Ok(targets)
}

/// Listens to one protocol event, in every attached tab.
pub fn on_event<T: DeserializeOwned>(
    name: &'static str,
    handler: impl Fn(BrowserTab, T) + 'static,
) -> Listener {
    Listener::add(api("debugger.onEvent"), &[], move |parts| {
        let event = Event(parts);
        if let Some(parameters) = event.named(name)
            && let Some(source) = event.source()
        {
            handler(source.tab, parameters);
        }
    })
}

pub fn on_detach(handler: impl Fn(BrowserTab) + 'static) {
    listen("debugger.onDetach", move |source: Source| handler(source.tab));
}
