//! Citing a selection straight from a page, by its context menu or a shortcut.

use std::future::pending;

use futures::future::join_all;
use schemars::JsonSchema;
use serde::Deserialize;
use wasm_bindgen::JsValue;
use waybill_shared::person::{Action, Cited};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::tab::BrowserTab;
use waybill_shared::wire::Question;
use waybill_shared::wording::{count, for_person};

use super::host;
use super::probe::{self, messages};
use crate::chrome::windows::WebTab;
use crate::chrome::{attention, log_failure, navigation};
use crate::message::Selected;
use crate::time::within;

/// For a frame to answer, in milliseconds.
const PATIENCE: f64 = 1500.0;

messages! { Selection {} -> Told; }

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Told {
    text: String,
    /// The focus was last in one of its frames.
    is_aside: bool,
}

pub async fn offer() {
    log_failure(attention::add_menu_entry("Cite with Waybill").await);
}

/// What the person has selected in any of a tab's frames. Each frame keeps a selection of its own.
pub async fn selection(tab: BrowserTab) -> Option<Selected> {
    let frames = navigation::frames(tab).await.ok()?;
    let told = join_all(
        frames
            .iter()
            .map(|frame| within(PATIENCE, probe::ask(tab, &frame.document_id, &Selection {}))),
    )
    .await;
    let all = frames.iter().zip(told).filter_map(|(frame, told)| {
        Some((frame, told?.ok().filter(|told| !told.text.trim().is_empty())?))
    });
    let (frame, told) = all.min_by_key(|(frame, told)| (told.is_aside, frame.frame_id))?;
    Some(Selected {
        words: told.text.trim().to_owned(),
        frame: frame.url.parse().ok().filter(|_| frame.frame_id != 0),
    })
}

/// A notification tells how it went, since no page of Waybill's is open. `told` is the
/// browser's own word of the selection, which is all there is in a PDF.
pub async fn from_page(tab: JsValue, told: Option<String>) {
    let (title, message) = match cite(WebTab::read(tab), told).await {
        Ok(Cited { warnings, .. }) if warnings.is_empty() => {
            ("Captured and cited".to_owned(), "It is in your library.".to_owned())
        }
        Ok(Cited { warnings, .. }) => (
            format!("Captured and cited, with {}", count(warnings.len(), "warning")),
            warnings[0].message.clone(),
        ),
        Err(refusal) => (
            format!("Not cited: {}", for_person(&refusal.message)),
            for_person(&refusal.hint).to_string(),
        ),
    };
    log_failure(attention::tell(&title, &message).await);
}

async fn cite(tab: Option<WebTab>, told: Option<String>) -> Result<Cited, Refusal> {
    let invalid = |message, hint| Refusal::new(Code::InvalidInput, message, hint);
    let tab =
        tab.ok_or_else(|| invalid("this is not a web page", "Go to one, and select some text."))?;
    let hint = "Select some text first. In a PDF, use the context menu.";
    let Selected { words, frame } = selection(tab.id)
        .await
        .or(told.map(|words| Selected { words, frame: None }))
        .ok_or_else(|| invalid("Waybill sees no selection", hint))?;
    let action = Action::Cite {
        tab: tab.id,
        origin: tab.origin,
        frame,
        quote: Some(words),
        statement: None,
    };
    let cited = host::ask(Question::Act(action), pending()).await?;
    serde_json::from_value(cited).map_err(|error| {
        Refusal::new(Code::BrowserUnavailable, error.to_string(), "Run `waybill doctor`.")
    })
}
