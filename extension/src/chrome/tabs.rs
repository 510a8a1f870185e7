//! `chrome.tabs`.

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::json;
use waybill_shared::tab::{BrowserTab, History};
use waybill_shared::wire::Destination;

use super::{Error, Result, call, listen, perform};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TabInfo {
    pub id: BrowserTab,
    pub window_id: i32,
    pub status: Option<String>,
    /// Where it is going, until it has got there.
    pub pending_url: Option<String>,
    pub active: bool,
    pub title: Option<String>,
    pub url: Option<String>,
    pub last_accessed: Option<f64>,
}

#[derive(Deserialize)]
pub struct Window {
    pub tabs: Vec<TabInfo>,
}

/// Opens an empty tab behind the one in front.
pub async fn create() -> Result<TabInfo> {
    let blank = json!({ "url": "about:blank", "active": false });
    if let Ok(tab) = call("tabs.create", &[blank]).await {
        return Ok(tab);
    }
    // On macOS a browser runs on with no window.
    let blank = json!({ "url": "about:blank", "focused": false });
    let Window { mut tabs } = call("windows.create", &[blank]).await?;
    tabs.pop().ok_or_else(|| Error("the new window has no tab".to_owned()))
}

/// Those that show a web page.
pub async fn on_the_web() -> Result<Vec<TabInfo>> {
    call("tabs.query", &[json!({ "url": ["http://*/*", "https://*/*"] })]).await
}

/// Whether the calling page is in a tab, and not the toolbar's popup.
pub async fn is_in_one() -> bool {
    call::<Option<IgnoredAny>>("tabs.getCurrent", &[]).await.is_ok_and(|tab| tab.is_some())
}

pub async fn all() -> Result<Vec<TabInfo>> {
    call("tabs.query", &[json!({})]).await
}

/// Brings a tab to the front of its window.
pub async fn activate(tab: BrowserTab) -> Result<()> {
    perform("tabs.update", &[json!(tab), json!({ "active": true })]).await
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
    perform(method, &arguments).await
}

/// Asks the content scripts of one document.
pub async fn ask<T: DeserializeOwned>(
    tab: BrowserTab,
    document: &str,
    message: &impl Serialize,
) -> Result<T> {
    call("tabs.sendMessage", &[json!(tab), json!(message), json!({ "documentId": document })]).await
}

pub fn on_removed(handler: impl Fn(BrowserTab) + 'static) {
    listen("tabs.onRemoved", handler);
}

pub fn on_activated(handler: impl Fn() + 'static) {
    listen("tabs.onActivated", move |_: IgnoredAny| handler());
}
