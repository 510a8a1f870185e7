//! The tools that act on a page's controls.

use waybill_shared::act::{Deed, Direction, Gesture};
use waybill_shared::catalogue::acting::{
    Changes, Click, Dialog, Fill, Press, Scroll, Scrolled, Upload,
};
use waybill_shared::element::Handle;
use waybill_shared::id::TabId;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::text::printable;
use waybill_shared::wire::{Command, Outcome};

use crate::call::deed::{check_value, perform};
use crate::call::tabs::{Held, hold, unexpected};
use crate::call::{Call, Work, tabs};
use crate::consent::attachments;
use crate::paging::abridge;

/// In bytes.
const VALUE_SHOWN: usize = 4000;

impl Work for Click {
    fn run(self, call: &Call) -> Result<Changes, Refusal> {
        gesture(call, self.tab.as_ref(), Some(&self.r#ref), Gesture::Click)
    }
}

impl Work for Fill {
    fn run(self, call: &Call) -> Result<Changes, Refusal> {
        check_value(&self.value)?;
        gesture(call, self.tab.as_ref(), Some(&self.r#ref), Gesture::Fill(self.value))
    }
}

impl Work for Press {
    fn run(self, call: &Call) -> Result<Changes, Refusal> {
        gesture(call, self.tab.as_ref(), self.r#ref.as_deref(), Gesture::Press(self.key))
    }
}

impl Work for Upload {
    fn run(self, call: &Call) -> Result<Changes, Refusal> {
        let file = call.read(|tx| attachments::get(tx, &call.session.id, &self.attachment))?;
        gesture(call, self.tab.as_ref(), Some(&self.r#ref), Gesture::Upload(file))
    }
}

impl Work for Dialog {
    fn run(self, call: &Call) -> Result<Changes, Refusal> {
        let deed = Deed::Answer { accept: self.accept, text: self.text.clone() };
        Ok(perform(
            call,
            &hold(call, self.tab.as_ref(), false)?,
            &deed,
            self.text.as_deref().as_slice(),
        )?
        .0)
    }
}

impl Work for Scroll {
    fn run(self, call: &Call) -> Result<Scrolled, Refusal> {
        let (held, handle) = referent(call, self.tab.as_ref(), self.r#ref.as_deref())?;
        let direction = self.direction.or(handle.is_none().then_some(Direction::Down));
        let command = Command::Scroll { reach: held.reach.clone(), handle, direction };
        let (Outcome::Scrolled(page, position), Some(tab)) =
            (tabs::ask(call, &held, command)?, held.id)
        else {
            return Err(unexpected());
        };
        tabs::seen(call, Some(&tab), &page)?;
        Ok(Scrolled { tab, position })
    }
}

/// Without a reference, it is for the element with the focus.
fn gesture(
    call: &Call,
    tab: Option<&TabId>,
    reference: Option<&str>,
    gesture: Gesture,
) -> Result<Changes, Refusal> {
    let (tab, handle) = referent(call, tab, reference)?;
    let typed = if let Gesture::Fill(value) = &gesture { Some(value.clone()) } else { None };
    let (mut changes, value) =
        perform(call, &tab, &Deed::Gesture(handle, gesture), typed.as_deref().as_slice())?;
    if let Some(value) = value {
        changes.untrusted.get_or_insert_default().value =
            Some(abridge(&printable(&value), VALUE_SHOWN));
    }
    Ok(changes)
}

/// The tab that a reference is in, or else the one named or last used.
fn referent<'a>(
    call: &Call<'a>,
    tab: Option<&TabId>,
    reference: Option<&str>,
) -> Result<(Held<'a>, Option<Handle>), Refusal> {
    let Some(reference) = reference else { return Ok((hold(call, tab, false)?, None)) };
    let (own, handle) = call.engine.memories.resolve(&call.session, reference)?;
    if tab.is_some_and(|tab| *tab != own) {
        let message = format!("{reference} is in the tab {own}");
        return Err(Refusal::new(Code::InvalidInput, message, "Leave `tab` out."));
    }
    let held = hold(call, Some(&own), false).map_err(|refusal| match refusal.code {
        Code::NotFound => {
            Refusal::new(Code::StaleRef, "the element's tab is closed", "Open the page again.")
        }
        _ => refusal,
    })?;
    Ok((held, Some(handle)))
}
