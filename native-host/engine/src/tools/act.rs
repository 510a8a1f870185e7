//! The tools that act on a page's controls with the mouse, and on its dialogs.

use waybill_shared::act::{Clicking, Deed, Direction, Gesture};
use waybill_shared::catalogue::acting::{
    Changes, Click, Dialog, Drag, Hover, Scroll, Scrolled, Upload,
};
use waybill_shared::element::Handle;
use waybill_shared::id::TabId;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::wire::{Command, Outcome};

use super::browse;
use crate::call::deed::{Performed, perform};
use crate::call::intake::{self, Taken};
use crate::call::tabs::{Held, hold, unexpected};
use crate::call::{Call, Work, tabs};
use crate::consent::attachments;
use crate::session::scope;

impl Work for Click {
    fn run(self, call: &Call) -> Result<Changes, Refusal> {
        if !matches!(self.count, None | Some(1 | 2)) {
            return Err(Refusal::new(
                Code::InvalidInput,
                "count is 1 or 2",
                "Give 2 for a double click.",
            ));
        }
        let clicking = Clicking {
            is_double: self.count == Some(2),
            button: self.button.unwrap_or_default(),
            modifiers: self.modifiers.unwrap_or_default(),
            keeps_download: self.download.is_some(),
        };
        let Performed { changes, file, typed_on, .. } =
            gesture(call, self.tab.as_ref(), &self.r#ref, Gesture::Click(clicking))?;
        let Some(file) = file else { return Ok(changes) };
        let capture = browse::of_file(call, None, file).map_err(|refusal| Refusal {
            message: format!("it was clicked, but its file was not kept: {}", refusal.message),
            ..refusal
        })?;
        let warnings = [changes.warnings.clone(), capture.provenance.warnings.clone()].concat();
        let taken = Taken { typed_on, ..capture.into() };
        let stored =
            intake::store(call, taken, |tx| scope::extend(tx, &call.session, None), |_, _| Ok(()))?;
        Ok(Changes { capture: Some(stored.id), run: Some(stored.run), warnings, ..changes })
    }
}

impl Work for Hover {
    fn run(self, call: &Call) -> Result<Changes, Refusal> {
        Ok(gesture(call, self.tab.as_ref(), &self.r#ref, Gesture::Hover)?.changes)
    }
}

impl Work for Drag {
    fn run(self, call: &Call) -> Result<Changes, Refusal> {
        let resolve = |reference| call.engine.memories.resolve(&call.session, reference);
        let ((own_tab, own), (tab, to)) = (resolve(&self.r#ref)?, resolve(&self.to)?);
        if tab != own_tab || own == to {
            let message = "`to` must be another element of the same tab";
            return Err(Refusal::new(
                Code::InvalidInput,
                message,
                "Take both refs from one snapshot.",
            ));
        }
        Ok(gesture(call, self.tab.as_ref(), &self.r#ref, Gesture::Drag { to, at: self.at })?
            .changes)
    }
}

impl Work for Upload {
    fn run(self, call: &Call) -> Result<Changes, Refusal> {
        let file = call.read(|tx| attachments::get(tx, &call.session.id, &self.attachment))?;
        Ok(gesture(call, self.tab.as_ref(), &self.r#ref, Gesture::Upload(file))?.changes)
    }
}

impl Work for Dialog {
    fn run(self, call: &Call) -> Result<Changes, Refusal> {
        let deed = Deed::Answer { accept: self.accept, text: self.text.clone() };
        let tab = hold(call, self.tab.as_ref(), false)?;
        Ok(perform(call, tab, &deed, self.text.as_deref().as_slice())?.changes)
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

fn gesture(
    call: &Call,
    tab: Option<&TabId>,
    reference: &str,
    gesture: Gesture,
) -> Result<Performed, Refusal> {
    let (tab, handle) = referent(call, tab, Some(reference))?;
    perform(call, tab, &Deed::Gesture(handle, gesture), &[])
}

/// The tab that a reference is in, or else the one named or last used.
pub(super) fn referent<'a>(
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
