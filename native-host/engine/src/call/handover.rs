//! A tab that has been handed to the person is out of every call's reach until they answer.

use waybill_browser::Link;
use waybill_ledger::Tx;
use waybill_shared::id::TabId;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::request::{Ask, Request, State};
use waybill_shared::tab::BrowserTab;

use super::Call;

/// The tabs of any session that are handed over.
pub fn tabs(call: &Call) -> Result<Vec<TabId>, Refusal> {
    Ok(call.read(unanswered)?.into_iter().map(|(tab, _)| tab).collect())
}

pub fn keep_out(call: &Call, tab: &TabId) -> Result<(), Refusal> {
    match call.read(unanswered)?.into_iter().find(|(handed, _)| handed == tab) {
        None => Ok(()),
        Some((_, request)) if request.state == State::Pending => {
            Err(Refusal { request: Some(request.id), ..in_their_hands() })
        }
        // They may be in the middle of paying.
        Some(_) => {
            call.jot(|tx| tx.remove_tab(tab))?;
            let message = "the person did not answer in time, so the tab stays theirs";
            Err(Refusal::new(Code::NotFound, message, "Open the page in a new tab."))
        }
    }
}

/// For the tools of the page in a tab, whichever session has handed that over.
pub fn keep_page_out(call: &Call, link: &Link, number: BrowserTab) -> Result<(), Refusal> {
    call.read(|tx| {
        for (handed, request) in
            unanswered(tx)?.into_iter().filter(|(_, request)| request.state == State::Pending)
        {
            let tabs = tx.tabs(&request.session)?;
            if tabs.iter().any(|tab| {
                tab.id == handed && tab.number == number && tab.browser == link.hello.run
            }) {
                return Err(in_their_hands());
            }
        }
        Ok(())
    })
}

fn unanswered(tx: &Tx) -> Result<Vec<(TabId, Request)>, Refusal> {
    let with_tab = |request: Request| match &request.ask {
        Ask::Handover { tab, .. } => Some((tab.clone(), request)),
        _ => None,
    };
    Ok(tx.unanswered_handovers()?.into_iter().filter_map(with_tab).collect())
}

fn in_their_hands() -> Refusal {
    let hint = "Wait with waybill_receipt until they are done.";
    Refusal::new(Code::ApprovalRequired, "the tab has been handed to the person", hint)
}
