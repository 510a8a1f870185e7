//! Decides what becomes of each request that pauses.

use std::rc::Rc;

use waybill_shared::net::Origin;
use waybill_shared::write::{Fate, Moment, Outgoing, Polls, Situation, Verdict, judge};

use super::hold::{self, Hold, Parked, Stage, Touched};
use super::parking;
use crate::chrome::interception::{Pause, Paused};
use crate::chrome::tabs;
use crate::time::now;
use crate::worker::tab::{Phase, State, Tab};

/// A page that sends more than this unanswered is in a loop.
const MAX_PARKED: usize = 500;

enum Ruling {
    /// With `is_covered`, its answer prolongs the cover.
    Pass {
        is_covered: bool,
    },
    Fail,
    Park {
        is_checkout: bool,
        reported: Option<String>,
    },
}

pub async fn paused(pause: Pause, paused: Paused) {
    let tab = pause.source.tab;
    if paused.is_answered() {
        return answered(pause, paused).await;
    }
    let is_caught =
        paused.is_document() && hold::with(tab, |hold| hold.catcher.is_some()) == Some(true);
    if let Some(before) = &paused.redirected_request_id {
        let before = Pause { id: before.clone(), ..pause.clone() };
        // Unless that was parked, the site has had it all.
        return if !parking::resume(&before, &pause).await {
            pause.go_on(is_caught).await
        };
    }
    let Some(request) = paused.outgoing() else { return pause.abort().await };
    // A service worker that two tabs share is watched by both.
    let is_passed = request.is_at_dead_end()
        || (pause.source.session.is_some() && is_another_tabs(&pause, &request).await);
    let ruling = Tab::watched(tab).filter(|_| !is_passed).and_then(|watched| {
        hold::with(tab, |hold| rule(hold, &mut watched.state.borrow_mut(), &pause, &request))
    });
    Tab::update(tab, |_| ());
    match ruling.unwrap_or(Ruling::Pass { is_covered: false }) {
        Ruling::Pass { is_covered } => {
            hold::with(tab, |hold| hold.in_flight.extend(is_covered.then(|| pause.clone())));
            pause.go_on(is_covered || is_caught).await;
        }
        Ruling::Fail => pause.abort().await,
        Ruling::Park { is_checkout, reported } => {
            let parked = hold::open(tab, |hold| {
                let untouched = Touched::default();
                let entered =
                    &hold.touched.as_ref().or(hold.left.as_ref()).unwrap_or(&untouched).entered;
                Parked {
                    shown: request.shown(entered, &hold.veil),
                    id: hold.next_id(),
                    pause,
                    request: Rc::new(request),
                    headers: paused.request.headers,
                    reported,
                    stage: Stage::Parking,
                    at: now(),
                    is_checkout,
                    is_told: false,
                }
            });
            parking::park(parked).await;
        }
    }
}

async fn answered(pause: Pause, paused: Paused) {
    let tab = pause.source.tab;
    let (is_parked, catcher) = hold::with(tab, |hold| {
        if hold.in_flight.extract_if(.., |sent| *sent == pause).count() > 0 {
            hold.cover.iter_mut().for_each(|cover| cover.answered(now()));
        }
        let parked = hold.parked.iter_mut().find(|parked| parked.pause == pause);
        (parked.map(|parked| parked.stage = Stage::Parked).is_some(), hold.catcher.clone())
    })
    .unwrap_or_default();
    Tab::update(tab, |_| ());
    match catcher {
        _ if is_parked => {}
        _ if paused.outgoing().is_some_and(|request| request.is_at_dead_end()) => {
            pause.go_on(false).await
        }
        Some(catcher) if paused.is_document() => catcher(pause, paused),
        _ => pause.go_on(false).await,
    }
}

/// A service worker serves all the tabs of its site. What it passes on has its page as the referrer.
async fn is_another_tabs(pause: &Pause, request: &Outgoing) -> bool {
    let has_workers = hold::with(pause.source.tab, |hold| !hold.service_workers.is_empty());
    if request.method == "GET" || has_workers != Some(true) {
        return false;
    }
    let mut open = tabs::on_the_web().await.unwrap_or_default();
    open.retain(|tab| {
        tab.url.as_ref().and_then(|url| url.split('#').next()) == Some(request.header("referer"))
    });
    !open.is_empty() && open.iter().all(|tab| tab.id != pause.source.tab)
}

fn rule(hold: &mut Hold, state: &mut State, pause: &Pause, request: &Outgoing) -> Ruling {
    const PASS: Ruling = Ruling::Pass { is_covered: false };
    let sent = state.traffic.claim(request);
    let reported = sent.map(|sent| sent.id.clone());
    let document = sent.and_then(|sent| sent.document.clone());
    let is_of_top_frame = sent.is_some_and(|sent| sent.is_of_top_frame);
    // The events of a navigation and of its first requests come in any order.
    let is_from =
        |touched: &&Touched| document.as_ref().is_some_and(|own| touched.documents.contains(own));
    let is_nobodys = document.is_none() && pause.source.session.is_none() && hold.touched.is_none();
    let left = hold.left.as_ref().filter(|left| is_from(left) || is_nobodys);
    let is_new = |touched: &&Touched| is_of_top_frame && document.is_some() && !is_from(touched);
    let Some(touched) = left.or(hold.touched.as_ref().filter(|touched| !is_new(touched))) else {
        return PASS;
    };
    let is_leaving =
        left.is_some() || (state.phase == Phase::Started && state.hop.status.is_some());

    let near = |origin: &Origin| {
        touched.origins.contains(origin) || hold.powers.levels.singles_out(origin)
    };
    let moment = if is_leaving { hold.moment.min(Moment::Deed) } else { hold.moment };
    // Those on record are the next document's, and a late farewell is noted among them.
    let no_polls = Polls::default();
    let situation = Situation {
        page: &touched.page,
        near: &near,
        entered: &touched.entered,
        polls: if left.is_some() { &no_polls } else { &state.traffic.polls },
        moment,
    };
    let (is_checkout, is_telemetry) = match judge(request, &situation) {
        Verdict::Read => return PASS,
        Verdict::Telemetry { is_own: false } if hold.may_submit(touched) => return PASS,
        Verdict::Telemetry { is_own: false } => return Ruling::Fail,
        Verdict::Telemetry { is_own: true } => (false, true),
        Verdict::Write { is_checkout } => (is_checkout, false),
        Verdict::Payment => return conclude(hold, pause, request, Fate::Blocked, false),
    };
    let kind = hold.deed.as_ref().and_then(|deed| request.kind(&deed.origin));
    let standing = match kind {
        _ if touched.is_abandoned => Some(Fate::Lost),
        _ if is_checkout => None,
        _ if hold.may_submit(touched) => Some(Fate::Sent),
        Some(kind) if hold.powers.allowed.contains(&kind) => Some(Fate::Allowed),
        _ => None,
    };
    // A page that is being left says goodbye to its server, which is not worth a question.
    let is_idle = is_telemetry || (is_leaving && !touched.entered.is_carried_by(request));
    if let Some(fate) = standing {
        return conclude(hold, pause, request, fate, false);
    }
    let pass =
        hold.passes.iter().position(|(print, until)| *print == request.print() && now() < *until);
    let is_during_deed = hold.moment != Moment::BetweenDeeds;
    let cover = hold.cover.as_mut().filter(|cover| !is_checkout || cover.fate == Fate::Approved);
    let covered =
        cover.and_then(|cover| cover.takes(request, now(), is_during_deed).then_some(cover.fate));
    match covered.or_else(|| pass.map(|at| (hold.passes.remove(at), Fate::Approved).1)) {
        Some(fate) => conclude(hold, pause, request, fate, !is_telemetry),
        None if is_idle => conclude(hold, pause, request, Fate::Dropped, false),
        None if hold.parked.len() >= MAX_PARKED => {
            conclude(hold, pause, request, Fate::Lost, false)
        }
        None => Ruling::Park { is_checkout, reported },
    }
}

fn conclude(
    hold: &mut Hold,
    pause: &Pause,
    request: &Outgoing,
    fate: Fate,
    is_covered: bool,
) -> Ruling {
    let id = hold.next_id();
    hold.report(pause.source.tab, id, request, fate);
    if fate.is_sent() { Ruling::Pass { is_covered } } else { Ruling::Fail }
}
