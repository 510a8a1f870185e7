//! What needs the debugger: a background tab that keeps running, its history, and pausing its requests.
//!
//! The person, or another extension's frame, can take the debugger away, so text never relies on it.

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};
use wasm_bindgen_futures::spawn_local;
use waybill_shared::tab::BrowserTab;

use super::guard;
use super::probe::{self, messages};
use super::tab::Tab;
use crate::chrome::{self, debugger, interception, navigation};
use crate::time::{sleep, within};

const PATIENCE: f64 = 10_000.0;
const ATTEMPTS: u8 = 6;
/// The browser's refusal names this, where another extension has a frame in the tab.
const GUEST: &str = "chrome-extension://";

messages! {
    /// Takes other extensions' frames out of the document.
    Evict {} -> ();
}

pub fn listen() {
    debugger::on_detach(|id| {
        if let Some(tab) = Tab::watched(id) {
            tab.debugger_attached.set(false);
            // What cannot be held must not pass.
            if tab.intercepts.get() && tab.is_holding.get() {
                spawn_local(guard::cut_writes(id, true));
            }
        }
        // Only the person can answer it now, and nothing will say when they have.
        Tab::update(id, |state| state.dialog = None);
    });
}

/// What a command that captures something gives.
#[derive(Deserialize)]
pub struct Data {
    pub data: String,
}

/// Attaches and wakes the tab, unless that is done already.
pub async fn attach(tab: &Tab) -> chrome::Result<()> {
    if tab.debugger_attached.get() {
        return if tab.is_dozing.get() { keep_awake(tab, true).await } else { Ok(()) };
    }
    let mut attempts = 1..ATTEMPTS;
    while let Err(error) = debugger::attach(tab.id).await {
        let has_guests = error.0.contains(GUEST);
        match attempts.next() {
            Some(_) if has_guests => evict_guests(tab.id).await,
            // An earlier worker may have left it attached.
            Some(1) => drop(debugger::detach(tab.id).await),
            _ => return Err(error),
        }
    }
    tab.debugger_attached.set(true);
    let enabled = patiently(debugger::tell(tab.id, "Page.enable", json!({})));
    futures::future::try_join(enabled, keep_awake(tab, true)).await?;
    if tab.intercepts.get() { pause_requests(tab).await } else { Ok(()) }
}

/// A background tab stalls its timers and never paints, unless it seems focused and watched.
pub async fn keep_awake(tab: &Tab, is_awake: bool) -> chrome::Result<()> {
    tab.is_dozing.set(true);
    let (watching, how) = match is_awake {
        true => (
            "Page.startScreencast",
            json!({ "format": "jpeg", "quality": 1, "maxWidth": 16, "maxHeight": 16, "everyNthFrame": 1000 }),
        ),
        false => ("Page.stopScreencast", json!({})),
    };
    let focus = debugger::tell(
        tab.id,
        "Emulation.setFocusEmulationEnabled",
        json!({ "enabled": is_awake }),
    );
    patiently(futures::future::try_join(focus, debugger::tell(tab.id, watching, how))).await?;
    tab.is_dozing.update(|is_dozing| is_dozing && !is_awake);
    Ok(())
}

/// From now on the tab's requests pause, or else its writes fail.
pub async fn intercept(tab: &Tab) -> chrome::Result<()> {
    let is_new = !tab.intercepts.replace(true) && tab.debugger_attached.get();
    let started = if is_new { pause_requests(tab).await } else { attach(tab).await };
    match started {
        Err(error) if has_detached(tab, &error) => attach(tab).await,
        started => started,
    }
    .inspect_err(|_| tab.intercepts.set(false))
}

pub async fn stop_intercepting(tab: &Tab) {
    if tab.intercepts.replace(false) {
        within(PATIENCE, interception::stop(&tab.id.into())).await;
    }
}

async fn pause_requests(tab: &Tab) -> chrome::Result<()> {
    patiently(interception::start(&tab.id.into())).await?;
    guard::cut_writes(tab.id, false).await;
    Ok(())
}

/// Whether a command failed for want of the debugger. The event that says so may come later.
pub fn has_detached(tab: &Tab, error: &chrome::Error) -> bool {
    let has_detached =
        ["not attached", "Detached while", GUEST].iter().any(|words| error.0.contains(words));
    tab.debugger_attached.set(tab.debugger_attached.get() && !has_detached);
    has_detached
}

/// The browser refuses the debugger while another extension has a frame anywhere in the tab.
async fn evict_guests(tab: BrowserTab) {
    let frames = navigation::frames(tab).await.unwrap_or_default();
    let evicted =
        frames.iter().map(|frame| within(1000.0, probe::ask(tab, &frame.document_id, &Evict {})));
    futures::future::join_all(evicted).await;
    // The browser hears of it from the page's process.
    sleep(20.0).await;
}

pub async fn detach(tab: &Tab) {
    // A command that was given up while it attached has not noted that.
    tab.debugger_attached.set(false);
    let _ = debugger::detach(tab.id).await;
}

/// Switches something off. Detaching does that too, so this never attaches.
pub async fn undo(tab: BrowserTab, method: &str) -> chrome::Result<()> {
    patiently(debugger::tell(tab, method, json!({}))).await
}

/// Moves `offset` entries through the tab's history, and says whether there was a page there.
///
/// `tabs.goBack` skips each page on which nobody clicked or typed, which is most of an agent's.
pub async fn traverse(tab: &Tab, offset: isize) -> chrome::Result<bool> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct History {
        current_index: usize,
        entries: Vec<Entry>,
    }
    #[derive(Deserialize)]
    struct Entry {
        id: i64,
        url: String,
    }

    let history: History = send(tab, "Page.getNavigationHistory", json!({})).await?;
    let entry =
        history.current_index.checked_add_signed(offset).and_then(|at| history.entries.get(at));
    let Some(entry) = entry.filter(|entry| entry.url != "about:blank") else { return Ok(false) };
    tell(tab, "Page.navigateToHistoryEntry", json!({ "entryId": entry.id })).await.map(|_| true)
}

/// Whether the page is too busy to evaluate anything.
pub async fn is_hung(tab: &Tab) -> bool {
    let question = debugger::tell(tab.id, "Runtime.evaluate", json!({ "expression": "0" }));
    within(2000.0, question).await.is_none()
}

/// Sends a command, attaching first if need be.
pub async fn send<T: DeserializeOwned>(
    tab: &Tab,
    method: &str,
    parameters: Value,
) -> chrome::Result<T> {
    attach(tab).await?;
    patiently(debugger::send(tab.id, method, parameters)).await
}

pub async fn tell(tab: &Tab, method: &str, parameters: Value) -> chrome::Result<()> {
    send::<IgnoredAny>(tab, method, parameters).await.map(drop)
}

pub async fn patiently<T>(work: impl Future<Output = chrome::Result<T>>) -> chrome::Result<T> {
    within(PATIENCE, work)
        .await
        .unwrap_or_else(|| Err(chrome::Error("the tab did not answer".to_owned())))
}
