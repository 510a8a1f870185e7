//! Waybill's browser extension. The loaders in `static/` call the entry points here.

mod chrome;
mod time;
mod worker;

use wasm_bindgen::prelude::*;

/// Starts the service worker.
#[wasm_bindgen]
pub fn start_worker() {
    report_panics();
    worker::start();
}

/// Without a hook, a panic shows in the console only as "unreachable".
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| chrome::log_error(&panic.to_string())));
}
