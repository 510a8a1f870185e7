//! Holds what a page sends once an agent has given it input, until the person has answered.

mod channels;
mod deed;
mod gate;
mod hold;
mod lifetime;
mod parking;

use serde::Deserialize;
use serde_json::json;
use wasm_bindgen_futures::spawn_local;
use waybill_shared::tab::BrowserTab;
use waybill_shared::write::Order;

pub use self::deed::{
    aim, begin, catch_with, cover, end as end_deed, has_held, is_blind, reopen, suspect,
};
pub use self::lifetime::{end, listen, recover, take_over};
pub use self::parking::send;
use super::tab::Tab;
use crate::chrome::debugger::{self, Event, Source};
use crate::chrome::interception::{self, Pause, Paused};
use crate::time::within;

/// How long a frame or a worker may take to be watched, in milliseconds.
const CHILD_LIMIT: f64 = 2000.0;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Child {
    session_id: String,
    target_info: ChildInfo,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ChildInfo {
    target_id: String,
    #[serde(rename = "type")]
    kind: String,
}

/// One of the two events that `static/worker.js` is woken for.
pub async fn hear(event: Event) {
    let Some(source) = event.source() else { return };
    if let Some(paused) = event.named::<Paused>("Fetch.requestPaused") {
        gate::paused(Pause { source, id: paused.request_id.clone() }, paused).await;
    } else if let Some(child) = event.named("Target.attachedToTarget") {
        watch(source.tab, child).await;
    }
}

pub async fn obey(id: BrowserTab, order: Order) {
    match (order, Tab::watched(id)) {
        (Order::Send(writes, fate), Some(tab)) => parking::send(&tab, &writes, fate).await,
        (Order::Send(..), None) => {}
        (Order::Drop(writes, fate), _) => {
            parking::drop_where(id, fate, |parked| writes.contains(&parked.id)).await
        }
        (Order::Allow(kinds), _) => _ = hold::with(id, |hold| hold.powers.allowed = kinds),
        (Order::Abandon, _) => lifetime::abandon(id).await,
        (Order::End, _) => lifetime::end(id).await,
    }
    lifetime::wind_down(id).await;
}

/// The host has gone, and its requests cannot be answered any more.
pub fn abandon_all() {
    hold::all().into_iter().for_each(|(tab, _)| spawn_local(lifetime::abandon(tab)));
}

/// A new frame or worker stands still until it is told to run.
async fn watch(tab: BrowserTab, Child { session_id, target_info }: Child) {
    hold::with(tab, |hold| {
        hold.unready += 1;
        hold.service_workers
            .extend((target_info.kind == "service_worker").then_some(target_info.target_id));
    });
    let child = Source { tab, session: Some(session_id) };
    let run = debugger::tell(&child, "Runtime.runIfWaitingForDebugger", json!({}));
    within(CHILD_LIMIT, futures::future::join(interception::start(&child), run)).await;
    hold::with(tab, |hold| hold.unready = hold.unready.saturating_sub(1));
    Tab::update(tab, |_| ());
}
