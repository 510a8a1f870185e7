//! Clicking, pressing and uploading.

use waybill_shared::act::{Acted, Attachment, Gesture, Key, Target};
use waybill_shared::digest::Sha256;
use waybill_shared::element::{Entry, Handle};
use waybill_shared::wire::Failure;

use super::aim::{Scene, gone, unfocused};
use super::attempt::Attempt;
use super::{fill, input, not_actionable};
use crate::worker::lease::Lease;
use crate::worker::probe::{self, messages};

messages! {
    /// Says whether it has the focus.
    Focus { node: u32 } -> bool;
    /// Says whether the field took the file.
    Attach { node: u32, name: String, media_type: String, base64: String } -> bool;
}

pub async fn perform(
    lease: &Lease,
    handle: Option<&Handle>,
    gesture: &Gesture,
    approved: Option<Sha256>,
) -> Result<Acted, Failure> {
    let attempt = Attempt { scene: Scene::of(lease).await?, gesture, approved };
    let target = match handle {
        Some(handle) => lease.attend(attempt.scene.find(handle)).await?,
        None => lease.attend(attempt.scene.focused()).await?,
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
    async fn focus(&self, handle: &Handle) -> Result<(), Failure> {
        let message = Focus { node: handle.node };
        let asked = probe::ask_once(self.scene.lease.tab.id, &handle.route.document, &message);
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
            target = lease.attend(focused).await?;
        }
        Ok(self.with_input(&target, None, input::press(lease, key)).await?.0)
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
            let Attachment { name, media_type, base64 } = file.clone();
            let message = Attach { node, name, media_type, base64 };
            let taken = probe::ask_once(self.scene.lease.tab.id, &handle.route.document, &message);
            if taken.await.unwrap_or(false) { Ok(()) } else { Err(gone()) }
        };
        Ok(self.carry_out(target, None, attach).await?.0)
    }
}
