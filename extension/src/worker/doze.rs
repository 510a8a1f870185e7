//! A tab that no command uses goes into the background, where it draws nothing.
//!
//! Its page then loses the focus, which closes menus, and it takes two frames to come back.
//! So only an animated page that has had no input goes soon.

use futures::future::join_all;
use waybill_shared::tab::BrowserTab;

use super::devtools;
use super::probe::{self, messages};
use super::tab::Tab;
use crate::chrome::navigation::frames;
use crate::time::{sleep, within};

// In milliseconds.
const SOON: f64 = 1000.0;
const AT_LAST: f64 = 120_000.0;

messages! { IsAnimated {} -> bool; }

/// For when a command is done with the tab. The next one calls it off.
pub async fn when_idle(id: BrowserTab, uses: u32) {
    let idle = || {
        Tab::watched(id).filter(|tab| {
            tab.uses.get() == uses && tab.leases.get() == 0 && tab.debugger_attached.get()
        })
    };
    sleep(SOON).await;
    let Some(is_touched) = idle().map(|tab| tab.state.borrow().traffic.is_touched) else { return };
    if is_touched || !is_animated(id).await {
        sleep(AT_LAST).await;
    }
    if let Some(tab) = idle() {
        let _ = devtools::keep_awake(&tab, false).await;
    }
}

/// Only documents that have a probe already are asked.
async fn is_animated(tab: BrowserTab) -> bool {
    let frames = frames(tab).await.unwrap_or_default();
    let asked = frames
        .iter()
        .map(|frame| within(SOON, probe::ask_once(tab, &frame.document_id, &IsAnimated {})));
    join_all(asked).await.into_iter().flatten().flatten().any(|is_animated| is_animated)
}
