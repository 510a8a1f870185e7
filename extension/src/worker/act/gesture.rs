//! Clicking, pressing and uploading, and the checks that every gesture passes.

use serde_json::json;
use waybill_shared::act::{Acted, Attachment, Gesture, Key, Target, of_gesture};
use waybill_shared::digest::Sha256;
use waybill_shared::element::{Entry, Handle};
use waybill_shared::net::Origin;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::wire::Failure;

use super::aftermath::{Entering, Report, arm, witness};
use super::aim::{Scene, gone, unfocused};
use super::{Leave, fill, input, not_actionable};
use crate::worker::lease::Lease;
use crate::worker::probe;

/// One gesture on its way.
pub struct Attempt<'a> {
    pub scene: Scene<'a>,
    gesture: &'a Gesture,
    approved: Option<Sha256>,
}

pub async fn perform(
    lease: &Lease,
    handle: Option<&Handle>,
    gesture: &Gesture,
    approved: Option<Sha256>,
) -> Result<Acted, Failure> {
    let attempt = Attempt { scene: Scene::of(lease).await?, gesture, approved };
    let target = match handle {
        Some(handle) => lease.unless_dialog(attempt.scene.find(handle)).await?,
        None => lease.unless_dialog(attempt.scene.focused()).await?,
    };
    attempt.screen(&target)?;
    let acted = match (gesture, handle) {
        (Gesture::Press(key), _) => attempt.press(handle, target, *key).await?,
        (Gesture::Click, Some(handle)) => attempt.click(handle, &target).await?.0,
        (Gesture::Fill(value), Some(handle)) => {
            fill::fill(&attempt, handle, &target, value).await?
        }
        (Gesture::Upload(file), Some(handle)) => attempt.upload(handle, &target, file).await?,
        (_, None) => return Err(gone()),
    };
    // The element is now known to submit, so this asks the person.
    if acted.held_back
        && let Some(handle) = handle
        && let Ok(target) = attempt.scene.inspect(handle).await
    {
        attempt.leave(&target)?;
    }
    Ok(acted)
}

impl Attempt<'_> {
    /// Refuses what no approval would make possible.
    fn screen(&self, target: &Target) -> Result<(), Failure> {
        let (reach, origin) = (&self.scene.lease.reach, self.scene.origin_of(target)?);
        of_gesture(target, self.gesture, &origin)?;
        Leave::ensure_acts(reach, &origin)?;
        let refused = match (self.gesture, target.control.entry) {
            _ if target.control.state.disabled => {
                Some(("it is disabled", "The page may want something else done first."))
            }
            (Gesture::Click, Some(Entry::Choice)) => {
                Some(("it is a list of options", "Use waybill_fill with an option's label."))
            }
            (Gesture::Click | Gesture::Fill(_), Some(Entry::File)) => {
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
        match url.parse::<Origin>() {
            Ok(to) if !reach.allow.admits(&to) => Err(Failure::LeadsOut(to)),
            Ok(_) if !reach.powers.has_navigations && !url.contains('#') => {
                let message = "this session has used all its navigations";
                Err(Refusal::new(Code::BudgetExhausted, message, "Only the person can renew it.")
                    .into())
            }
            Err(_)
                if !["javascript:", "blob:", "data:", "about:"]
                    .iter()
                    .any(|own| url.starts_with(own)) =>
            {
                let refusal = not_actionable(
                    "it leads out of the browser",
                    "Only http and https are opened.",
                );
                Err(refusal
                    .with_untrusted("scheme", url.split(':').next().unwrap_or_default())
                    .into())
            }
            _ => Ok(()),
        }
    }

    /// The last check, on the element as it is just before it is touched.
    pub fn leave(&self, target: &Target) -> Result<Leave, Failure> {
        self.screen(target)?;
        let origin = self.scene.origin_of(target)?;
        let submission = of_gesture(target, self.gesture, &origin)?;
        Leave::take(&self.scene.lease.reach, &origin, submission, self.approved)
    }

    pub async fn click(
        &self,
        handle: &Handle,
        before: &Target,
    ) -> Result<(Acted, Option<Report>), Failure> {
        let lease = self.scene.lease;
        let (target, point) = lease.unless_dialog(self.scene.point_at(handle, before)).await?;
        self.with_input(&target, None, input::click(&lease.tab, point)).await
    }

    /// Does `deed`, which is input that must reach `target`.
    pub async fn with_input(
        &self,
        target: &Target,
        entering: Option<Entering<'_>>,
        deed: impl Future<Output = Result<(), Failure>>,
    ) -> Result<(Acted, Option<Report>), Failure> {
        let (acted, report) = self.carry_out(target, entering, deed).await?;
        if report.as_ref().is_some_and(|report| !report.landed) && !acted.navigated {
            let why = "the input did not reach it; something moved into the way, or took the focus";
            return Err(not_actionable(why, "Take a new snapshot, and try again.").into());
        }
        Ok((acted, report))
    }

    pub async fn carry_out(
        &self,
        target: &Target,
        entering: Option<Entering<'_>>,
        deed: impl Future<Output = Result<(), Failure>>,
    ) -> Result<(Acted, Option<Report>), Failure> {
        let leave = self.leave(target)?;
        let armed = async {
            arm(&self.scene.lease.tab, &target.document, target.facts.node, leave, entering)
                .await?;
            deed.await
        };
        witness(&self.scene, &target.document, leave, armed).await
    }

    async fn focus(&self, handle: &Handle) -> Result<(), Failure> {
        let question = json!({ "op": "focus", "node": handle.node, "select": false });
        let asked = probe::ask_once(self.scene.lease.tab.id, &handle.route.document, &question);
        if asked.await.map_err(|_| gone())? { Ok(()) } else { Err(unfocused()) }
    }

    async fn press(
        &self,
        handle: Option<&Handle>,
        mut target: Target,
        key: Key,
    ) -> Result<Acted, Failure> {
        let lease = self.scene.lease;
        if let Some(handle) = handle {
            let focused = async {
                // A field may lie under its own suggestions.
                if !target.control.state.focused {
                    self.scene.uncover(handle).await?;
                }
                self.focus(handle).await?;
                self.scene.find(handle).await
            };
            target = lease.unless_dialog(focused).await?;
        }
        Ok(self.with_input(&target, None, input::press(&lease.tab, key)).await?.0)
    }

    async fn upload(
        &self,
        handle: &Handle,
        target: &Target,
        file: &Attachment,
    ) -> Result<Acted, Failure> {
        let node = if target.control.entry == Some(Entry::File) {
            handle.node
        } else {
            let (acted, report) = self.click(handle, target).await?;
            match report.and_then(|report| report.chooser) {
                Some(field) => field,
                None if acted.held_back => return Ok(acted),
                None => {
                    let why = "it was clicked, but opened no file field of the page";
                    return Err(not_actionable(why, "Look for the file field itself.").into());
                }
            }
        };
        let attach = async {
            let question = json!({ "op": "attach", "node": node, "name": file.name, "mediaType": file.media_type, "base64": file.base64 });
            match probe::ask_once(self.scene.lease.tab.id, &handle.route.document, &question).await
            {
                Ok(true) => Ok(()),
                _ => Err(gone()),
            }
        };
        Ok(self.carry_out(target, None, attach).await?.0)
    }
}
