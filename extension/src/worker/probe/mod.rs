//! Messages to the probe, the content script that starts in `static/probe.js`.

#[cfg(test)]
pub mod typescript;

use std::cell::RefCell;
use std::collections::HashMap;

use futures::future::join_all;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use waybill_shared::page::{Facts, Frame};
use waybill_shared::tab::BrowserTab;
use waybill_shared::wire::{Reach, Tenure};

use crate::chrome::navigation::FrameInfo;
use crate::chrome::scripting::{self, World};
use crate::chrome::{self, tabs};
use crate::time::within;

/// How long a frame inside the page may take, in milliseconds.
const FRAME_PATIENCE: f64 = 5000.0;
/// And how long an added script may take over one question.
const ANSWER_PATIENCE: f64 = 20_000.0;
const MAX_FRAME_DEPTH: u8 = 8;
/// Each may use those before it.
const SCRIPTS: &[&str] = &[
    "probe.js",
    "activity.js",
    "version.js",
    "styles.js",
    "fields.js",
    "widgets.js",
    "hovering.js",
    "rows.js",
    "guests.js",
    "generated.js",
    "look.js",
    "walk.js",
    "controls.js",
    "glance.js",
    "aim.js",
    "values.js",
    "inspect.js",
    "editing.js",
    "scroll.js",
    "order.js",
    "witness.js",
    "takeover.js",
    "site.js",
];
/// In documents.
const REMEMBERED: usize = 1000;
/// The browser's refusal says this of a document that can never be entered.
const ERROR_PAGE: &str = "showing error page";

thread_local! {
    /// The documents that have a probe, or never will.
    static TRIED: RefCell<HashMap<String, chrome::Result<()>>> = RefCell::default();
}

/// Something to ask or tell the probe, which has a function of the same name in its `answers`.
pub trait Message: Serialize {
    type Reply: DeserializeOwned;
}

/// Declares messages, each with its fields and its reply. `types/messages.d.ts` is made from these.
macro_rules! messages {
    ($($(#[$doc:meta])* $public:vis $name:ident { $($field:ident: $type:ty),* } -> $reply:ty;)*) => {$(
        $(#[$doc])*
        #[derive(serde::Serialize, schemars::JsonSchema)]
        #[serde(tag = "op", rename_all = "camelCase")]
        $public struct $name { $(pub $field: $type),* }

        impl $crate::worker::probe::Message for $name {
            type Reply = $reply;
        }

        #[cfg(test)]
        inventory::submit!($crate::worker::probe::typescript::Declared::of::<$name, $reply>());
    )*};
}
pub(super) use messages;

messages! {
    /// Posts `nonce` to its frames, and waits for `parent_nonce` if it is one itself.
    Read { walk: Walk, nonce: String, parent_nonce: Option<String>, open_roots_only: bool } -> Walked;
}

#[derive(Deserialize, JsonSchema)]
struct Walked {
    slot: Option<u32>,
    /// JSON text crosses to the worker much faster than the objects would.
    facts: String,
}

/// What a walk is for.
#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Walk {
    Content,
    /// The content, with what a copy of the page needs.
    Markup,
    Controls,
    /// The controls in view. Of a small page, all.
    Glance,
    /// The controls, with a number for every other element too.
    Texts,
}

/// Installing it twice does nothing.
pub async fn install(tab: BrowserTab, document: &str) -> chrome::Result<()> {
    if let Some(known) = TRIED.with_borrow(|tried| tried.get(document).cloned()) {
        return known;
    }
    let outcome = scripting::inject(tab, document, World::Isolated, SCRIPTS).await;
    if outcome.as_ref().err().is_none_or(|error| error.0.contains(ERROR_PAGE)) {
        TRIED.with_borrow_mut(|tried| {
            if tried.len() >= REMEMBERED {
                tried.clear();
            }
            tried.insert(document.to_owned(), outcome.clone());
        });
    }
    outcome
}

/// Whether it is known to be the browser's error page, as in a frame that was blocked.
pub fn is_shut_out(document: &str) -> bool {
    TRIED.with_borrow(|tried| tried.get(document).is_some_and(Result::is_err))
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

async fn read_frame(
    reach: &Reach,
    walk: Walk,
    frame: &FrameInfo,
    parent_nonce: Option<String>,
    frames: &[FrameInfo],
    depth: u8,
) -> chrome::Result<(Option<u32>, Frame)> {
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
    let message = Read { walk, nonce: nonce.clone(), parent_nonce, open_roots_only };
    let answer = ask(tab, &frame.document_id, &message).await?;
    let facts = Facts::read(&answer.facts, &frame.document_id, &reach.veil)?;

    let ready =
        inner.iter().zip(installed).filter(|(_, installed)| matches!(installed, Some(Ok(()))));
    let reads = ready.map(|(child, _)| {
        within(
            FRAME_PATIENCE,
            Box::pin(read_frame(reach, walk, child, Some(nonce.clone()), frames, depth + 1)),
        )
    });
    let read = join_all(reads).await.into_iter().flatten().flatten();
    let read = read.filter(|(_, child)| reach.reads_frame(&child.facts.origin));
    let children = read.filter_map(|(slot, child)| Some((slot?, child))).collect();
    Ok((answer.slot, Frame { facts, children }))
}

/// Asks something that only `script` answers, which is added to the probe if need be.
pub async fn ask_with<M: Message>(
    script: &str,
    tab: BrowserTab,
    document: &str,
    message: &M,
) -> chrome::Result<M::Reply> {
    let asked = async {
        if let Ok(answer) = ask_once(tab, document, message).await {
            return Ok(answer);
        }
        install(tab, document).await?;
        scripting::inject(tab, document, World::Isolated, &[script]).await?;
        ask_once(tab, document, message).await
    };
    within(ANSWER_PATIENCE, asked)
        .await
        .unwrap_or_else(|| Err(chrome::Error("timed out".to_owned())))
}

/// For what must not be done twice, in a document whose probe has just answered.
pub async fn ask_once<M: Message>(
    tab: BrowserTab,
    document: &str,
    message: &M,
) -> chrome::Result<M::Reply> {
    tabs::ask::<Result<_, String>>(tab, document, message).await?.map_err(chrome::Error)
}

pub async fn ask<M: Message>(
    tab: BrowserTab,
    document: &str,
    message: &M,
) -> chrome::Result<M::Reply> {
    if !is_shut_out(document) {
        // This fails if there is no probe, also where only the bridge listens and so nothing is answered.
        if let Ok(reply) = tabs::ask::<Result<_, String>>(tab, document, message).await {
            return reply.map_err(chrome::Error);
        }
        TRIED.with_borrow_mut(|tried| tried.remove(document));
    }
    install(tab, document).await?;
    ask_once(tab, document, message).await
}
