//! `chrome.downloads`.

use serde::Deserialize;
use serde_json::json;

use super::{listen, perform};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Download {
    id: i32,
    pub final_url: String,
}

pub fn on_started(handler: impl Fn(Download) + 'static) {
    listen("downloads.onCreated", handler);
}

impl Download {
    /// Leaves no trace of it. A small file may be complete already, so any step may not apply.
    pub async fn discard(self) {
        let id = json!(self.id);
        for (method, argument) in
            [("cancel", id.clone()), ("removeFile", id.clone()), ("erase", json!({ "id": id }))]
        {
            let _ = perform(&format!("downloads.{method}"), &[argument]).await;
        }
    }
}
