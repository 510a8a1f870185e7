//! What the person has in front of them: `chrome.windows`, and the tabs as they see them.

use serde::de::IgnoredAny;
use serde_json::json;
use wasm_bindgen::JsValue;
use waybill_shared::net::Origin;
use waybill_shared::tab::BrowserTab;

use super::tabs::{self, TabInfo, Window};
use super::{Result, call, from_js, listen, perform};

/// A tab that shows an http or https page.
#[derive(Clone)]
pub struct WebTab {
    pub id: BrowserTab,
    pub origin: Origin,
    pub title: String,
}

/// The web page that the person is looking at or, from one of Waybill's own pages, came from.
pub async fn front_tab() -> Result<Option<WebTab>> {
    let normal = json!({ "populate": true, "windowTypes": ["normal"] });
    let window: Window = call("windows.getLastFocused", &[normal]).await?;
    let Some(front) = window.tabs.into_iter().find(|tab| tab.active) else { return Ok(None) };
    // Without the `tabs` permission, not even the extension's own pages show their URL.
    let own: Vec<IgnoredAny> =
        call("runtime.getContexts", &[json!({ "tabIds": [front.id] })]).await?;
    if own.is_empty() {
        return Ok(WebTab::of(front));
    }
    let tabs = tabs::on_the_web().await?;
    let latest = tabs.into_iter().max_by_key(|tab| tab.last_accessed.map(|time| time as i64));
    Ok(latest.and_then(WebTab::of))
}

/// Calls `handler` whenever [`front_tab`] may have changed.
pub fn on_front_change(handler: impl Fn() + Clone + 'static) {
    for path in ["tabs.onActivated", "tabs.onUpdated", "tabs.onRemoved", "windows.onFocusChanged"] {
        let handler = handler.clone();
        listen(path, move |_: IgnoredAny| handler());
    }
}

/// Opens a tab in front. Unlike a link, this can open the browser's own pages.
pub async fn show(url: &str) -> Result<()> {
    perform("tabs.create", &[json!({ "url": url })]).await
}

/// Puts a tab in front of its window, and that in front of the others.
pub async fn bring_forward(tab: BrowserTab) -> Result<()> {
    tabs::activate(tab).await?;
    let window = tabs::get(tab).await?.window_id;
    perform("windows.update", &[json!(window), json!({ "focused": true })]).await
}

impl WebTab {
    /// From the tab that an event gives.
    pub fn read(tab: JsValue) -> Option<Self> {
        Self::of(from_js(tab).ok()?)
    }

    fn of(tab: TabInfo) -> Option<Self> {
        Some(Self {
            id: tab.id,
            origin: tab.url?.parse().ok()?,
            title: tab.title.unwrap_or_default(),
        })
    }
}
