//! How holding ends: the document goes, the person takes over, or nobody is left to ask.

use wasm_bindgen_futures::spawn_local;
use waybill_shared::tab::BrowserTab;
use waybill_shared::write::{Fate, Moment};

use super::hold::{self, Touched};
use super::parking;
use crate::chrome::navigation::{on_step, top_frame};
use crate::chrome::{debugger, storage, tabs};
use crate::time::{now, sleep};
use crate::worker::tab::Tab;
use crate::worker::{devtools, guard, lease};

// In milliseconds.
/// How long a document that has gone may still send something.
const FAREWELL: f64 = 3000.0;
/// The person's first write can pause before the news of their click has come.
const OVERTAKING: f64 = 300.0;
const STORED: &str = "holding";

pub fn listen() {
    on_step("onCommitted", |step| {
        if step.frame_id == 0 {
            spawn_local(leave(step.tab_id, step.document_id));
        }
    });
    debugger::on_detach(|tab| {
        hold::with(tab, |hold| (hold.service_workers, hold.in_flight) = Default::default());
        spawn_local(parking::drop_where(tab, Fate::Lost, |_| true));
    });
    tabs::on_removed(|tab| {
        spawn_local(async move {
            parking::drop_where(tab, Fate::Lost, |_| true).await;
            hold::forget(tab);
        })
    });
}

/// For the next worker, should this one be ended.
pub async fn remember() {
    storage::set(storage::SESSION, STORED, &hold::all()).await;
}

/// The tabs that an earlier worker was holding. What it knew of them is lost.
pub async fn recover() -> Vec<BrowserTab> {
    let stored: Vec<(BrowserTab, Option<String>)> =
        storage::get(storage::SESSION, STORED).await.unwrap_or_default();
    let mut tabs = Vec::new();
    for (id, top) in stored {
        let Some(frame) =
            top_frame(id).await.ok().filter(|frame| Some(&frame.document_id) == top.as_ref())
        else {
            continue;
        };
        let Ok(tab) = Tab::get(id).await else { continue };
        let (top, page) = (frame.document_id, frame.url);
        let touched = Touched {
            documents: vec![top.clone()],
            top,
            page,
            is_abandoned: true,
            ..Touched::default()
        };
        hold::open(id, |hold| hold.touched = Some(touched));
        tab.is_holding.set(true);
        tabs.push(id);
    }
    tabs
}

/// For input that the page had `at` that time. Says whether it was the person's, so that holding has ended.
pub async fn take_over(id: BrowserTab, at: f64) -> bool {
    let Some(tab) = Tab::watched(id) else { return true };
    // Each process's reading of the clock is coarsened.
    if at <= tab.input_at.get() + 2.0 {
        return false;
    }
    let theirs = hold::with(id, |hold| {
        (hold.touched, hold.left, hold.cover) = (None, None, None);
        let is_theirs = |at: f64| hold.moment == Moment::BetweenDeeds && now() - at < OVERTAKING;
        hold.parked
            .iter()
            .filter(|one| !one.is_told && is_theirs(one.at))
            .map(|one| one.id)
            .collect::<Vec<_>>()
    });
    Tab::update(id, |state| state.deed.iter_mut().for_each(|deed| deed.at = f64::MIN));
    let theirs = theirs.unwrap_or_default();
    futures::join!(guard::cut_writes(id, false), parking::send(&tab, &theirs, Fate::Sent));
    wind_down(id).await;
    true
}

/// The tab is the person's, and what the agent has left waiting goes.
pub async fn end(tab: BrowserTab) {
    hold::with(tab, |hold| (hold.touched, hold.left, hold.cover) = (None, None, None));
    parking::drop_where(tab, Fate::Lost, |_| true).await;
    wind_down(tab).await;
}

pub async fn abandon(id: BrowserTab) {
    let is_touched = hold::with(id, |hold| {
        hold.touched
            .iter_mut()
            .chain(&mut hold.left)
            .for_each(|touched| touched.is_abandoned = true);
        hold.touched.is_some()
    });
    parking::drop_where(id, Fate::Lost, |_| true).await;
    if is_touched == Some(true) {
        guard::cut_writes(id, true).await;
    }
    wind_down(id).await;
}

async fn leave(id: BrowserTab, document: Option<String>) {
    let has_left = hold::with(id, |hold| {
        let gone = hold.touched.take_if(|touched| Some(&touched.top) != document.as_ref());
        gone.map(|gone| hold.left.insert(gone).top.clone())
    });
    if let Some(top) = has_left.flatten() {
        futures::join!(
            guard::cut_writes(id, false),
            parking::drop_where(id, Fate::Lost, |parked| parked.is_told)
        );
        sleep(FAREWELL).await;
        hold::with(id, |hold| hold.left.take_if(|left| left.top == top));
    }
    if let Some(tab) =
        Tab::watched(id).filter(|tab| tab.leases.get() == 0 && tab.owner.borrow().is_none())
    {
        tab.stop_observing();
    }
    wind_down(id).await;
}

/// Gives up what holding no longer needs.
pub async fn wind_down(id: BrowserTab) {
    let Some(tab) = Tab::watched(id) else { return };
    let needs = hold::with(id, |hold| {
        let is_busy = hold.moment != Moment::BetweenDeeds || !hold.parked.is_empty();
        let is_attended =
            hold.touched.iter().chain(&hold.left).any(|touched| !touched.is_abandoned);
        (is_busy || is_attended, hold.touched.is_some())
    });
    let (needs_pauses, is_touched) = needs.unwrap_or_default();
    if needs_pauses {
        return;
    }
    if tab.is_holding.replace(is_touched) && !is_touched {
        futures::join!(guard::cut_writes(id, false), remember(), stop(&tab));
    } else {
        stop(&tab).await;
    }
    lease::rest(id).await;
}

async fn stop(tab: &Tab) {
    hold::with(tab.id, |hold| hold.service_workers.clear());
    devtools::stop_intercepting(tab).await;
}
