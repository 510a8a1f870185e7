//! The extension's three pages: the popup and the library for the person, the desk for an agent.

mod desk;
mod library;
mod popup;
mod screen;
mod view;

use serde::de::DeserializeOwned;
use waybill_shared::person::Action;
use waybill_shared::refusal::Refusal;

use crate::chrome::log_error;
use crate::message::ToWorker;

/// Starts the page that the document's `data-page` names.
pub fn start() {
    match screen::dom::body().get_attribute("data-page").as_deref() {
        Some("popup") => popup::start(),
        Some("desk") => desk::start(),
        Some("library") => library::start(),
        _ => return log_error("this document names no page"),
    }
    // The person may just have installed the host; they should not wait for the worker's next try.
    wasm_bindgen_futures::spawn_local(async { drop(ToWorker::Connect.send::<()>().await) });
}

/// Has the host do something for the person, and reads its answer.
async fn act<T: DeserializeOwned>(action: Action) -> Result<T, Refusal> {
    ToWorker::Act(action).send().await
}
