//! Scrolls the page or a pane of it.

use waybill_shared::act::{Direction, Position};
use waybill_shared::element::Handle;
use waybill_shared::wire::{Failure, Outcome};

use super::aim::Scene;
use crate::worker::lease::Lease;
use crate::worker::load;
use crate::worker::probe::{self, messages};

messages! { Scroll { node: Option<u32>, direction: Option<Direction> } -> Position; }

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
    let message = Scroll { node: handle.map(|handle| handle.node), direction };
    let position = load::answered(probe::ask(lease.tab.id, &document, &message)).await?;
    Ok(Outcome::Scrolled(load::describe(&lease.tab, &lease.reach).await?.info, position))
}
