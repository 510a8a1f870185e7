//! `waybill_handover`.

use waybill_shared::catalogue::acting::Handover;
use waybill_shared::catalogue::export::{Asked, Party};
use waybill_shared::net::Origin;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::request::{Ask, State};
use waybill_shared::text::printable;
use waybill_shared::wire::{Command, Outcome};

use crate::call::tabs::{self, unexpected};
use crate::call::{Call, Work};
use crate::consent::requests;

/// In bytes.
const MAX_REASON: usize = 500;

impl Work for Handover {
    fn run(self, call: &Call) -> Result<Asked, Refusal> {
        let reason = printable(self.reason.trim());
        if reason.is_empty() || reason.len() > MAX_REASON {
            let message = format!("a reason has 1 to {MAX_REASON} bytes");
            return Err(Refusal::new(
                Code::InvalidInput,
                message,
                "Say in a sentence what the person is to do.",
            ));
        }
        if call.engine.browser.isolated().is_some_and(|isolated| !isolated.has_window()) {
            let hint =
                "Ask the person to start Waybill with --headed, or to use their own browser.";
            return Err(Refusal::new(
                Code::BrowserUnavailable,
                "this browser has no window to show the person",
                hint,
            ));
        }
        let held = tabs::hold(call, self.tab.as_ref(), false)?;
        let (Outcome::Page(page), Some(tab)) = (
            tabs::ask(call, &held, Command::Describe { reach: held.reach.clone() })?,
            held.id.clone(),
        ) else {
            return Err(unexpected());
        };
        tabs::seen(call, Some(&tab), &page)?;
        let origin: Origin = page.url.parse().map_err(|_| unexpected())?;
        let ask = Ask::Handover { tab, origin: origin.clone(), reason };
        // From this commit on, no call reaches the tab.
        let request = call
            .engine
            .ledger
            .write(|tx| requests::ask(tx, &call.session.config, &call.session, &ask))?;
        call.has_done("the tab had been handed over".to_owned());
        tabs::ask(call, &held, Command::HandOver { tab: held.reach.tab })?;
        Ok(Asked { request, state: State::Pending, party: Party::Handover { origin } })
    }
}
