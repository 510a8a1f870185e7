//! Messages to the worker. What each may ask follows from its sender alone.

use std::future::pending;

use waybill_shared::person::Eviction;
use waybill_shared::refusal::{Answer, Code, Refusal};
use waybill_shared::session::Surface;
use waybill_shared::wire::{CallingPage, MAX_PAGE_INPUT, Question};

use super::{cite, host, writes};
use crate::chrome::runtime::Sender;
use crate::message::ToWorker;

/// In bytes. Cut there, they cannot be read, and the host says so.
const MAX_REQUESTS: usize = 400_000;

pub async fn receive(message: &str, sender: Sender, given_up: impl Future<Output = ()>) -> Answer {
    let message = serde_json::from_str(message).map_err(|error| {
        Refusal::new(Code::InvalidInput, error.to_string(), "Follow the tool's input schema.")
    })?;
    let own = sender.own_page().and_then(|page| match page {
        "desk.html" => Some(Surface::Desk),
        "popup.html" => Some(Surface::Popup),
        "library.html" => Some(Surface::Library),
        _ => None,
    });
    let question = match (message, own, calling_page(&sender)) {
        (ToWorker::Call { tool, input }, Some(Surface::Desk), _) => {
            Question::Call { page: None, tool, input }
        }
        (ToWorker::Call { tool, mut input }, None, Some(page)) => {
            // Enough is kept for the host to refuse it as too large.
            input.truncate(input.ceil_char_boundary(MAX_PAGE_INPUT + 1));
            Question::Call { page: Some(page), tool, input }
        }
        (ToWorker::Present { mut requests }, None, Some(page)) => {
            requests.truncate(requests.floor_char_boundary(MAX_REQUESTS));
            Question::Present { page, requests }
        }
        (ToWorker::Evicted { tool }, None, Some(page)) => {
            Question::Evicted(Eviction { origin: page.origin, tool })
        }
        (ToWorker::Act(action), Some(own), _) if action.surface() == own => Question::Act(action),
        (ToWorker::Selection { tab }, Some(Surface::Popup), _) => {
            return Ok(serde_json::json!(cite::selection(tab).await));
        }
        (ToWorker::Used { at }, None, _) => {
            let Some(tab) = sender.tab else { return Ok(true.into()) };
            return Ok(writes::take_over(tab.id, at).await.into());
        }
        (ToWorker::Connect, Some(_), _) => {
            host::connect();
            return Ok(().into());
        }
        _ => {
            let message = "this page may not ask that of Waybill";
            return Err(Refusal::new(Code::AccessDenied, message, "The person can, in the popup."));
        }
    };
    // What the person has decided holds though the popup closes.
    let is_call = matches!(question, Question::Call { .. } | Question::Present { .. });
    host::ask(question, async { if is_call { given_up.await } else { pending().await } }).await
}

fn calling_page(sender: &Sender) -> Option<CallingPage> {
    Some(CallingPage {
        origin: sender.origin.parse().ok().filter(|_| sender.frame_id == Some(0))?,
        tab: sender.tab.as_ref()?.id,
        document: sender.document_id.clone()?,
    })
}
