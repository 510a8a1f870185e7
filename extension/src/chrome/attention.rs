//! The ways to catch the person's eye: `chrome.action`, `chrome.notifications`, a menu entry, a small window.

use serde::Deserialize;
use serde_json::json;

use super::{Result, call, listen, perform};

const NOTIFICATION: &str = "request";
const OUTCOME: &str = "outcome";

#[derive(Clone, Copy, Deserialize)]
pub struct Window {
    id: i32,
}

pub async fn set_badge(text: &str) -> Result<()> {
    call::<()>("action.setBadgeBackgroundColor", &[json!({ "color": "#b3261e" })]).await?;
    call("action.setBadgeText", &[json!({ "text": text })]).await
}

/// Shows a notification of a request in place of the last one.
pub async fn notify(title: &str, message: &str) -> Result<()> {
    show(NOTIFICATION, title, message).await
}

/// The same for how something that the person did has gone.
pub async fn tell(title: &str, message: &str) -> Result<()> {
    show(OUTCOME, title, message).await
}

pub async fn clear_notification() -> Result<()> {
    perform("notifications.clear", &[json!(NOTIFICATION)]).await
}

/// `handler` is told whether it was that of a request.
pub fn on_notification_clicked(handler: impl Fn(bool) + 'static) {
    listen("notifications.onClicked", move |id: String| handler(id == NOTIFICATION));
}

/// For selected text. It replaces any that an earlier worker has made.
pub async fn add_menu_entry(title: &str) -> Result<()> {
    call::<()>("contextMenus.removeAll", &[]).await?;
    let entry = json!({ "id": "cite", "title": title, "contexts": ["selection"] });
    perform("contextMenus.create", &[entry]).await
}

async fn show(id: &str, title: &str, message: &str) -> Result<()> {
    perform("notifications.clear", &[json!(id)]).await?;
    let options =
        json!({ "type": "basic", "iconUrl": "icon-128.png", "title": title, "message": message });
    perform("notifications.create", &[json!(id), options]).await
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
