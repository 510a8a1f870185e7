//! The ways to catch the person's eye: `chrome.action`, `chrome.notifications`, a small window.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use super::{Result, call, listen};

const NOTIFICATION: &str = "request";

#[derive(Clone, Copy, Deserialize)]
pub struct Window {
    id: i32,
}

pub async fn set_badge(text: &str) -> Result<()> {
    call::<()>("action.setBadgeBackgroundColor", &[json!({ "color": "#b3261e" })]).await?;
    call("action.setBadgeText", &[json!({ "text": text })]).await
}

/// Shows a notification in place of the last one.
pub async fn notify(title: &str, message: &str) -> Result<()> {
    clear_notification().await?;
    let options =
        json!({ "type": "basic", "iconUrl": "icon-128.png", "title": title, "message": message });
    call::<IgnoredAny>("notifications.create", &[json!(NOTIFICATION), options]).await.map(drop)
}

pub async fn clear_notification() -> Result<()> {
    call::<IgnoredAny>("notifications.clear", &[json!(NOTIFICATION)]).await.map(drop)
}

pub fn on_notification_clicked(handler: impl Fn() + 'static) {
    listen("notifications.onClicked", move |_: IgnoredAny| handler());
}

/// Whether the person is in one of the browser's windows.
pub async fn is_browser_in_front() -> bool {
    #[derive(Deserialize)]
    struct Last {
        focused: bool,
    }

    call("windows.getLastFocused", &[]).await.is_ok_and(|last: Last| last.focused)
}

impl Window {
    pub async fn open(page: &str, focused: bool) -> Result<Self> {
        let options = json!({ "url": page, "type": "popup", "width": 420, "height": 720, "focused": focused });
        call("windows.create", &[options]).await
    }

    /// Fails if it has been closed.
    pub async fn raise(self, focused: bool) -> Result<Self> {
        let how =
            if focused { json!({ "focused": true }) } else { json!({ "drawAttention": true }) };
        call("windows.update", &[json!(self.id), how]).await
    }
}
