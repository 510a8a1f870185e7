//! The DevTools protocol's `Fetch` domain: requests that pause until they are told what to do.

use std::collections::BTreeMap;

use base64::prelude::*;
use serde::Deserialize;
use serde_json::{Value, json};
use waybill_shared::write::{Body, Carrier, Outgoing};

use super::Result;
use super::debugger::{self, Source};

/// Pictures, scripts, styles and fonts are always fetched by GET, and never pause.
const KINDS: [&str; 5] = ["Document", "XHR", "Fetch", "Ping", "Other"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Paused {
    pub request_id: String,
    pub request: Request,
    resource_type: String,
    /// That of the hop before.
    pub redirected_request_id: Option<String>,
    pub response_status_code: Option<u16>,
    pub response_error_reason: Option<String>,
    #[serde(default)]
    response_headers: Vec<Header>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    pub url: String,
    method: String,
    pub headers: BTreeMap<String, String>,
    #[serde(default)]
    has_post_data: bool,
    #[serde(default)]
    post_data_entries: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    /// In base64. A file on disk has none.
    bytes: Option<String>,
}

#[derive(Deserialize)]
struct Header {
    name: String,
    value: String,
}

/// A request that has paused.
#[derive(Clone, PartialEq, Eq)]
pub struct Pause {
    pub source: Source,
    pub id: String,
}

/// Has the requests of `source` pause, and announces its frames of other sites and its workers.
pub async fn start(source: &Source) -> Result<()> {
    let patterns = json!({ "patterns": KINDS.map(|kind| json!({ "resourceType": kind })) });
    // A new worker waits for the debugger even if the filter leaves it out, and so would never run.
    let filter =
        ["iframe", "service_worker", "worker", "worklet"].map(|kind| json!({ "type": kind }));
    let children = json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": filter });
    let (enabled, _) = futures::join!(
        debugger::tell(source, "Fetch.enable", patterns),
        debugger::tell(source, "Target.setAutoAttach", children)
    );
    enabled
}

/// Whatever has paused and not been parked is sent.
pub async fn stop(source: &Source) {
    let children = json!({ "autoAttach": false, "waitForDebuggerOnStart": false, "flatten": true });
    drop(futures::join!(
        debugger::tell(source, "Fetch.disable", json!({})),
        debugger::tell(source, "Target.setAutoAttach", children)
    ));
}

impl Paused {
    pub fn is_answered(&self) -> bool {
        self.response_status_code.is_some() || self.response_error_reason.is_some()
    }

    pub fn is_document(&self) -> bool {
        self.resource_type == "Document"
    }

    /// Of its answer. Empty if that has none.
    pub fn header(&self, name: &str) -> &str {
        let found =
            self.response_headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
        found.map_or("", |header| &header.value)
    }

    pub fn outgoing(&self) -> Option<Outgoing> {
        let Request { url, method, headers, has_post_data, post_data_entries: entries } =
            &self.request;
        let (mut bytes, mut is_whole) = (Vec::new(), !has_post_data || !entries.is_empty());
        for Entry { bytes: part } in entries {
            is_whole &= part
                .as_ref()
                .is_some_and(|part| BASE64_STANDARD.decode_vec(part, &mut bytes).is_ok());
        }
        let carrier = match self.resource_type.as_str() {
            "Document" => Carrier::Navigation,
            "Ping" => Carrier::Beacon,
            _ => Carrier::Script,
        };
        Outgoing::new((method, url), carrier, headers, Body::read(&bytes, is_whole))
    }
}

impl Pause {
    /// With `is_followed`, it pauses again when its answer comes.
    pub async fn go_on(&self, is_followed: bool) {
        let how = if is_followed { json!({ "interceptResponse": true }) } else { json!({}) };
        let _ = self.tell("Fetch.continueRequest", how).await;
    }

    /// A tab whose navigation ends so stays on its page.
    pub async fn abort(&self) {
        let _ = self.tell("Fetch.failRequest", json!({ "errorReason": "Aborted" })).await;
    }

    /// A paused request is sent if the debugger detaches. So it is made to fail without leaving the
    /// machine, and pauses again, as failed. Nothing but [`Pause::recall`] sends it after that.
    pub async fn park(&self, request: &Outgoing) -> Result<()> {
        self.tell(
            "Fetch.continueRequest",
            json!({ "url": request.dead_end(), "interceptResponse": true }),
        )
        .await
    }

    /// Redirects a parked request to its own address, where it pauses as a new hop.
    pub async fn recall(&self, request: &Outgoing) -> Result<()> {
        let headers = [
            ("Location", request.url.as_str()),
            (
                "Access-Control-Allow-Origin",
                Some(request.header("origin")).filter(|it| !it.is_empty()).unwrap_or("*"),
            ),
            ("Access-Control-Allow-Credentials", "true"),
        ];
        // Without a body, the failure would stand.
        let redirect =
            json!({ "responseCode": 307, "responseHeaders": listed(headers), "body": "" });
        self.tell("Fetch.fulfillRequest", redirect).await
    }

    /// Sends that hop with the first one's headers. The detour has cost a form or a beacon its `Origin`.
    pub async fn resume(&self, headers: &BTreeMap<String, String>) -> Result<()> {
        let own = headers.iter().filter(|(name, _)| !name.eq_ignore_ascii_case("cookie"));
        let own = listed(own.map(|(name, value)| (name.as_str(), value.as_str())));
        self.tell("Fetch.continueRequest", json!({ "headers": own, "interceptResponse": true }))
            .await
    }

    async fn tell(&self, method: &str, mut parameters: Value) -> Result<()> {
        parameters["requestId"] = json!(self.id);
        debugger::tell(&self.source, method, parameters).await
    }
}

fn listed<'a>(headers: impl IntoIterator<Item = (&'a str, &'a str)>) -> Value {
    headers.into_iter().map(|(name, value)| json!({ "name": name, "value": value })).collect()
}
