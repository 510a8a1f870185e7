//! The one way in for a capture, from any source.

use waybill_capture::echo;
use waybill_capture::parts::Offshoot;
use waybill_ledger::{Run, Tx};
use waybill_shared::capture::NewCapture;
use waybill_shared::catalogue::capture::DerivedCapture;
use waybill_shared::id::{CaptureId, RunId};
use waybill_shared::record::{Derived, Provenance};
use waybill_shared::refusal::Refusal;

use super::{Call, own_words};
use crate::evidence;
use crate::session::flood;

/// A capture on its way in.
pub struct Taken {
    pub capture: NewCapture,
    pub offshoots: Vec<Offshoot>,
    /// The sites that were typed into on the way to its page.
    pub typed_on: Vec<String>,
}

pub struct Stored {
    pub run: RunId,
    pub id: CaptureId,
    pub capture: NewCapture,
    pub derived: Vec<DerivedCapture>,
}

impl From<NewCapture> for Taken {
    fn from(capture: NewCapture) -> Self {
        Self { capture, offshoots: Vec::new(), typed_on: Vec::new() }
    }
}

/// Marks the agent's own words and whether the capture is private, and ends the call by adding it
/// to the run that `choose` gives. `then` is part of the same commit.
pub fn store(
    call: &Call,
    Taken { mut capture, mut offshoots, typed_on }: Taken,
    choose: impl FnOnce(&Tx) -> Result<Run, Refusal>,
    then: impl FnOnce(&Tx, &Stored) -> Result<(), Refusal>,
) -> Result<Stored, Refusal> {
    let (session, source) = (&call.session, capture.provenance.source.clone());
    // What an agent supplies is marked from end to end already, and its address is only its word.
    if source != Provenance::AGENT {
        session.touch(capture.provenance.url.as_deref().unwrap_or_default());
        let prints = own_words::known(call, &capture.provenance, &typed_on)?;
        for page in
            offshoots.iter_mut().map(|offshoot| &mut offshoot.page).chain([&mut capture.page])
        {
            page.mark_editable(echo::find(&page.text, &prints));
        }
    }
    // The person's key shows their account, as their login does.
    let is_private =
        source == Provenance::PERSONAL || (source == Provenance::API && session.profile.is_some());
    call.proceed()?;
    call.commit(|tx| {
        let run = choose(tx)?;
        let id = evidence::add_capture(tx, &run, &capture, is_private)?;
        let add = |offshoot: Offshoot| {
            let derived = offshoot.into_capture(id.clone(), &capture.provenance);
            let capture =
                evidence::add_capture(tx, &evidence::find_run(tx, &run.id)?, &derived, is_private)?;
            let Derived { kind, artifact: from, .. } =
                derived.provenance.derived.ok_or_else(|| evidence::damaged(&id))?;
            Ok(DerivedCapture { capture, kind, from })
        };
        let derived = offshoots.into_iter().map(add).collect::<Result<_, Refusal>>()?;
        flood::check_room(tx, session)?;
        let stored = Stored { run: run.id, id, capture, derived };
        then(tx, &stored).map(|()| stored)
    })
}
