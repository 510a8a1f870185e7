//! Gets the file that a tab was led to, with the login that the browser has.
//!
//! The tab has followed the redirects, each under its guard. This asks the last address once more,
//! and follows none.

use base64::prelude::*;
use js_sys::{Reflect, Uint8Array};
use wasm_bindgen::JsCast;
use waybill_shared::act::Document;
use waybill_shared::digest::{Hashed, Sha256};
use waybill_shared::net::Origin;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::wire::{Failure, Reach};
use web_sys::{
    AbortController, ReadableStreamDefaultReader, RequestCache, RequestCredentials, RequestInit,
    RequestRedirect, Response, WorkerGlobalScope,
};

use crate::chrome;
use crate::time::within;

/// In milliseconds.
const PATIENCE: f64 = 60_000.0;

pub async fn fetch(url: &str, reach: &Reach) -> Result<Document, Failure> {
    let failed = |why: &str| {
        let hint = "Open the page that links to it and take a fresh link, or capture with via: fetch if it is public.";
        Refusal::new(Code::NavigationFailed, format!("the file could not be had: {why}"), hint)
    };
    let origin: Origin = url.parse().map_err(|_| failed("it has no web address"))?;
    if !reach.allow.admits(&origin) {
        return Err(Failure::NotAllowed(origin));
    }
    let request = Request(AbortController::new().map_err(|_| failed("the browser refused"))?);
    let Some(answer) = within(PATIENCE, request.get(url)).await else {
        let message = format!("the file did not arrive within {} seconds", PATIENCE / 1000.0);
        return Err(Failure::Silent(Refusal::new(Code::Timeout, message, "Try again later.")));
    };
    let (response, body) =
        answer.map_err(|_| failed("its address did not give it a second time"))?;
    if !response.ok() {
        return Err(failed(&format!(
            "asked a second time, its address gave HTTP status {}",
            response.status()
        ))
        .into());
    }
    if body.len() > Document::MAX_BYTES {
        return Err(Document::too_large().into());
    }
    let header = |name| response.headers().get(name).ok().flatten().unwrap_or_default();
    Ok(Document {
        url: url.to_owned(),
        content_type: header("content-type"),
        disposition: header("content-disposition"),
        body: Hashed { sha256: Sha256::of(&body), content: BASE64_STANDARD.encode(body) },
        is_made_by_page: false,
    })
}

/// Dropping it hangs up.
struct Request(AbortController);

impl Request {
    /// The body ends soon after it has passed the limit.
    async fn get(&self, url: &str) -> chrome::Result<(Response, Vec<u8>)> {
        let options = RequestInit::new();
        options.set_credentials(RequestCredentials::Include);
        options.set_redirect(RequestRedirect::Error);
        options.set_cache(RequestCache::NoCache);
        options.set_signal(Some(&self.0.signal()));
        let worker: WorkerGlobalScope = js_sys::global().unchecked_into();
        let response: Response =
            worker.fetch_with_str_and_init(url, &options).await?.unchecked_into();
        let mut body = Vec::new();
        if let Some(stream) = response.body() {
            let reader: ReadableStreamDefaultReader = stream.get_reader().unchecked_into();
            while body.len() <= Document::MAX_BYTES {
                let chunk = Reflect::get(&reader.read().await?, &"value".into())?;
                let Some(chunk) = chunk.dyn_ref::<Uint8Array>() else { break };
                body.extend(chunk.to_vec());
            }
        }
        Ok((response, body))
    }
}

impl Drop for Request {
    fn drop(&mut self) {
        self.0.abort();
    }
}
