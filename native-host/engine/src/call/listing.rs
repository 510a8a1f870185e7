//! The controls of the page in a tab, in the order of the page.

use std::sync::Arc;

use waybill_shared::element::Listing;
use waybill_shared::id::TabId;
use waybill_shared::refusal::Refusal;
use waybill_shared::wire::{Command, Outcome, Reach};

use super::Call;
use super::tabs::{Held, look, seen, unexpected};
use crate::memory::Controls;

/// All that a person could use. A page that has not changed is not read again.
pub fn all(call: &Call, tab: Option<&TabId>) -> Result<Controls, Refusal> {
    let memories = &call.engine.memories;
    let last = memories.whole(&call.session);
    let known = last.as_ref().and_then(|last| last.version);
    let controls = by(call, tab, |reach| Command::Relist { reach, known }, last)?;
    memories.keep_whole(&call.session, Arc::clone(&controls.listing));
    memories.newcomers(&call.session, &controls);
    Ok(controls)
}

/// With the text that has `words`, which are in lower case. With none, the controls in view will do.
pub fn with(call: &Call, tab: Option<&TabId>, words: &str) -> Result<Controls, Refusal> {
    let controls = after(call, tab, |reach| Command::Snapshot {
        reach,
        at_a_glance: words.is_empty(),
        words: words.to_owned(),
    })?;
    call.engine.memories.newcomers(&call.session, &controls);
    Ok(controls)
}

/// What a command gives that ends with a listing.
pub fn after(
    call: &Call,
    tab: Option<&TabId>,
    command: impl Fn(Reach) -> Command,
) -> Result<Controls, Refusal> {
    by(call, tab, command, None)
}

fn by(
    call: &Call,
    tab: Option<&TabId>,
    command: impl Fn(Reach) -> Command,
    if_unchanged: Option<Arc<Listing>>,
) -> Result<Controls, Refusal> {
    let (Held { id, .. }, outcome) = look(call, tab, command)?;
    let (tab, page, listing) = match (id, outcome, if_unchanged) {
        (Some(tab), Outcome::Listed(page, listing), _) => (tab, page, listing.into()),
        (Some(tab), Outcome::Page(page), Some(listing)) => (tab, page, listing),
        _ => return Err(unexpected()),
    };
    seen(call, Some(&tab), &page)?;
    call.read(|tx| call.engine.memories.forget_ended(tx))?;
    Ok(Controls { tab, page, listing })
}
