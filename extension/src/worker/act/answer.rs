//! Answers a dialog for the agent.

use waybill_shared::act::{Acted, Dialog, of_dialog};
use waybill_shared::digest::Sha256;
use waybill_shared::net::Origin;
use waybill_shared::wire::Failure;

use super::aftermath::witness;
use super::aim::{Scene, gone};
use super::{Leave, no_input};
use crate::worker::dialog;
use crate::worker::lease::Lease;

pub async fn answer(
    lease: &Lease,
    open: &Dialog,
    accept: bool,
    text: Option<&str>,
    approved: Option<Sha256>,
) -> Result<Acted, Failure> {
    let scene = Scene::of(lease).await?;
    let (deed, count) = {
        let state = lease.tab.state.borrow();
        (state.deed.clone(), state.dialogs)
    };
    let origin: Origin = open.url.parse().or_else(|_| scene.top.url.parse()).map_err(|_| gone())?;
    let leave = if accept && open.kind != "alert" {
        let identity = format!("{} {count}", scene.top.document_id);
        let mut risk = of_dialog(open, text, &origin, &identity)?;
        // "Are you sure?" is part of what the person has just approved.
        let is_covered = deed.as_ref().is_some_and(|deed| deed.is_approved);
        risk.submission.take_if(|_| is_covered);
        Leave::take(&lease.reach, &origin, risk, approved)?
    } else {
        Leave::ToAct
    };
    // A page cannot be armed while its dialog is open. One that a deed opened is armed still.
    let is_here =
        |document: &String| scene.frames.iter().any(|frame| frame.document_id == *document);
    let document = deed
        .map(|deed| deed.document)
        .filter(is_here)
        .unwrap_or_else(|| scene.top.document_id.clone());
    // Until it is answered, the dialog would count as one that the answer had opened.
    lease.tab.state.borrow_mut().dialog = None;
    let mut unanswered = Some(open.clone());
    let answered = async {
        unanswered = None;
        dialog::answer(&lease.tab, accept, text.or(Some(&open.default_text)))
            .await
            .map_err(|error| no_input(&error))
    };
    let witnessed = witness(&scene, &document, leave, answered).await;
    if unanswered.is_some() {
        lease.tab.state.borrow_mut().dialog = unanswered;
    }
    Ok(witnessed?.0)
}
