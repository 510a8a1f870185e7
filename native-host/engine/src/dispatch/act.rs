//! The tools that act on a page, and the approval that a submission waits for.

use serde_json::{Value, json};
use waybill_shared::act::{Acted, Deed, Direction, Gesture, Submission};
use waybill_shared::catalogue::acting::{Click, Dialog, Fill, Press, Scroll, Upload};
use waybill_shared::element::Handle;
use waybill_shared::id::TabId;
use waybill_shared::record::Warning;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::request::Ask;
use waybill_shared::text::printable;
use waybill_shared::wire::{Command, Failure, Outcome};

use super::paging::{self, abridge};
use super::tabs::{Held, MAX_TABS, unexpected};
use super::{Dispatcher, Finish, Session};
use crate::consent::{attachments, requests};

// In bytes.
pub(super) const MAX_VALUE: usize = 100_000;
const VALUE_SHOWN: usize = 4000;

/// A deed that was done, and is noted in the ledger.
pub(super) struct Done {
    pub tab: TabId,
    /// The tab that the page opened, which is now the last one used.
    pub new_tab: Option<TabId>,
    pub acted: Acted,
}

impl Dispatcher {
    pub(super) fn click(&self, session: &Session, input: &Click) -> Result<Finish<'_>, Refusal> {
        Ok(self.gesture(session, input.tab.as_ref(), Some(&input.r#ref), Gesture::Click)?.finish())
    }

    pub(super) fn fill(&self, session: &Session, input: Fill) -> Result<Finish<'_>, Refusal> {
        let gesture = Gesture::Fill(input.value);
        Ok(self.gesture(session, input.tab.as_ref(), Some(&input.r#ref), gesture)?.finish())
    }

    pub(super) fn press(&self, session: &Session, input: &Press) -> Result<Finish<'_>, Refusal> {
        let gesture = Gesture::Press(input.key);
        Ok(self.gesture(session, input.tab.as_ref(), input.r#ref.as_deref(), gesture)?.finish())
    }

    pub(super) fn upload(&self, session: &Session, input: &Upload) -> Result<Finish<'_>, Refusal> {
        let file = self.ledger.read(|tx| attachments::get(tx, &session.id, &input.attachment))?;
        Ok(self
            .gesture(session, input.tab.as_ref(), Some(&input.r#ref), Gesture::Upload(file))?
            .finish())
    }

    pub(super) fn dialog(&self, session: &Session, input: Dialog) -> Result<Finish<'_>, Refusal> {
        let tab = self.hold(session, input.tab.as_ref(), false)?;
        Ok(self
            .perform(session, &tab, &Deed::Answer { accept: input.accept, text: input.text })?
            .finish())
    }

    pub(super) fn scroll(&self, session: &Session, input: &Scroll) -> Result<Finish<'_>, Refusal> {
        let (tab, handle) = self.referent(session, input.tab.as_ref(), input.r#ref.as_deref())?;
        let direction = input.direction.or(handle.is_none().then_some(Direction::Down));
        let command = Command::Scroll { reach: tab.reach.clone(), handle, direction };
        let (Outcome::Scrolled(page, position), Some(id)) =
            (self.ask(session, &tab, command)?, tab.id)
        else {
            return Err(unexpected());
        };
        Ok(Box::new(move |tx, _| {
            tx.used_tab(&id, &page)?;
            Ok(json!({ "tab": id, "position": position }))
        }))
    }

    /// One gesture through every check. Without a reference, it is for the element with the focus.
    pub(super) fn gesture(
        &self,
        session: &Session,
        tab: Option<&TabId>,
        reference: Option<&str>,
        gesture: Gesture,
    ) -> Result<Done, Refusal> {
        if let Gesture::Fill(value) = &gesture {
            check_value(value)?;
        }
        let (tab, handle) = self.referent(session, tab, reference)?;
        self.perform(session, &tab, &Deed::Gesture(handle, gesture))
    }

    /// The extension says whether it is a submission. If so, its grant is spent before it is done.
    pub(super) fn perform(
        &self,
        session: &Session,
        tab: &Held,
        deed: &Deed,
    ) -> Result<Done, Refusal> {
        let id = tab.id.clone().ok_or_else(unexpected)?;
        let mut approved = None;
        let outcome = loop {
            match tab.link.ask(Command::Act {
                reach: tab.reach.clone(),
                deed: deed.clone(),
                approved,
            }) {
                Err(Failure::Submission(submission)) => {
                    let seal = submission.seal;
                    self.spend_or_ask(session, submission)?;
                    approved = Some(seal);
                }
                outcome => {
                    break outcome.map_err(|failure| self.explain(session, tab, failure, None));
                }
            }
        };
        if let Deed::Gesture(_, Gesture::Fill(text)) | Deed::Answer { text: Some(text), .. } = deed
            && outcome.as_ref().err().is_none_or(|refusal| refusal.code == Code::ValueRejected)
        {
            self.memories.note_typed(session, &id, text.clone());
        }
        let Outcome::Acted(acted) = outcome? else { return Err(unexpected()) };
        if approved.is_some() {
            session.remark("submitted, as the person approved".to_owned());
        }
        let new_tab = self.note(session, tab, &id, &acted)?;
        match &acted.turned_away {
            Some(origin) => {
                let refusal = self.not_allowed(session, origin, None);
                let message = format!(
                    "it was done, but the tab that it opened was closed: {}",
                    refusal.message
                );
                Err(Refusal { message, ..refusal })
            }
            None => Ok(Done { tab: id, new_tab, acted: *acted }),
        }
    }

    fn spend_or_ask(&self, session: &Session, submission: Box<Submission>) -> Result<(), Refusal> {
        session.touch(&submission.url);
        let (origin, control) = (submission.origin.clone(), submission.control.clone());
        let ask = Ask::Submission(submission);
        let request = self.ledger.write(|tx| {
            session.ensure_not_stopped(tx)?;
            let is_granted = requests::spend(tx, session, &ask)?;
            (!is_granted).then(|| requests::ask(tx, &session.config, session, &ask)).transpose()
        })?;
        if request.is_none() {
            return Ok(());
        }
        let message =
            format!("this would submit something to {origin}, which needs the person's approval");
        let refusal = Refusal::new(Code::ApprovalRequired, message, self.how_to_wait());
        Err(Refusal { request, ..refusal.with_untrusted("control", &control) })
    }

    /// Writes down where the tab is now, and takes on those that it opened. Returns the last of them.
    fn note(
        &self,
        session: &Session,
        tab: &Held,
        id: &TabId,
        acted: &Acted,
    ) -> Result<Option<TabId>, Refusal> {
        acted.page.iter().for_each(|page| session.touch(&page.url));
        if !acted.navigated && acted.new_tabs.is_empty() {
            return Ok(None);
        }
        self.ledger.write(|tx| {
            tx.spend_navigation(&session.id)?;
            acted.page.iter().try_for_each(|page| tx.used_tab(id, page))?;
            let mut last = None;
            for new in &acted.new_tabs {
                if tx.tabs(&session.id)?.len() >= MAX_TABS {
                    tab.link.tell(Command::Close { tab: new.number });
                    continue;
                }
                let row = tx.add_tab(&session.id, &tab.link.hello.run, new.number, false)?;
                new.page.iter().try_for_each(|page| tx.used_tab(&row.id, page))?;
                last = Some(row.id);
            }
            Ok(last)
        })
    }

    /// The tab that a reference is in, or else the one named or last used.
    fn referent(
        &self,
        session: &Session,
        tab: Option<&TabId>,
        reference: Option<&str>,
    ) -> Result<(Held<'_>, Option<Handle>), Refusal> {
        let Some(reference) = reference else { return Ok((self.hold(session, tab, false)?, None)) };
        let (own, handle) = self.memories.resolve(session, reference)?;
        if tab.is_some_and(|tab| *tab != own) {
            let message = format!("{reference} is in the tab {own}");
            return Err(Refusal::new(Code::InvalidInput, message, "Leave `tab` out."));
        }
        let held = self.hold(session, Some(&own), false).map_err(|refusal| match refusal.code {
            Code::NotFound => {
                Refusal::new(Code::StaleRef, "the element's tab is closed", "Open the page again.")
            }
            _ => refusal,
        })?;
        Ok((held, Some(handle)))
    }
}

pub(super) fn check_value(value: &str) -> Result<(), Refusal> {
    if value.len() <= MAX_VALUE {
        return Ok(());
    }
    let message = format!("a value may have at most {MAX_VALUE} bytes");
    Err(Refusal::new(Code::TooLarge, message, "Send less."))
}

impl Done {
    /// What changed, as the agent is told.
    pub fn report(&self) -> Value {
        let Self { tab, new_tab, acted } = self;
        let changed = acted.changed || new_tab.is_some() || acted.dialog.is_some();
        let mut result = json!({ "tab": tab, "changed": changed, "navigated": acted.navigated });
        let opened = acted.new_tabs.last().and_then(|new| new.page.as_ref());
        if let Some(page) = opened.or(acted.page.as_ref()) {
            result["untrusted"] =
                json!({ "url": abridge(&page.url, 1000), "title": abridge(&page.title, 200) });
        }
        new_tab.iter().for_each(|tab| result["new_tab"] = json!(tab));
        if let Some(dialog) = &acted.dialog {
            result["dialog"] = json!(dialog.kind);
            result["untrusted"]["message"] = abridge(&printable(&dialog.message), 1000).into();
        }
        if acted.download_denied {
            result["download"] = "denied".into();
        }
        let warnings = [
            (
                acted.held_back,
                "submission_stopped",
                "The page tried to send a form, and was stopped. Use the control again, by its ref, to ask the person.",
            ),
            (
                acted.chooser_denied,
                "file_chooser",
                "The page asked for a file. Use waybill_upload on the same control.",
            ),
        ];
        let warnings = warnings.into_iter().filter(|(applies, ..)| *applies);
        let warnings: Vec<_> =
            warnings.map(|(_, code, message)| Warning::new(code, message)).collect();
        if !warnings.is_empty() {
            result["warnings"] = json!(warnings);
        }
        result
    }

    fn finish<'a>(self) -> Finish<'a> {
        let mut result = self.report();
        if let Some(value) = &self.acted.value {
            result["untrusted"]["value"] = abridge(&printable(value), VALUE_SHOWN).into();
        }
        self.acted.dialog.iter().for_each(|dialog| paging::flag(&mut result, &dialog.message));
        self.finish_with(result)
    }

    pub fn finish_with<'a>(self, result: Value) -> Finish<'a> {
        Box::new(move |tx, _| {
            if let Some(page) = self.acted.page.filter(|_| self.new_tab.is_none()) {
                tx.used_tab(&self.tab, &page)?;
            }
            Ok(result)
        })
    }
}
