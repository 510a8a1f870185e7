//! Questions to the probe, the content script that starts in `static/probe.js`.

use std::cell::RefCell;
use std::collections::HashSet;

use futures::future::join_all;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use waybill_shared::page::{Facts, Frame};
use waybill_shared::tab::BrowserTab;
use waybill_shared::wire::{Reach, Tenure};

use crate::chrome::navigation::{FrameInfo, top_frame};
use crate::chrome::{self, tabs};
use crate::time::within;

/// How long a frame inside the page may take, in milliseconds.
const FRAME_PATIENCE: f64 = 5000.0;
const MAX_FRAME_DEPTH: u8 = 8;
/// Each may use those before it.
const SCRIPTS: &[&str] = &[
    "probe.js",
    "activity.js",
    "styles.js",
    "fields.js",
    "walk.js",
    "controls.js",
    "glance.js",
    "inspect.js",
    "touch.js",
];
/// How many documents are remembered to have a probe.
const REMEMBERED: usize = 1000;

thread_local! {
    static INSTALLED: RefCell<HashSet<String>> = RefCell::default();
}

/// Whatever says that a document may still change.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Activity {
    pub loading: bool,
    pub scripted: bool,
    /// It has scripts but no text yet.
    pub blank: bool,
    pub quiet_for: f64,
    /// The time left of each animation that will end.
    pub animations: Vec<f64>,
    pub title: String,
    pub content_type: String,
    pub http_status: Option<u16>,
}

/// What a walk is for.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Walk {
    #[serde(rename = "read")]
    Content,
    Controls,
    /// The controls in view. Of a small page, all.
    Glance,
}

/// Installing it twice does nothing.
pub async fn install(tab: BrowserTab, document: &str) -> chrome::Result<()> {
    if INSTALLED.with_borrow(|installed| installed.contains(document)) {
        return Ok(());
    }
    tabs::inject(tab, document, SCRIPTS).await?;
    INSTALLED.with_borrow_mut(|installed| {
        if installed.len() >= REMEMBERED {
            installed.clear();
        }
        installed.insert(document.to_owned());
    });
    Ok(())
}

pub async fn activity(tab: BrowserTab, document: &str) -> chrome::Result<Activity> {
    ask(tab, document, &json!({ "op": "activity" })).await
}

/// Walks `top`, and those of `frames` that are inside it. A frame that fails is left out.
pub async fn read(
    reach: &Reach,
    walk: Walk,
    top: &FrameInfo,
    frames: &[FrameInfo],
) -> chrome::Result<Frame> {
    read_frame(reach, walk, top, None, frames, 0).await.map(|(_, frame)| frame)
}

/// What the person has selected in the top document. Empty if that cannot be had.
pub async fn selection(tab: BrowserTab) -> String {
    #[derive(Deserialize)]
    struct Selection {
        text: String,
    }

    let Ok(top) = top_frame(tab).await else { return String::new() };
    let selection = ask(tab, &top.document_id, &json!({ "op": "selection" })).await;
    selection.map(|Selection { text }| text).unwrap_or_default()
}

async fn read_frame(
    reach: &Reach,
    walk: Walk,
    frame: &FrameInfo,
    parent_nonce: Option<&str>,
    frames: &[FrameInfo],
    depth: u8,
) -> chrome::Result<(Option<u32>, Frame)> {
    #[derive(Deserialize)]
    struct Answer {
        slot: Option<u32>,
        /// JSON text crosses to the worker much faster than the objects would.
        facts: String,
    }

    let tab = reach.tab;
    let is_child =
        |other: &&FrameInfo| other.parent_document_id.as_ref() == Some(&frame.document_id);
    let inner: Vec<_> =
        frames.iter().filter(is_child).filter(|_| depth < MAX_FRAME_DEPTH).collect();
    // A frame's probe must be listening before the walk posts its slot to it.
    let installed = join_all(
        inner.iter().map(|child| within(FRAME_PATIENCE, install(tab, &child.document_id))),
    )
    .await;

    let nonce = js_sys::Math::random().to_string();
    // Other extensions keep their own content from a page in closed shadow roots.
    let open_roots_only = matches!(reach.tenure, Tenure::Page { .. });
    let question = json!({ "op": walk, "nonce": nonce, "parentNonce": parent_nonce, "openRootsOnly": open_roots_only });
    let answer: Answer = ask(tab, &frame.document_id, &question).await?;
    let facts = Facts::read(&answer.facts, &frame.document_id)?;

    let ready =
        inner.iter().zip(installed).filter(|(_, installed)| matches!(installed, Some(Ok(()))));
    let reads = ready.map(|(child, _)| {
        within(
            FRAME_PATIENCE,
            Box::pin(read_frame(reach, walk, child, Some(&nonce), frames, depth + 1)),
        )
    });
    let read = join_all(reads).await.into_iter().flatten().flatten();
    let read = read.filter(|(_, child)| reach.reads_frame(&child.facts.origin));
    let children = read.filter_map(|(slot, child)| Some((slot?, child))).collect();
    Ok((answer.slot, Frame { facts, children }))
}

/// For what must not be done twice, in a document whose probe has just answered.
pub async fn ask_once<T: DeserializeOwned>(
    tab: BrowserTab,
    document: &str,
    question: &Value,
) -> chrome::Result<T> {
    tabs::ask::<Result<T, String>>(tab, document, question).await?.map_err(chrome::Error)
}

pub async fn ask<T: DeserializeOwned>(
    tab: BrowserTab,
    document: &str,
    question: &Value,
) -> chrome::Result<T> {
    // This fails if there is no probe, also where only the bridge listens and so nothing is answered.
    if let Ok(reply) = tabs::ask::<Result<T, String>>(tab, document, question).await {
        return reply.map_err(chrome::Error);
    }
    INSTALLED.with_borrow_mut(|installed| installed.remove(document));
    install(tab, document).await?;
    ask_once(tab, document, question).await
}
