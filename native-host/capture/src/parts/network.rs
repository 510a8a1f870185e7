//! A page's requests, one a line, without bodies, cookies or credentials.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use waybill_shared::capture::File;
use waybill_shared::net::redact;
use waybill_shared::text::shorten;
use waybill_verifier::derive::{cap, one_line};

/// A credential can go by any name, so every other header keeps only its name.
const PLAIN_HEADERS: &str = "accept accept-language accept-ranges age cache-control content-encoding \
    content-language content-length content-range content-type date expires last-modified range \
    server strict-transport-security transfer-encoding user-agent vary";

/// The fields that `extension/src/worker/parts/journal.rs` keeps of the debugger's events.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Event {
    pub event: String,
    request_id: String,
    url: String,
    #[serde(rename = "documentURL")]
    document_url: String,
    pub r#type: Option<String>,
    method: Option<String>,
    status: Option<u16>,
    mime_type: Option<String>,
    headers: BTreeMap<String, String>,
    encoded_data_length: Option<f64>,
    error_text: Option<String>,
    pub frame_id: Option<String>,
    pub from_disk_cache: Option<bool>,
    pub from_service_worker: Option<bool>,
    pub security_details: Value,
    /// Certificates in base64, the server's first.
    pub chain: Option<Vec<String>>,
}

#[derive(Default, Serialize)]
struct Request {
    method: Option<String>,
    url: String,
    r#type: Option<String>,
    status: Option<u16>,
    media_type: Option<String>,
    bytes: Option<u64>,
    error: Option<String>,
    request_headers: BTreeMap<String, String>,
    response_headers: BTreeMap<String, String>,
}

/// Also says whether the load was recorded, rather than remembered by the page.
pub(super) fn file(events: Vec<Event>, may_show: &dyn Fn(&str) -> bool) -> (File, bool) {
    let has = |name| events.iter().any(|event| event.event == name);
    let (was_recorded, was_cut) = (has("loaded"), has("overflow"));
    let (mut requests, mut latest) = (Vec::<Request>::new(), HashMap::<String, usize>::new());
    for event in events {
        let request = latest.get(&event.request_id).map(|at| &mut requests[*at]);
        let bytes = event.encoded_data_length.map(|bytes| bytes as u64);
        match (event.event.as_str(), request) {
            (name @ ("Network.requestWillBeSent" | "timing"), earlier) => {
                // Each hop of a redirect has the one id, and brings the status of the hop before.
                let status = event.status.filter(|_| name == "timing");
                if let Some(earlier) = earlier.filter(|_| name != "timing") {
                    earlier.status = event.status;
                }
                latest.remove(&event.request_id);
                let is_own = may_show(&event.url) && may_show(&event.document_url);
                if is_own && event.url.starts_with("http") {
                    latest.insert(event.request_id, requests.len());
                    requests.push(Request {
                        method: event.method.map(|method| shorten(&method, 40)),
                        url: shorten(&redact(&event.url), 2000),
                        r#type: event.r#type.map(|kind| kind.to_lowercase()),
                        request_headers: headers(&event.headers),
                        status,
                        bytes,
                        ..Request::default()
                    });
                }
            }
            ("Network.responseReceived", Some(request)) => {
                (request.status, request.media_type) = (event.status, event.mime_type);
                request.response_headers = headers(&event.headers);
            }
            ("Network.loadingFinished", Some(request)) => request.bytes = bytes,
            ("Network.loadingFailed", Some(request)) => request.error = event.error_text,
            _ => {}
        }
    }
    let lines = requests.iter().map(|request| format!("{}\n", serde_json::json!(request)));
    (cap::text("network.jsonl", "application/x-ndjson", lines.collect(), was_cut), was_recorded)
}

fn headers(headers: &BTreeMap<String, String>) -> BTreeMap<String, String> {
    let shown = |(name, value): (&String, &String)| {
        let name = shorten(&name.to_ascii_lowercase(), 100);
        let is_plain = PLAIN_HEADERS.split(' ').any(|plain| plain == name);
        (name, if is_plain { shorten(&one_line(value), 300) } else { "REDACTED".to_owned() })
    };
    headers.iter().take(100).map(shown).collect()
}
