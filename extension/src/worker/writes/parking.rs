//! Writes that wait for the person: parking them, asking about them, and sending or dropping them.

use std::rc::Rc;

use futures::future::join_all;
use waybill_shared::digest::Sha256;
use waybill_shared::tab::BrowserTab;
use waybill_shared::write::{Cover, Fate, Moment, News, WriteId};

use super::hold::{self, Parked, Stage};
use crate::chrome::interception::Pause;
use crate::chrome::random_token;
use crate::time::{now, sleep, within};
use crate::worker::tab::{Phase, Tab};

// In milliseconds.
/// How long a write that no deed waits for is kept, so that those sent with it are one question.
const GATHERING: f64 = 400.0;
/// How long the browser may take over one step of the detour.
const STEP_LIMIT: f64 = 5000.0;
/// How long a write waits for the answer to the one before it.
const ANSWER_LIMIT: f64 = 10_000.0;
const PASS_LASTS: f64 = 600_000.0;

pub async fn park(mut parked: Parked) {
    let (tab, pause, request) =
        (parked.pause.source.tab, parked.pause.clone(), Rc::clone(&parked.request));
    Tab::update(tab, |state| {
        parked.reported.iter().for_each(|id| _ = state.requests.remove(id));
        let has_ended =
            |old: &Parked| old.reported.as_ref().is_some_and(|id| state.traffic.has_ended(id));
        let id = hold::open(tab, |hold| {
            // A page that has tired of waiting tries again.
            let is_retried = |old: &&mut Parked| {
                old.stage == Stage::Parked
                    && has_ended(old)
                    && old.request.print() == request.print()
            };
            if let Some(old) = hold.parked.iter_mut().find(is_retried) {
                (parked.id, parked.is_told) = (old.id, old.is_told);
                std::mem::replace(old, parked).id
            } else {
                let id = parked.id;
                hold.report(tab, id, &request, Fate::Held);
                hold.parked.push(parked);
                id
            }
        });
        if state.phase == Phase::Started && state.asked_for(request.url.as_str()) {
            state.in_the_way.insert(id);
        }
    });
    if pause.park(&request).await.is_err() {
        return drop_where(tab, Fate::Lost, |parked| parked.pause == pause).await;
    }
    sleep(GATHERING).await;
    if hold::with(tab, |hold| hold.moment == Moment::BetweenDeeds) == Some(true) {
        ask(tab, true);
    }
}

/// Has the host ask the person about those that it has not yet.
pub fn ask(tab: BrowserTab, is_late: bool) {
    hold::with(tab, |hold| {
        let new: Vec<_> = hold.parked.iter().filter(|parked| !parked.is_told).collect();
        let Some(deed) = hold.deed.as_ref().filter(|_| !new.is_empty()) else { return };
        let kinds = new
            .iter()
            .map(|one| one.request.kind(&deed.origin).filter(|_| !one.is_checkout))
            .collect();
        let shown = new.iter().map(|one| one.shown.clone()).collect();
        let mut submission = Box::new(deed.holding(shown, kinds, Sha256::of(random_token())));
        submission.is_late = is_late;
        for text in [&mut submission.url, &mut submission.control] {
            hold.veil.cover(text);
        }
        hold::tell(tab, News::Held { writes: new.iter().map(|one| one.id).collect(), submission });
        hold.parked.iter_mut().for_each(|parked| parked.is_told = true);
    });
}

/// Sends them in their order, each once the one before has been answered.
pub async fn send(tab: &Tab, writes: &[WriteId], fate: Fate) {
    hold::with(tab.id, |hold| {
        let approved = hold.parked.iter().filter(|parked| writes.contains(&parked.id));
        if fate == Fate::Approved {
            hold.cover = Some(Cover::of_writes(approved.map(|parked| &*parked.request)));
        }
    });
    for id in writes {
        if !recall(tab, *id, fate).await {
            let lost = hold::with(tab.id, |hold| {
                let parked = hold.parked.iter().find(|parked| parked.id == *id)?;
                hold.passes.push((parked.request.print(), now() + PASS_LASTS));
                hold.forsaken.push(parked.pause.clone());
                Some(())
            });
            if lost.flatten().is_some() {
                drop_where(tab.id, Fate::Lost, |parked| parked.id == *id).await;
            }
        }
        let is_answered = || hold::with(tab.id, |hold| hold.in_flight.is_empty()) != Some(false);
        within(ANSWER_LIMIT, tab.until(|state| (state.closed || is_answered()).then_some(())))
            .await;
    }
}

/// False if the page no longer waits for it, or refuses to be redirected.
async fn recall(tab: &Tab, id: WriteId, fate: Fate) -> bool {
    let stage = || {
        hold::with(tab.id, |hold| Some(hold.parked.iter().find(|parked| parked.id == id)?.stage))
            .flatten()
    };
    within(STEP_LIMIT, tab.until(|_| (stage() != Some(Stage::Parking)).then_some(()))).await;
    let taken = hold::with(tab.id, |hold| {
        let parked = hold
            .parked
            .iter_mut()
            .find(|parked| parked.id == id && parked.stage == Stage::Parked)?;
        parked.stage = Stage::Recalled(fate);
        Some((parked.pause.clone(), Rc::clone(&parked.request), parked.reported.clone()))
    });
    let Some((pause, request, reported)) = taken.flatten() else {
        return stage() != Some(Stage::Parking);
    };
    Tab::update(tab.id, |state| _ = state.in_the_way.remove(&id));
    if pause.recall(&request).await.is_err() {
        return false;
    }
    let is_over = tab.until(|state| {
        let has_ended = reported.as_ref().is_some_and(|id| state.traffic.has_ended(id));
        (stage().is_none() || has_ended).then_some(())
    });
    within(STEP_LIMIT, is_over).await;
    stage().is_none()
}

/// If `before` was parked, sends `hop` in its place or fails it. Says whether it was.
pub async fn resume(before: &Pause, hop: &Pause) -> bool {
    let tab = hop.source.tab;
    let found = hold::with(tab, |hold| {
        (hold.take(|parked| parked.pause == *before).pop(), hold.forsaken.contains(before))
    });
    match found.unwrap_or_default() {
        (Some(Parked { id, request, headers, stage: Stage::Recalled(fate), is_told, .. }), _) => {
            hold::with(tab, |hold| {
                hold.in_flight.push(hop.clone());
                // One that was never asked about has turned out to be the person's own.
                hold.report(tab, id, &request, if is_told { fate } else { Fate::Sent });
            });
            Tab::update(tab, |_| ());
            let _ = hop.resume(&headers).await;
        }
        (Some(_), _) | (None, true) => hop.abort().await,
        (None, false) => return false,
    }
    true
}

pub async fn drop_where(tab: BrowserTab, fate: Fate, which: impl Fn(&Parked) -> bool) {
    let dropped = hold::with(tab, |hold| {
        let dropped = hold.take(which);
        dropped.iter().for_each(|parked| hold.report(tab, parked.id, &parked.request, fate));
        dropped
    });
    let dropped = dropped.unwrap_or_default();
    Tab::update(tab, |state| dropped.iter().for_each(|one| _ = state.in_the_way.remove(&one.id)));
    join_all(dropped.iter().map(|parked| parked.pause.abort())).await;
}
