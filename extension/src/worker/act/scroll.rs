//! Scrolls the page or a pane of it.

use serde_json::json;
use waybill_shared::act::Direction;
use waybill_shared::element::Handle;
use waybill_shared::wire::{Failure, Outcome};

use super::aim::Scene;
use crate::worker::lease::Lease;
use crate::worker::{load, probe};

/// An element alone is brought into view. With a direction, the pane that holds it is scrolled.
pub async fn scroll(
    lease: &Lease,
    handle: Option<&Handle>,
    direction: Option<Direction>,
) -> Result<Outcome, Failure> {
    let scene = Scene::of(lease).await?;
    let document = match handle {
        Some(handle) => scene.find(handle).await?.document,
        None => scene.top.document_id,
    };
    let question =
        json!({ "op": "scroll", "node": handle.map(|handle| handle.node), "direction": direction });
    let position = load::answered(probe::ask(lease.tab.id, &document, &question)).await?;
    Ok(Outcome::Scrolled(load::describe(&lease.tab, &lease.reach).await?.info, position))
}
