//! `chrome.runtime`: ports and messages.

use js_sys::Array;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;
use wasm_bindgen::JsValue;

use super::tabs::TabInfo;
use super::{Listener, Result, api, call, from_js, invoke, lookup, to_js};

/// Where a message came from. The browser fills this in, not the sender.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Sender {
    pub origin: String,
    pub url: String,
    pub tab: Option<TabInfo>,
    pub frame_id: Option<i32>,
    pub document_id: Option<String>,
}

impl Sender {
    pub fn read(sender: JsValue) -> Self {
        from_js(sender).unwrap_or_default()
    }

    /// The file's name, if it is one of this extension's own pages.
    pub fn own_page(&self) -> Option<&str> {
        let own = format!("chrome-extension://{}", api("runtime.id").as_string()?);
        let path = self.url.strip_prefix(&own).filter(|_| self.origin == own)?;
        path.strip_prefix('/')?.split(['?', '#']).next()
    }
}

/// The `version_name` of the manifest as it was loaded.
pub fn version_name() -> Option<String> {
    lookup(&invoke(&api("runtime"), "getManifest", &Array::new()).ok()?, "version_name").as_string()
}

pub async fn reload() -> Result<()> {
    call("runtime.reload", &[]).await
}

/// Has the browser wake the worker twice a minute.
pub async fn set_alarm() -> Result<()> {
    call("alarms.create", &[json!("wake"), json!({ "periodInMinutes": 0.5 })]).await
}

/// The browser's own name, like "Microsoft Edge".
pub fn brand() -> String {
    #[derive(Deserialize)]
    struct Brand {
        brand: String,
    }

    let brands = from_js::<Vec<Brand>>(lookup(&js_sys::global(), "navigator.userAgentData.brands"));
    // The list also has the engine, and a nonsense name like "Not A;Brand".
    let mut names = brands.unwrap_or_default().into_iter().map(|entry| entry.brand);
    let own = names.find(|name| name != "Chromium" && !name.ends_with("Brand"));
    own.unwrap_or_else(|| "Chromium".to_owned())
}

pub fn is_mac() -> bool {
    lookup(&js_sys::global(), "navigator.platform")
        .as_string()
        .is_some_and(|platform| platform.starts_with("Mac"))
}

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

    /// `handler` is given the browser's reason.
    pub fn on_disconnect(&self, handler: impl Fn(String) + 'static) -> Listener {
        Listener::add(lookup(&self.0, "onDisconnect"), &[], move |_| {
            handler(api("runtime.lastError.message").as_string().unwrap_or_default());
        })
    }

    pub fn on_message<T: DeserializeOwned>(&self, handler: impl Fn(T) + 'static) -> Listener {
        Listener::on(lookup(&self.0, "onMessage"), &[], handler)
    }
}
