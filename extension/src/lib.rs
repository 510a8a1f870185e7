//! Waybill's browser extension. The loaders in `static/` call the entry points here.

mod chrome;
mod message;
mod pages;
mod time;
mod worker;

use js_sys::Promise;
use wasm_bindgen::prelude::*;

/// Starts the service worker.
#[wasm_bindgen]
pub async fn start_worker() {
    worker::start().await;
}

/// Answers a message from one of the extension's pages, or from the bridge.
#[wasm_bindgen]
pub async fn worker_message(message: JsValue, sender: JsValue, given_up: Promise) -> String {
    let message = message.as_string().unwrap_or_default();
    let given_up = async { drop(given_up.await) };
    let answer = worker::receive(&message, chrome::runtime::Sender::read(sender), given_up).await;
    serde_json::to_string(&answer).unwrap_or_default()
}

/// A request has paused, or a page has a new frame or worker.
#[wasm_bindgen]
pub async fn worker_heard(source: JsValue, method: JsValue, parameters: JsValue) {
    worker::hear(chrome::debugger::Event([source, method, parameters])).await;
}

/// The person has chosen the entry of the context menu, or pressed the shortcut.
#[wasm_bindgen]
pub async fn worker_cite(tab: JsValue, selected: Option<String>) {
    worker::cite(tab, selected).await;
}

/// The browser has started, or the worker's alarm has rung.
#[wasm_bindgen]
pub fn worker_woken() {
    worker::connect();
}

/// Starts the popup, the desk or the library.
#[wasm_bindgen]
pub fn start_page() {
    pages::start();
}

/// Without a hook, a panic shows in the console only as "unreachable".
#[wasm_bindgen(start)]
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| chrome::log_error(&panic.to_string())));
}
