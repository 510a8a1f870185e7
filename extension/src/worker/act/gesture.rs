//! Clicking, hovering, pressing and uploading.

use waybill_shared::act::{
    Acted, Attachment, Chord, Clicking, Gesture, Object, Target, of_gesture,
};
use waybill_shared::digest::Sha256;
use waybill_shared::element::{Entry, Handle};
use waybill_shared::wire::Failure;
use waybill_shared::write::Entered;

use super::aim::{Scene, gone};
use super::attempt::Attempt;
use super::{fill, input, not_actionable};
use crate::time::sleep;
use crate::worker::lease::Lease;
use crate::worker::probe::{self, messages};
use crate::worker::writes;

/// How long a page usually makes the mouse rest before it shows a menu or a tooltip, in milliseconds.
const INTENT: f64 = 400.0;

messages! {
    /// Says whether the field took the file.
    Attach { node: u32, name: String, media_type: String, base64: String } -> bool;
}

pub async fn perform(
    lease: &Lease,
    handle: Option<&Handle>,
    gesture: &Gesture,
    approved: Option<Sha256>,
) -> Result<Acted, Failure> {
    let catches_files = matches!(gesture, Gesture::Click(Clicking { keeps_download: true, .. }));
    let scene = &Scene { catches_files, ..Scene::of(lease).await? };
    let attempt = Attempt { scene, gesture, approved };
    let target = match handle {
        Some(handle) => lease.attend(scene.find(handle)).await?,
        None => lease.attend(scene.focused()).await?,
    };
    let (role, name) = (target.control.role, target.control.name.clone());
    writes::aim(lease, Object { role, name, page: scene.top.url.clone() });
    attempt.screen(&target)?;
    let deed = of_gesture(&target, gesture, &scene.origin_of(&target)?)?.deed;
    let enter = |entered: &mut Entered| entered.note_gesture(&target, gesture);
    lease
        .attend(async { Ok(writes::begin(lease, (&scene.top, &scene.frames), deed, enter).await?) })
        .await?;
    let mut acted = match (gesture, handle) {
        (Gesture::Press(chord), _) => attempt.press(handle, target, chord).await?,
        (Gesture::Click(how), Some(handle)) if catches_files => {
            attempt.click_for_file(handle, &target, how).await?
        }
        (Gesture::Click(how), Some(handle)) => attempt.click(handle, &target, how).await?.0,
        (Gesture::Hover, Some(handle)) => attempt.hover(handle, &target).await?,
        (Gesture::Drag { to, at }, Some(handle)) => attempt.drag(handle, &target, to, *at).await?,
        (Gesture::Fill(filling), Some(handle)) => {
            fill::fill(attempt, handle, target, filling).await?
        }
        (Gesture::Upload(file), Some(handle)) => attempt.upload(handle, &target, file).await?,
        (_, None) => return Err(gone()),
    };
    // A page may check its form at every key, with no thought of sending it.
    if !matches!(gesture, Gesture::Click(_))
        && !matches!(gesture, Gesture::Press(chord) if chord.may_send())
    {
        acted.invalid.clear();
    }
    // The element is now known to submit, so this asks the person.
    if acted.held_back
        && let Some(handle) = handle
        && let Ok(target) = scene.inspect(handle).await
    {
        match gesture {
            Gesture::Drag { to, .. } => {
                attempt.leave_to_drag(&target, &scene.inspect(to).await?)?
            }
            _ => attempt.leave(&target)?,
        };
    }
    Ok(acted)
}

impl Attempt<'_> {
    async fn hover(&self, handle: &Handle, target: &Target) -> Result<Acted, Failure> {
        let pointed = async {
            self.scene.point_at(handle, target).await?;
            sleep(INTENT).await;
            Ok(())
        };
        Ok(self.carry_out(target, None, pointed).await?.0)
    }

    async fn press(
        &self,
        handle: Option<&Handle>,
        mut target: Target,
        chord: &Chord,
    ) -> Result<Acted, Failure> {
        let lease = self.scene.lease;
        if let Some(handle) = handle {
            let focused = async {
                // A field may lie under its own suggestions.
                if !target.control.state.focused {
                    self.scene.uncover(handle).await?;
                }
                fill::focus(*self, handle).await?;
                self.scene.find(handle).await
            };
            target = lease.attend(focused).await?;
        }
        Ok(self.with_input(&target, None, input::press(lease, chord)).await?.0)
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
            let (acted, report) = self.click(handle, target, &Clicking::default()).await?;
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
            let Attachment { name, media_type, base64 } = file.clone();
            let message = Attach { node, name, media_type, base64 };
            let taken = probe::ask_once(self.scene.lease.tab.id, &handle.route.document, &message);
            if taken.await.unwrap_or(false) { Ok(()) } else { Err(gone()) }
        };
        Ok(self.carry_out(target, None, attach).await?.0)
    }
}
