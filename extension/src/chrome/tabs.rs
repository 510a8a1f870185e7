//! `chrome.tabs` and `chrome.scripting`.

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::json;
use waybill_shared::tab::{BrowserTab, History};
use waybill_shared::wire::Destination;

use super::{Listener, Result, call};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TabInfo {
    pub id: BrowserTab,
    pub status: Option<String>,
    /// Where it is going, until it has got there.
    pub pending_url: Option<String>,
    pub active: bool,
    pub title: Option<String>,
}

/// Opens an empty tab behind the one in front.
pub async fn create() -> Result<TabInfo> {
    #[derive(Deserialize)]
    struct Window {
        tabs: (TabInfo,),
    }

    match call("tabs.create", &[json!({ "url": "about:blank", "active": false })]).await {
        Ok(tab) => Ok(tab),
        // On macOS a browser runs on with no window.
        Err(_) => call("windows.create", &[json!({ "url": "about:blank", "focused": false })])
            .await
            .map(|window: Window| window.tabs.0),
    }
}

/// Those that show a web page.
pub async fn on_the_web() -> Result<Vec<TabInfo>> {
    call("tabs.query", &[json!({ "url": ["http://*/*", "https://*/*"] })]).await
}

pub async fn all() -> Result<Vec<TabInfo>> {
    call("tabs.query", &[json!({})]).await
}

/// Brings a tab to the front of its window.
pub async fn activate(tab: BrowserTab) -> Result<()> {
    call::<IgnoredAny>("tabs.update", &[json!(tab), json!({ "active": true })]).await.map(drop)
}

pub async fn get(tab: BrowserTab) -> Result<TabInfo> {
    call("tabs.get", &[json!(tab)]).await
}

pub async fn remove(tab: BrowserTab) -> Result<()> {
    call("tabs.remove", &[json!(tab)]).await
}

/// Starts a navigation, without waiting for it.
pub async fn go(tab: BrowserTab, to: &Destination) -> Result<()> {
    let (method, arguments) = match to {
        Destination::Url(url) => ("tabs.update", vec![json!(tab), json!({ "url": url })]),
        Destination::History(History::Back) => ("tabs.goBack", vec![json!(tab)]),
        Destination::History(History::Forward) => ("tabs.goForward", vec![json!(tab)]),
        Destination::History(History::Reload) => ("tabs.reload", vec![json!(tab)]),
    };
    call::<IgnoredAny>(method, &arguments).await.map(drop)
}

/// Runs content scripts in one document.
pub async fn inject(tab: BrowserTab, document: &str, files: &[&str]) -> Result<()> {
    // Without injectImmediately, this waits for ever on a frame that is still loading.
    let target = json!({ "tabId": tab, "documentIds": [document] });
    let injection = json!({ "target": target, "files": files, "injectImmediately": true });
    call::<IgnoredAny>("scripting.executeScript", &[injection]).await.map(drop)
}

/// Asks the content scripts of one document.
pub async fn ask<T: DeserializeOwned>(
    tab: BrowserTab,
    document: &str,
    message: &impl Serialize,
) -> Result<T> {
    call("tabs.sendMessage", &[json!(tab), json!(message), json!({ "documentId": document })]).await
}

pub fn on_removed(handler: impl Fn(BrowserTab) + 'static) -> Listener {
    Listener::on("tabs.onRemoved", &[], handler)
}

pub fn on_activated(handler: impl Fn() + 'static) -> Listener {
    Listener::on("tabs.onActivated", &[], move |_: IgnoredAny| handler())
}
