//! Whether a page could tell text that is typed key by key from text that goes in at one go.

use futures::future::try_join_all;
use serde::Deserialize;
use serde_json::json;
use wasm_bindgen_futures::spawn_local;

use crate::chrome::{self, debugger};
use crate::worker::devtools;
use crate::worker::tab::Tab;

/// Whatever an event of the focused field passes. It is no list for one in a frame or a shadow root.
const PATH: &str = r#"(() => {
  const path = [window];
  for (let node = document.activeElement; node; node = node.parentNode) path.push(node);
  return path[1].matches("input, textarea") && path;
})()"#;
/// Parts of the names of the events that a key sets off.
const EVENTS: [&str; 3] = ["key", "input", "select"];
const GROUP: &str = "listeners";

#[derive(Deserialize)]
struct Returned<T> {
    #[serde(alias = "listeners")]
    result: T,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Object {
    object_id: Option<String>,
    subtype: Option<String>,
}

#[derive(Deserialize)]
struct Property {
    value: Object,
}

#[derive(Deserialize)]
struct Listener {
    r#type: String,
}

/// For the field that has the focus. In doubt, somebody listens.
pub async fn hear_keys(tab: &Tab) -> bool {
    let (id, is_heard) = (tab.id, look(tab).await.unwrap_or(true));
    let release = debugger::tell(id, "Runtime.releaseObjectGroup", json!({ "objectGroup": GROUP }));
    spawn_local(async { drop(release.await) });
    is_heard
}

async fn look(tab: &Tab) -> chrome::Result<bool> {
    let question =
        json!({ "expression": PATH, "objectGroup": GROUP, "silent": true, "timeout": 200 });
    let path: Returned<Object> = devtools::send(tab, "Runtime.evaluate", question).await?;
    if path.result.subtype.as_deref() != Some("array") {
        return Ok(true);
    }
    let question = json!({ "objectId": path.result.object_id, "ownProperties": true });
    let targets: Returned<Vec<Property>> =
        devtools::send(tab, "Runtime.getProperties", question).await?;
    let asked =
        targets.result.iter().filter_map(|target| target.value.object_id.as_ref()).map(|id| {
            devtools::send::<Returned<Vec<Listener>>>(
                tab,
                "DOMDebugger.getEventListeners",
                json!({ "objectId": id }),
            )
        });
    let listeners = try_join_all(asked).await?.into_iter().flat_map(|found| found.result);
    Ok(listeners
        .map(|listener| listener.r#type.to_lowercase())
        .any(|kind| EVENTS.iter().any(|part| kind.contains(part))))
}
