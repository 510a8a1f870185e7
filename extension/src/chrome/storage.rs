//! `chrome.storage`. Values are kept as JSON text.

use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use wasm_bindgen_futures::spawn_local;

use super::{Listener, api, call, log_failure, lookup};

/// Lasts as long as the profile.
pub const LOCAL: &str = "storage.local";
/// Lasts until the browser ends or the extension is reloaded.
pub const SESSION: &str = "storage.session";

pub async fn get<T: DeserializeOwned>(area: &str, key: &str) -> Option<T> {
    let found: HashMap<String, String> = call(&format!("{area}.get"), &[json!(key)]).await.ok()?;
    serde_json::from_str(found.get(key)?).ok()
}

pub async fn set(area: &str, key: &str, value: &impl Serialize) {
    let entry = json!({ key: serde_json::to_string(value).unwrap_or_default() });
    log_failure(call::<()>(&format!("{area}.set"), &[entry]).await);
}

/// Calls `handler` with the value as it is, and again at each change.
pub fn watch<T: DeserializeOwned + Default>(
    area: &'static str,
    key: &'static str,
    handler: impl Fn(T) + 'static,
) {
    let shared = Rc::new((handler, Cell::new(false)));
    let first = Rc::clone(&shared);
    spawn_local(async move {
        let (value, (handler, has_changed)) = (get(area, key).await, &*first);
        if !has_changed.get() {
            handler(value.unwrap_or_default());
        }
    });
    Listener::add(api(&format!("{area}.onChanged")), &[], move |[changes, ..]| {
        let (handler, has_changed) = &*shared;
        if let Some(text) = lookup(&changes, &format!("{key}.newValue")).as_string() {
            has_changed.set(true);
            handler(serde_json::from_str(&text).unwrap_or_default());
        }
    })
    .forever();
}
