//! Does a deed, and waits for exactly as long as the page is reacting to it.

use std::collections::HashSet;

use wasm_bindgen_futures::spawn_local;
use waybill_shared::act::{Acted, Kept};
use waybill_shared::net::{AllowList, Origin};
use waybill_shared::settling::Need;
use waybill_shared::wire::{Failure, Tenure};

use super::Leave;
use super::aim::{Scene, gone};
use crate::chrome::tabs;
use crate::time::{now, unless, within};
use crate::worker::guard::Fence;
use crate::worker::lease::Lease;
use crate::worker::settle::settle;
use crate::worker::tab::{Phase, State, Tab, Trace};
use crate::worker::watch::{
    Arm, Entering, Forget, Posting, Report, Testify, intercept_choosers, release,
};
use crate::worker::{dialog, load, popups, probe};

// In milliseconds.
/// How long the requests that a deed set off are waited for.
const REQUEST_LIMIT: f64 = 3000.0;
/// How long the browser may take to report what the page has announced.
const EVENT_LIMIT: f64 = 2000.0;
const ANSWER_LIMIT: f64 = 10_000.0;

/// Has the probe of `document` keep input to `node`, and hold back what `leave` does not cover.
pub async fn arm(
    Scene { lease, catches_files, .. }: &Scene<'_>,
    document: &str,
    node: Option<u32>,
    leave: Leave,
    entering: Option<Entering>,
) -> Result<(), Failure> {
    let message = Arm { node, posts: leave.posting(), keeps: *catches_files, entering };
    lease.cancel.unless(probe::ask(lease.tab.id, document, &message)).await?.map_err(|_| gone())
}

/// `deed` must arm the probe of `document`. The report is None if that could not give one.
pub async fn witness(
    scene: &Scene<'_>,
    document: &str,
    leave: Leave,
    deed: impl Future<Output = Result<(), Failure>>,
) -> Result<(Acted, Option<Report>), Failure> {
    let Lease { tab, reach, cancel, watching, .. } = scene.lease;
    let _watching = watching.lock().await;
    let open = tabs::all().await.unwrap_or_default();
    let known: Vec<_> = open.iter().map(|tab| tab.id).collect();
    let fronts: Vec<_> = open.iter().filter(|tab| tab.active).map(|tab| tab.id).collect();
    let origins = scene.frames.iter().filter_map(|frame| frame.url.parse::<Origin>().ok());
    let hosts: Vec<_> = origins.map(|origin| origin.host().to_string()).collect();
    // A file that a new tab asked for would go to the downloads folder.
    let nowhere = AllowList(Vec::new());
    let fence = Fence::raise(
        if scene.catches_files { &nowhere } else { &reach.allow },
        &hosts,
        &known,
        leave.posting() == Posting::Anywhere,
    )
    .await?;
    cancel.check()?;
    leave.take_effect(reach);

    let (starts, requests) = {
        let mut state = tab.state.borrow_mut();
        (state.error, state.arrived, state.download_discarded) = (None, true, false);
        (state.failed_request, state.has_cut_write) = (None, false);
        let (document, allow) = (document.to_owned(), reach.allow.clone());
        state.deed =
            Some(Trace { at: now(), document, allow, is_approved: false, is_suspect: false });
        (state.starts, state.requests.keys().cloned().collect())
    };
    let id = tab.id;
    spawn_local(intercept_choosers(id, true));
    let mut acted = Acted::default();
    let followed = dialog::interrupting(tab, async {
        let watched = cancel.with_grace(async {
            deed.await?;
            Ok::<_, Failure>(reaction(tab, document, starts, &requests).await)
        });
        let report = watched.await.unwrap_or_else(|| {
            scene.unfinished.set(Some(REQUEST_LIMIT));
            Ok(None)
        })?;
        conclude(scene, starts, report.as_ref(), &mut acted).await.map(|()| report)
    })
    .await;
    let mut followed = followed.unwrap_or_else(|open| {
        // The probe stays armed, for what the page does once it is answered.
        acted.dialog = Some(dialog::readable(&open, reach));
        Ok(None)
    });
    if tab.state.borrow().closed || (followed.is_err() && tab.has_closed_itself().await) {
        acted = Acted { changed: true, closed: true, opener: tab.opener.get(), ..Acted::default() };
        followed = Ok(None);
    }
    if let Some(deed) = &mut tab.state.borrow_mut().deed {
        deed.is_approved =
            acted.dialog.is_some() && matches!(leave, Leave::Approved | Leave::Allowed);
        deed.is_suspect = acted.dialog.is_some() && leave == Leave::OnSuspicion;
    }
    if matches!(leave, Leave::Approved | Leave::Released)
        && acted.invalid.is_empty()
        && !acted.navigated
    {
        let document = document.to_owned();
        spawn_local(async move { drop(probe::ask_once(id, &document, &Forget {}).await) });
    }
    if let Some(time) = scene.unfinished.get() {
        spawn_local(linger(scene.lease.renewed(), fence, time));
    } else if acted.dialog.is_none() {
        release(tab);
    }
    popups::collect(scene.lease, &fronts, &mut acted).await;
    Ok((acted, followed?))
}

/// Keeps up the watch for a command that has been answered, until the next deed takes it over.
async fn linger(lease: Lease, _fence: Fence, time: f64) {
    let deed_at = |state: &State| state.deed.as_ref().map(|deed| deed.at);
    let at = deed_at(&lease.tab.state.borrow());
    let is_over = lease.tab.until(|state| (state.closed || deed_at(state) != at).then_some(()));
    if within(time, is_over).await.is_none() {
        release(&lease.tab);
    }
}

/// Waits until the page has had its turn after the deed, and after each request that it has led to.
async fn reaction(tab: &Tab, document: &str, starts: u32, old: &HashSet<String>) -> Option<Report> {
    let has_left = |state: &State| state.starts != starts || state.closed;
    let has_asked = |state: &State| state.requests.keys().any(|id| !old.contains(id));
    let is_quiet = |state: &State| has_left(state) || !has_asked(state);
    let began = now();
    loop {
        let asked_at = now();
        let asked = within(ANSWER_LIMIT, probe::ask_once(tab.id, document, &Testify {}));
        let left = tab.until(|state| has_left(state).then_some(()));
        let report = unless(asked, left).await.err()?.and_then(Result::ok);
        if report.as_ref().is_none_or(|report| report.leaving) {
            let has_begun = |state: &State| (has_left(state) || has_asked(state)).then_some(());
            within(EVENT_LIMIT, tab.until(has_begun)).await;
        }
        let time_left = began + REQUEST_LIMIT - now();
        let is_done = |state: &State| is_quiet(state) && state.request_ended_at < asked_at;
        if time_left <= 0.0 || is_done(&tab.state.borrow()) {
            return report;
        }
        within(time_left, tab.until(|state| is_quiet(state).then_some(()))).await;
        report.as_ref()?;
    }
}

async fn conclude(
    scene: &Scene<'_>,
    starts: u32,
    report: Option<&Report>,
    acted: &mut Acted,
) -> Result<(), Failure> {
    let Lease { tab, reach, cancel, .. } = scene.lease;
    let is_moving = |state: &State| state.starts != starts || state.phase != Phase::Idle;
    let was_sent = is_moving(&tab.state.borrow());
    let settled =
        if was_sent { cancel.with_grace(settle(tab, reach, Need::Controls)).await } else { None };
    let was_stopped = was_sent && settled.is_none();
    if was_stopped {
        load::abandon(tab).await;
    }
    let (top, mut page) = if let Some(page) = settled {
        let page = page?;
        (page.top, page.info)
    } else {
        let (frames, info) = futures::join!(load::allowed_frames(tab, reach), tabs::get(tab.id));
        let (top, title) = (frames?.0, info.ok().and_then(|info| info.title).unwrap_or_default());
        // The browser calls a page without a title by its URL, credentials and all.
        let is_url = top.url.contains(title.trim_end_matches('/')) && title.contains(['.', '/']);
        let page = load::info(&top.url, if is_url { "" } else { &title }, None);
        (top, page)
    };
    let is_same_document = top.document_id == scene.top.document_id;
    if was_stopped {
        scene.unfinished.set(is_same_document.then_some(REQUEST_LIMIT));
    }
    let is_download =
        was_sent && !was_stopped && is_same_document && tab.state.borrow().hop.status == Some(200);
    if is_download && reach.tenure != Tenure::Isolated {
        // The tab must stay guarded until the browser has announced it.
        within(EVENT_LIMIT, tab.until(|state| state.download_discarded.then_some(()))).await;
    }
    if is_same_document {
        page.http_status = tab.state.borrow().hop.status.filter(|_| was_sent);
    }
    acted.failed_request = tab.state.borrow().failed_request;
    acted.has_cut_write = tab.state.borrow().has_cut_write;
    acted.invalid = report.map(|report| report.invalid.clone()).unwrap_or_default();
    let rewritten = report.and_then(|report| report.rewritten.as_ref());
    let rewritten = rewritten.filter(|field| Kept::of(&field.was, &field.now) == Kept::No);
    acted.rewritten = rewritten.map(|field| format!("{}: {}", field.name, field.now));
    acted.navigated = !is_same_document || top.url != scene.top.url;
    acted.changed = acted.navigated || report.map_or(!was_sent, |report| report.changed);
    acted.download_denied = is_download || report.is_some_and(|report| report.download.is_some());
    acted.held_back = report.is_some_and(|report| report.stopped);
    acted.chooser_denied = report.is_some_and(|report| report.chooser.is_some());
    acted.page = Some(page);
    Ok(())
}
