//! Dismisses a consent overlay with its most private choice. It never accepts one.

use waybill_shared::act::{Clicking, Gesture, Weight, of_gesture};
use waybill_shared::element::{Element, Role};
use waybill_shared::label::privacy_of;
use waybill_shared::record::Warning;
use waybill_shared::wire::Failure;

use super::aftermath::{arm, witness};
use super::aim::Scene;
use super::{Leave, input};
use crate::worker::lease::Lease;
use crate::worker::load::Page;
use crate::worker::probe::Walk;
use crate::worker::snapshot;

/// Says whether the page may have changed.
pub async fn refuse(lease: &Lease, page: &Page) -> bool {
    attempt(lease, page).await.unwrap_or(true)
}

async fn attempt(lease: &Lease, page: &Page) -> Result<bool, Failure> {
    let listing = snapshot::read(&lease.reach, &page.top, &page.frames, Walk::Controls, "").await?;
    let is_choice = |element: &&Element| {
        matches!(element.role, Role::Button | Role::Link | Role::Clickable)
            && element.answers_consent
    };
    let choices = listing.elements.iter().rev().filter(is_choice);
    let best = choices
        .filter_map(|choice| Some((privacy_of(&choice.name)?, choice)))
        .max_by_key(|(rank, _)| *rank);
    let Some(handle) = best.and_then(|(_, choice)| listing.handle_of(choice)) else {
        return Ok(false);
    };

    let scene = Scene::of(lease).await?;
    let (target, point) = scene.point_at(&handle, &scene.find(&handle).await?).await?;
    // Some sites take the choice by a form. One that carries anything typed is about something else.
    let risk = of_gesture(&target, &Gesture::click(), &scene.origin_of(&target)?);
    let is_more = risk.map_or(true, |risk| {
        risk.is_checkout || (risk.weight != Weight::None && risk.deed.has_entries())
    });
    let to = target.destination(&Gesture::click()).and_then(|url| url.parse().ok());
    if is_more || to.is_some_and(|origin| !lease.reach.allow.admits(&origin)) {
        return Ok(false);
    }
    let leave = if target.is_submit_button() { Leave::ToSubmit } else { Leave::ToAct };
    let clicked = async {
        arm(&scene, &target.document, target.facts.node, leave, None).await?;
        input::click(lease, point, &Clicking::default()).await
    };
    if witness(&scene, &target.document, leave, clicked).await?.1.is_none_or(|report| report.landed)
    {
        // The name passed `privacy_of`, but is still the page's, and a warning is Waybill's own word.
        let choice = if privacy_of(&target.control.name) == Some(1) {
            "allow only what is necessary"
        } else {
            "refuse"
        };
        let message = format!("Waybill answered a consent overlay, and chose to {choice}.");
        lease.tab.state.borrow_mut().consent = Some(Warning::new("consent_dismissed", &message));
    }
    Ok(true)
}
