//! The checks that every gesture passes, and its way to the page.

use waybill_shared::act::{Acted, Clicking, Gesture, Modifier, Target, of_gesture};
use waybill_shared::digest::Sha256;
use waybill_shared::element::{Entry, Handle};
use waybill_shared::net::Origin;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::wire::Failure;

use super::aftermath::{arm, witness};
use super::aim::Scene;
use super::{Leave, input, not_actionable};
use crate::worker::watch::{Entering, Report};

/// One gesture on its way.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub scene: &'a Scene<'a>,
    pub gesture: &'a Gesture,
    pub approved: Option<Sha256>,
}

impl Attempt<'_> {
    /// Refuses what no approval would make possible.
    pub fn screen(&self, target: &Target) -> Result<(), Failure> {
        let (reach, origin) = (&self.scene.lease.reach, self.scene.origin_of(target)?);
        of_gesture(target, self.gesture, &origin)?;
        Leave::ensure_acts(reach, &origin)?;
        let refused = match (self.gesture, target.control.entry) {
            // A tooltip often says why it is disabled.
            (Gesture::Hover, _) => None,
            (Gesture::Click(how), _)
                if how.modifiers.contains(&Modifier::Alt)
                    && target.destination(self.gesture).is_some() =>
            {
                Some(("with Alt, the browser would save it", "Use `download` to keep a file."))
            }
            _ if target.control.state.disabled => {
                Some(("it is disabled", "The page may want something else done first."))
            }
            (Gesture::Click(_), Some(Entry::Choice)) => {
                Some(("it is a list of options", "Use waybill_fill with an option's label."))
            }
            (Gesture::Click(_) | Gesture::Fill(_), Some(Entry::File)) => {
                Some(("it is a file field", "Use waybill_upload."))
            }
            (Gesture::Upload(_), Some(entry)) if entry != Entry::File => Some((
                "it takes no file",
                "Give a file field, or the button that opens the chooser.",
            )),
            _ => None,
        };
        if let Some((why, hint)) = refused {
            return Err(not_actionable(why, hint).into());
        }
        let Some(url) = target.destination(self.gesture) else { return Ok(()) };
        let scheme = url.split(':').next().unwrap_or_default();
        match url.parse::<Origin>() {
            Ok(to) if !reach.allow.admits(&to) => Err(Failure::LeadsOut(to)),
            Ok(_) if !reach.powers.has_navigations && !url.contains('#') => {
                let message = "this session has used all its navigations";
                Err(Refusal::new(Code::BudgetExhausted, message, "Only the person can renew it.")
                    .into())
            }
            Err(_) if !["javascript", "blob", "data", "about"].contains(&scheme) => {
                let (why, hint) =
                    ("it leads out of the browser", "Only http and https are opened.");
                Err(not_actionable(why, hint).with_untrusted("scheme", scheme).into())
            }
            _ => Ok(()),
        }
    }

    /// The last check, on the element as it is just before it is touched.
    pub fn leave(&self, target: &Target) -> Result<Leave, Failure> {
        self.screen(target)?;
        let origin = self.scene.origin_of(target)?;
        let risk = of_gesture(target, self.gesture, &origin)?;
        Leave::take(&self.scene.lease.reach, risk, self.approved)
    }

    pub async fn click(
        &self,
        handle: &Handle,
        before: &Target,
        how: &Clicking,
    ) -> Result<(Acted, Option<Report>), Failure> {
        let lease = self.scene.lease;
        let (target, point) = lease.attend(self.scene.point_at(handle, before)).await?;
        self.with_input(&target, None, input::click(lease, point, how)).await
    }

    /// Does `deed`, which is input that must reach `target`.
    pub async fn with_input(
        &self,
        target: &Target,
        entering: Option<Entering>,
        deed: impl Future<Output = Result<(), Failure>>,
    ) -> Result<(Acted, Option<Report>), Failure> {
        landed(self.carry_out(target, entering, deed).await?)
    }

    pub async fn carry_out(
        &self,
        target: &Target,
        entering: Option<Entering>,
        deed: impl Future<Output = Result<(), Failure>>,
    ) -> Result<(Acted, Option<Report>), Failure> {
        self.under(self.leave(target)?, target, entering, deed).await
    }

    pub async fn under(
        &self,
        leave: Leave,
        target: &Target,
        entering: Option<Entering>,
        deed: impl Future<Output = Result<(), Failure>>,
    ) -> Result<(Acted, Option<Report>), Failure> {
        let armed = Box::pin(async {
            arm(self.scene, &target.document, target.facts.node, leave, entering).await?;
            deed.await
        });
        witness(self.scene, &target.document, leave, armed).await
    }
}

/// Refuses input that went astray.
pub fn landed(
    (acted, report): (Acted, Option<Report>),
) -> Result<(Acted, Option<Report>), Failure> {
    if report.as_ref().is_some_and(|report| !report.landed) && !acted.navigated && !acted.closed {
        let why = "the input did not reach it, or not all of it; something moved into the way, or took the focus";
        let hint = "Take a new snapshot, and try again. If it stays so, the browser may be asking for an HTTP password, which takes waybill_handover.";
        return Err(not_actionable(why, hint).into());
    }
    Ok((acted, report))
}
