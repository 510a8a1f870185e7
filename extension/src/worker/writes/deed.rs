//! Holding around a deed: it starts before the first input, and each deed hears of its own writes.

use std::rc::Rc;

use wasm_bindgen_futures::spawn_local;
use waybill_shared::act::{Acted, Object, Submission};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::tab::BrowserTab;
use waybill_shared::write::{Cover, Entered, Fate, Moment, News};

use super::hold::{self, Catcher, Touched};
use super::{channels, lifetime, parking};
use crate::chrome;
use crate::chrome::navigation::FrameInfo;
use crate::time::{now, sleep, within};
use crate::worker::lease::Lease;
use crate::worker::probe::{self, messages};
use crate::worker::tab::{Tab, waits_for_person};
use crate::worker::{devtools, guard};

// In milliseconds.
/// How long frames and workers may take to be watched, and a write to reach its pause.
const PAUSE_LIMIT: f64 = 2000.0;
/// The browser does not say that a service worker has been handed a request.
const WORKER_DELAY: f64 = 150.0;

messages! {
    /// Has the probe tell the worker when the person uses the document.
    Attend {} -> ();
}

/// From now on the writes of the page are held. `enter` notes what the deed puts into it.
pub async fn begin(
    lease: &Lease,
    (top, frames): (&FrameInfo, &[FrameInfo]),
    deed: Submission,
    enter: impl FnOnce(&mut Entered),
) -> Result<(), Refusal> {
    let Lease { tab, reach, .. } = lease;
    if tab.state.borrow().awaits_approval() {
        return Err(waits_for_person());
    }
    parking::ask(tab.id, true);
    let new = hold::open(tab.id, |hold| {
        let mut touched =
            hold.touched.take().filter(|known| known.top == top.document_id).unwrap_or_default();
        let new = frames.iter().map(|frame| frame.document_id.clone());
        let new: Vec<_> = new.filter(|id| !touched.documents.contains(id)).collect();
        touched.documents.extend(new.iter().cloned());
        touched
            .origins
            .extend(Some(deed.origin.clone()).filter(|own| !touched.origins.contains(own)));
        enter(&mut touched.entered);
        let (top, page) = (top.document_id.clone(), top.url.clone());
        hold.touched = Some(Touched { top, page, is_abandoned: false, ..touched });
        (hold.powers, hold.veil) = (reach.powers.clone(), reach.veil.clone());
        (hold.deed, hold.moment, hold.cover) = (Some(deed), Moment::Deed, None);
        hold.in_flight.clear();
        new
    });
    tab.state.borrow_mut().traffic.is_touched = true;
    tab.is_holding.set(true);
    let has_new = !new.is_empty();
    for document in new {
        let id = tab.id;
        spawn_local(async move { drop(probe::ask(id, &document, &Attend {}).await) });
    }
    let remembered = async {
        if has_new {
            lifetime::remember().await
        }
    };
    futures::join!(intercept(lease), remembered).0.map_err(|error| {
        let message = "the browser would not let Waybill watch what this tab sends, so nothing was done";
        let hint = "The person may have cancelled debugging, or another extension keeps a frame in the page. Try again.";
        Refusal::new(Code::BrowserUnavailable, message, hint).with_untrusted("detail", &error.0)
    })?;
    within(
        PAUSE_LIMIT,
        tab.until(|_| (hold::open(tab.id, |hold| hold.unready) == 0).then_some(())),
    )
    .await;
    // An open dialog keeps the page from being searched.
    if tab.state.borrow().dialog.is_none() {
        let (socket, worker) = futures::join!(
            channels::has_socket(tab, frames),
            channels::has_shared_worker(tab, frames)
        );
        hold::open(tab.id, |hold| (hold.has_socket, hold.has_shared_worker) = (socket, worker));
    }
    Ok(())
}

/// Pausing needs the page's help, which an open dialog keeps it from giving. Until then its writes fail.
async fn intercept(Lease { tab, .. }: &Lease) -> chrome::Result<()> {
    if tab.intercepts.get() || tab.state.borrow().dialog.is_none() {
        return devtools::intercept(tab).await;
    }
    guard::cut_writes(tab.id, true).await;
    let tab = Rc::clone(tab);
    spawn_local(async move { drop(devtools::intercept(&tab).await) });
    Ok(())
}

/// For the log.
pub fn aim(lease: &Lease, mut object: Object) {
    for text in [&mut object.name, &mut object.page] {
        lease.reach.veil.cover(text);
    }
    hold::tell(lease.tab.id, News::Aimed(object));
}

/// Whether the page can send something that is not seen.
pub fn is_blind(tab: BrowserTab) -> bool {
    hold::with(tab, |hold| hold.has_socket || hold.has_shared_worker).unwrap_or(true)
}

/// Until the deed ends, a GET to the page's own site is held too.
pub fn suspect(tab: BrowserTab) {
    hold::with(tab, |hold| hold.moment = Moment::Suspect);
}

/// The writes that the deed sets off pass, with this fate.
pub fn cover(tab: BrowserTab, fate: Fate) {
    hold::with(tab, |hold| hold.cover = Some(Cover::of_deed(fate, now())));
}

/// For a deed that goes on once its writes are approved.
pub fn reopen(tab: BrowserTab) {
    parking::ask(tab, true);
    hold::with(tab, |hold| hold.moment = Moment::Deed);
}

pub fn catch_with(tab: BrowserTab, catcher: Option<Catcher>) {
    hold::with(tab, |hold| hold.catcher = catcher);
}

/// Whether the deed under way has set off a write that is held.
pub fn has_held(tab: BrowserTab) -> bool {
    hold::with(tab, |hold| hold.parked.iter().any(|parked| !parked.is_told)) == Some(true)
}

/// Tells the host of the deed's own writes, before it hears how the deed went.
pub async fn end(tab: &Tab, acted: Option<&mut Acted>) {
    let running = hold::with(tab.id, |hold| {
        (hold.moment != Moment::BetweenDeeds).then_some(!hold.service_workers.is_empty())
    });
    let Some(has_service_worker) = running.flatten() else { return };
    if has_service_worker {
        sleep(WORKER_DELAY).await;
    }
    within(
        PAUSE_LIMIT,
        tab.until(|state| (state.closed || !state.traffic.has_unjudged()).then_some(())),
    )
    .await;
    tab.state.borrow_mut().traffic.give_up_unjudged();
    parking::ask(tab.id, false);
    hold::with(tab.id, |hold| {
        hold.moment = Moment::BetweenDeeds;
        if let Some(acted) = acted {
            (acted.has_socket, acted.has_shared_worker) = (hold.has_socket, hold.has_shared_worker);
        }
    });
    spawn_local(lifetime::wind_down(tab.id));
}
