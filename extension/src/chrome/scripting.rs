//! `chrome.scripting`.

use serde::Serialize;
use serde_json::json;
use waybill_shared::tab::BrowserTab;

use super::{Result, perform};

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum World {
    Isolated,
    /// The page's own.
    Main,
}

/// Runs content scripts in one document.
pub async fn inject(tab: BrowserTab, document: &str, world: World, files: &[&str]) -> Result<()> {
    // Without injectImmediately, this waits for ever on a frame that is still loading.
    let target = json!({ "tabId": tab, "documentIds": [document] });
    let injection =
        json!({ "target": target, "files": files, "world": world, "injectImmediately": true });
    perform("scripting.executeScript", &[injection]).await
}

/// From now on just these scripts run before any of a top frame's own, and only where `patterns` match.
pub async fn register(patterns: &[String], scripts: &[(World, &[&str])]) -> Result<()> {
    perform("scripting.unregisterContentScripts", &[]).await?;
    let entry = |(world, files): &(World, &[&str])| json!({ "id": world, "world": world, "js": files, "matches": patterns, "runAt": "document_start" });
    perform(
        "scripting.registerContentScripts",
        &[scripts.iter().filter(|_| !patterns.is_empty()).map(entry).collect()],
    )
    .await
}
