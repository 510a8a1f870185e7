//! Waits until a tab's page has settled. `waybill_shared::settling` says how long that is.

use futures::future::join_all;
use waybill_shared::settling::{LIMIT, Need, QUIET, Stirring};
use waybill_shared::wire::{Destination, Failure, Reach};

use super::load::{LOAD_LIMIT, Listen, Page, describe, parsed, set_out};
use super::probe::{self, messages};
use super::tab::{Phase, Tab};
use crate::time::{now, within};

// In milliseconds.
/// In place of the usual limit, for a document that has already used that up.
const RESTLESS_LIMIT: f64 = 300.0;
const POLL: f64 = 10.0;

messages! {
    /// Whether the document tells a person that something is still to come.
    ShowsWaiting {} -> bool;
}

pub async fn navigate(
    tab: &Tab,
    to: &Destination,
    reach: &Reach,
    need: Need,
) -> Result<Page, Failure> {
    set_out(tab, to).await?;
    settle(tab, reach, need).await
}

/// Waits until requests are done and the DOM is quiet. A settled page costs no wait.
pub async fn settle(tab: &Tab, reach: &Reach, need: Need) -> Result<Page, Failure> {
    let load_deadline = now() + LOAD_LIMIT;
    let mut parsed_at = None;
    let for_requests = || {
        let state = tab.state.borrow();
        state.requests.values().map(|request| request.wait(need, now())).fold(0.0, f64::max)
    };
    loop {
        if parsed(tab, load_deadline).await? {
            parsed_at = None;
        }
        let limit = if tab.state.borrow().restless { RESTLESS_LIMIT } else { LIMIT };
        let time_left = (*parsed_at.get_or_insert_with(now) + limit).min(load_deadline) - now();
        if let wait @ 0.001.. = for_requests().min(time_left) {
            tab.changed(wait).await;
            continue;
        }
        let starts = tab.state.borrow().starts;
        let page = describe(tab, reach).await;
        let (mut wait, mut goes_on) = (for_requests(), false);
        if let Ok(page) = &page {
            let (for_documents, ticks) = for_documents(tab, page, need).await;
            goes_on = ticks || !tab.state.borrow().requests.is_empty();
            wait = for_documents.max(for_requests());
            if wait <= 0.0 && goes_on && shows_waiting(tab, page).await {
                wait = QUIET;
            }
        }
        if tab.state.borrow().phase != Phase::Idle || tab.state.borrow().error.is_some() {
            continue;
        }
        // A whole navigation fits into the time that a busy page takes to answer.
        if tab.state.borrow().starts != starts && now() < load_deadline {
            parsed_at = None;
            continue;
        }
        if wait <= 0.0 || time_left <= 0.0 {
            tab.state.borrow_mut().restless = wait > 0.0;
            let mut page = page?;
            page.info.unsettled = wait > 0.0 || goes_on;
            return Ok(page);
        }
        tab.changed(wait.min(time_left)).await;
    }
}

/// How much longer the page and its frames must stay quiet, and whether one of them only ticks.
async fn for_documents(tab: &Tab, page: &Page, need: Need) -> (f64, bool) {
    let inner = page.frames.iter().filter(|frame| frame.frame_id != 0);
    let inner =
        inner.map(|frame| within(QUIET, probe::ask(tab.id, &frame.document_id, &Listen {})));
    let inner: Vec<_> = join_all(inner).await.into_iter().flatten().flatten().collect();
    let (top, state) = (&page.activity.stirring, tab.state.borrow());
    let since_request = now() - state.request_ended_at;
    // A frame's script may reach into it.
    let is_inert =
        state.is_inert && !top.refreshes && inner.iter().all(|frame| !frame.stirring.scripted);
    let top = &Stirring { scripted: top.scripted && !is_inert, ..top.clone() };
    let all = || inner.iter().map(|activity| &activity.stirring).chain([top]);
    let waits = all().map(|document| document.wait(need, since_request, inner.is_empty()));
    let at_least = if top.loading { POLL } else { 0.0 };
    (waits.fold(at_least, f64::max), all().any(|document| document.only_ticks(need)))
}

async fn shows_waiting(tab: &Tab, page: &Page) -> bool {
    let asked = probe::ask(tab.id, &page.top.document_id, &ShowsWaiting {});
    within(LIMIT, asked).await.and_then(Result::ok).unwrap_or(true)
}
