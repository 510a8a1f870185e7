//! `chrome.webNavigation` and `chrome.webRequest`.

use std::collections::BTreeMap;

use js_sys::Uint8Array;
use serde::Deserialize;
use serde_json::json;
use wasm_bindgen::JsValue;
use waybill_shared::tab::BrowserTab;
use waybill_shared::write::{Body, Carrier, Outgoing};

use super::{Listener, Result, api, call, listen};

/// A frame and the document that it shows now.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FrameInfo {
    pub frame_id: i32,
    pub document_id: String,
    pub parent_document_id: Option<String>,
    pub url: String,
    pub error_occurred: bool,
}

pub async fn frames(tab: BrowserTab) -> Result<Vec<FrameInfo>> {
    let frames: Option<_> = call("webNavigation.getAllFrames", &[json!({ "tabId": tab })]).await?;
    Ok(frames.unwrap_or_default())
}

pub async fn top_frame(tab: BrowserTab) -> Result<FrameInfo> {
    let top = frames(tab).await?.into_iter().find(|frame| frame.frame_id == 0);
    top.ok_or_else(|| super::Error("the tab shows no page".to_owned()))
}

/// A step in a frame's navigation.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    pub tab_id: BrowserTab,
    pub frame_id: i32,
    pub document_id: Option<String>,
    pub url: String,
    pub error: Option<String>,
}

/// Listens to a `webNavigation` event, in every tab.
pub fn on_step(event: &str, handler: impl Fn(Step) + 'static) {
    listen(&format!("webNavigation.{event}"), handler);
}

/// A tab that a page has opened.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Opened {
    pub source_tab_id: BrowserTab,
    pub tab_id: BrowserTab,
    pub url: String,
}

pub fn on_opened(handler: impl Fn(Opened) + 'static) {
    listen("webNavigation.onCreatedNavigationTarget", handler);
}

/// A step in a request.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    pub request_id: String,
    pub url: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub method: String,
    pub frame_id: i32,
    pub document_id: Option<String>,
    request_body: Option<RequestBody>,
    pub status_code: Option<u16>,
    pub error: Option<String>,
    /// The origin of the document that made it.
    pub initiator: Option<String>,
    #[serde(default)]
    response_headers: Vec<Header>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct RequestBody {
    form_data: BTreeMap<String, Vec<FormValue>>,
    raw: Vec<Chunk>,
}

/// Text, or else an `ArrayBuffer`.
#[derive(Deserialize)]
struct FormValue(#[serde(with = "serde_wasm_bindgen::preserve")] JsValue);

#[derive(Deserialize)]
struct Chunk {
    #[serde(default, with = "serde_wasm_bindgen::preserve")]
    bytes: JsValue,
}

#[derive(Deserialize)]
struct Header {
    name: String,
    value: Option<String>,
}

impl Request {
    /// If a script has made it: all of it but its headers.
    pub fn outgoing(&self) -> Option<Outgoing> {
        let carrier = match self.kind.as_str() {
            "xmlhttprequest" => Carrier::Script,
            "ping" => Carrier::Beacon,
            _ => return None,
        };
        let none = RequestBody::default();
        let RequestBody { form_data, raw } = self.request_body.as_ref().unwrap_or(&none);
        let body = if form_data.is_empty() {
            let chunks = raw.iter().filter(|chunk| chunk.bytes.is_object());
            Body::read(
                &chunks
                    .flat_map(|chunk| Uint8Array::new(&chunk.bytes).to_vec())
                    .collect::<Vec<_>>(),
                true,
            )
        } else {
            let pairs = form_data
                .iter()
                .flat_map(|(name, values)| values.iter().map(move |value| (name, value)));
            Body::of_members(
                pairs
                    .map(|(name, value)| (name.clone(), value.0.as_string().unwrap_or_default()))
                    .collect(),
            )
        };
        Outgoing::new((&self.method, &self.url), carrier, [], body)
    }

    pub fn is_to_own_origin(&self) -> bool {
        self.initiator.as_ref().is_some_and(|origin| self.url.starts_with(&format!("{origin}/")))
    }

    /// The response's media type, without parameters.
    pub fn media_type(&self) -> Option<String> {
        Some(self.header("content-type")?.split(';').next()?.trim().to_ascii_lowercase())
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        let mut headers = self.response_headers.iter();
        headers.find(|header| header.name.eq_ignore_ascii_case(name))?.value.as_deref()
    }
}

/// Listens to a `webRequest` event, in one tab only.
pub fn on_request(event: &str, tab: BrowserTab, handler: impl Fn(Request) + 'static) -> Listener {
    let mut options = vec![json!({ "urls": ["http://*/*", "https://*/*"], "tabId": tab })];
    options.extend((event == "onHeadersReceived").then(|| json!(["responseHeaders"])));
    Listener::on(api(&format!("webRequest.{event}")), &options, handler)
}

/// Listens to the start of each request that could be a write, with its body. Those of service workers have no tab.
pub fn on_sending(tab: Option<BrowserTab>, handler: impl Fn(Request) + 'static) -> Listener {
    let filter = json!({
        "urls": ["http://*/*", "https://*/*", "ws://*/*", "wss://*/*"],
        "types": ["main_frame", "sub_frame", "xmlhttprequest", "ping", "websocket"],
        "tabId": tab.unwrap_or(BrowserTab(-1)),
    });
    Listener::on(api("webRequest.onBeforeRequest"), &[filter, json!(["requestBody"])], handler)
}
