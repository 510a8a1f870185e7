//! Tabs that a page opens when an agent acts on it.

use wasm_bindgen_futures::spawn_local;
use waybill_shared::act::{Acted, NewTab};
use waybill_shared::net::Origin;
use waybill_shared::tab::BrowserTab;
use waybill_shared::wire::{Reach, Tenure};

use super::lease::Lease;
use super::tab::Tab;
use super::{devtools, load};
use crate::chrome::navigation::{FrameInfo, on_opened, top_frame};
use crate::chrome::tabs;
use crate::time::{now, within};

// In milliseconds.
/// How long after a click the browser lets a page open a tab.
const ACTIVATION: f64 = 5000.0;
const LOAD_LIMIT: f64 = 10_000.0;
const POLL: f64 = 20.0;

pub fn listen() {
    on_opened(|opened| {
        let Some(tab) = Tab::watched(opened.source_tab_id) else { return };
        let is_idle = tab.leases.get() == 0;
        let mut state = tab.state.borrow_mut();
        // Any other is the person's.
        let Some(deed) = state.deed.as_ref().filter(|deed| now() - deed.at < ACTIVATION) else {
            return;
        };
        if is_idle && opened.url.parse().is_ok_and(|origin| !deed.allow.admits(&origin)) {
            spawn_local(async move { drop(tabs::remove(opened.tab_id).await) });
        } else {
            state.popups.push((opened.tab_id, opened.url));
        }
    });
}

/// Takes the new tabs on for the session, or closes them. `fronts` were in front before the deed.
pub async fn collect(lease: &Lease, fronts: &[BrowserTab], acted: &mut Acted) {
    let popups = std::mem::take(&mut lease.tab.state.borrow_mut().popups);
    let is_isolated = lease.reach.tenure == Tenure::Isolated;
    for front in fronts.iter().filter(|_| !popups.is_empty() && !is_isolated) {
        let _ = tabs::activate(*front).await;
    }
    for (number, _) in popups {
        let tenure = if is_isolated { Tenure::Isolated } else { Tenure::Opened };
        let reach = Reach { tab: number, tenure, ..lease.reach.clone() };
        let Ok(popup) = Lease::to_watch(reach, lease.cancel.clone()).await else { continue };
        popup.tab.opener.set(Some(lease.tab.id));
        let top = popup.cancel.with_grace(within(LOAD_LIMIT, arrival(&popup.tab))).await;
        let top = top.flatten().flatten();
        // An error page has the URL of the hop that was stopped.
        let origin = top.as_ref().and_then(|top| top.url.parse::<Origin>().ok());
        let foreign = origin.filter(|origin| !popup.reach.allow.admits(origin));
        // A tab that failed to load must not become the one last used.
        if foreign.is_some() || top.is_some_and(|top| top.error_occurred) {
            let _ = tabs::remove(number).await;
            acted.turned_away = foreign.or(acted.turned_away.take());
            continue;
        }
        let page = popup.attend(load::describe(&popup.tab, &popup.reach)).await;
        // One that was only for a download has closed itself.
        if tabs::get(number).await.is_ok() {
            acted.new_tabs.push(NewTab { number, page: page.ok().map(|page| page.info) });
        }
    }
}

/// Where the tab's first load ends. That began before the tab was watched, so it is polled.
async fn arrival(tab: &Tab) -> Option<FrameInfo> {
    loop {
        let info = tabs::get(tab.id).await.ok()?;
        // It has no frame until its first page commits. Until then it shares its opener's process,
        // which attaching the debugger can crash.
        if let Ok(top) = top_frame(tab.id).await {
            if info.status.as_deref() == Some("complete") && info.pending_url.is_none() {
                return Some(top);
            }
            if !top.error_occurred && top.url.starts_with("http") {
                let _ = devtools::attach(tab).await;
            }
        }
        tab.changed(POLL).await;
    }
}
