//! The ways out of a page on which nothing can be held.

use serde::Deserialize;
use serde_json::json;
use waybill_shared::net::Origin;

use super::hold;
use crate::chrome::navigation::FrameInfo;
use crate::chrome::{self, debugger};
use crate::worker::devtools;
use crate::worker::tab::Tab;

pub async fn has_socket(tab: &Tab, frames: &[FrameInfo]) -> bool {
    if !std::mem::replace(&mut tab.state.borrow_mut().traffic.is_known, true)
        && holds_sockets(tab).await.unwrap_or(true)
    {
        tab.state.borrow_mut().traffic.note_socket(None);
    }
    tab.state.borrow().traffic.has_socket(|id| frames.iter().any(|frame| frame.document_id == id))
}

pub async fn has_shared_worker(tab: &Tab, frames: &[FrameInfo]) -> bool {
    let origins: Vec<Origin> = frames.iter().filter_map(|frame| frame.url.parse().ok()).collect();
    let workers = debugger::workers().await.unwrap_or_default();
    let watched = hold::open(tab.id, |hold| hold.service_workers.clone());
    let unwatched = workers.iter().filter(|worker| !watched.contains(&worker.id));
    unwatched
        .filter_map(|worker| worker.url.trim_start_matches("blob:").parse().ok())
        .any(|origin| origins.contains(&origin))
}

/// For a page that was loaded unseen. It searches the page's memory, which takes a while.
async fn holds_sockets(tab: &Tab) -> chrome::Result<bool> {
    #[derive(Deserialize)]
    struct Found {
        #[serde(alias = "objects")]
        result: Object,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Object {
        object_id: String,
        description: String,
    }

    let question = json!({ "expression": "WebSocket.prototype", "objectGroup": "sockets" });
    let prototype: Found = devtools::send(tab, "Runtime.evaluate", question).await?;
    let question =
        json!({ "prototypeObjectId": prototype.result.object_id, "objectGroup": "sockets" });
    let all: Found = devtools::send(tab, "Runtime.queryObjects", question).await?;
    devtools::tell(tab, "Runtime.releaseObjectGroup", json!({ "objectGroup": "sockets" })).await?;
    Ok(all.result.description != "Array(0)")
}
