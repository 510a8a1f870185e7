//! Answers a dialog for the agent.

use waybill_shared::act::{Acted, Dialog, Weight, of_closing, of_dialog};
use waybill_shared::digest::Sha256;
use waybill_shared::net::Origin;
use waybill_shared::wire::Failure;
use waybill_shared::write::Entered;

use super::aftermath::witness;
use super::aim::{Scene, gone};
use super::{Leave, no_input};
use crate::worker::lease::Lease;
use crate::worker::{dialog, writes};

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
    let is_accepted = accept && open.kind != "alert";
    let identity = format!("{} {count}", scene.top.document_id);
    let risk = if is_accepted {
        of_dialog(open, text, &origin, &identity)?
    } else {
        of_closing(open, &origin)
    };
    if is_accepted {
        Leave::ensure_acts(&lease.reach, &origin)?;
    }
    if lease.reach.powers.levels.acts(&origin) {
        let enter = |entered: &mut Entered| text.iter().for_each(|text| entered.note(text));
        writes::begin(lease, (&scene.top, &scene.frames), risk.deed.clone(), enter).await?;
    }
    // "Are you sure?" is part of what the person has just approved, and of what was suspected.
    let leave = match deed.as_ref().map(|deed| (deed.is_approved, deed.is_suspect)) {
        _ if !is_accepted && open.kind != "alert" => Leave::ToAct,
        Some((true, _)) => Leave::Approved,
        Some((_, true)) if risk.weight == Weight::None => Leave::OnSuspicion,
        _ if is_accepted => Leave::take(&lease.reach, risk, approved)?,
        _ => Leave::ToAct,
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
