//! `chrome.runtime`: ports.

use js_sys::Array;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsValue;

use super::{Listener, Result, api, from_js, invoke, log_error, lookup, to_js};

/// One end of a long-lived channel.
#[derive(Clone)]
pub struct Port(JsValue);

impl Port {
    /// Starts the native host. If it cannot start, the port disconnects at once.
    pub fn to_host(name: &str) -> Result<Self> {
        invoke(&api("runtime"), "connectNative", &Array::of1(&name.into())).map(Self)
    }

    pub fn post(&self, message: &impl Serialize) -> Result<()> {
        invoke(&self.0, "postMessage", &Array::of1(&to_js(message))).map(drop)
    }

    pub fn on_message<T: DeserializeOwned>(&self, handler: impl Fn(T) + 'static) -> Listener {
        Listener::add(lookup(&self.0, "onMessage"), &[], move |[message, ..]| {
            match from_js(message) {
                Ok(message) => handler(message),
                Err(error) => log_error(&error.0),
            }
        })
    }
}
