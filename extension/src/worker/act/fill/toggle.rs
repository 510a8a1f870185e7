//! Checkboxes, radio buttons and switches.

use waybill_shared::act::{Acted, Clicking, Target};
use waybill_shared::element::{Handle, Role, State};
use waybill_shared::refusal::{Code, Refusal};

use super::{Filled, is_cut_short, rejected};
use crate::worker::act::attempt::Attempt;

pub async fn set(attempt: Attempt<'_>, handle: &Handle, mut target: Target, value: &str) -> Filled {
    if value.parse::<bool>().is_err() {
        let (message, hint) = ("this control is either on or off", r#"Give "true" or "false"."#);
        return Err(Refusal::new(Code::InvalidInput, message, hint).into());
    }
    let is_radio = matches!(target.control.role, Role::Radio | Role::MenuItemRadio);
    if is_radio && value == "false" && reading(&target.control.state) != value {
        return Err(rejected(
            "a radio button cannot be turned off",
            "Turn another of its group on.",
        )
        .into());
    }
    // From mixed it may have to go through the other state.
    let (mut acted, mut handle) = (Acted::default(), handle.clone());
    for _ in 0..1 + u8::from(target.control.state.mixed) {
        if reading(&target.control.state) == value {
            break;
        }
        acted = attempt.click(&handle, &target, &Clicking::default()).await?.0;
        if is_cut_short(&acted) {
            return Ok((acted, None));
        }
        let now = attempt.scene.lease.attend(attempt.scene.inspect(&handle)).await.ok();
        // A list that drops or moves what is ticked may have given the element to another row.
        let Some(now) = now.filter(|now| handle.item == 0 || now.facts.item == handle.item) else {
            return Ok((acted, None));
        };
        (handle.print, target) = (now.control.print, now);
    }
    let held = reading(&target.control.state);
    Ok((acted, Some((held.to_owned(), (held == value).into()))))
}

fn reading(state: &State) -> &'static str {
    match state.checked {
        _ if state.mixed => "mixed",
        Some(true) => "true",
        _ => "false",
    }
}
