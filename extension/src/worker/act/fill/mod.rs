//! Gives a field a value, and reads it back.

mod list;
mod listeners;
mod slider;
mod text;
mod toggle;
mod whole;

use waybill_shared::act::{Acted, Filling, Kept, Place, Target};
use waybill_shared::element::{Entry, Handle, Role};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::wire::Failure;

pub use self::text::focus;
use super::aim::{fresh, in_reach};
use super::attempt::Attempt;
use super::not_actionable;

/// What a field holds, and whether that is what it was given.
type Reading = (String, Kept);

/// What came of it, and how the field reads, unless it has gone.
type Filled = Result<(Acted, Option<Reading>), Failure>;

pub async fn fill(
    attempt: Attempt<'_>,
    handle: &Handle,
    target: Target,
    filling: &Filling,
) -> Result<Acted, Failure> {
    let (control, value) = (&target.control, filling.text.as_str());
    let is_typed = matches!(control.entry, Some(Entry::Line | Entry::Lines));
    if filling.place != Place::Whole && !is_typed {
        return Err(not_actionable("it holds no text to edit", "Give `value` alone.").into());
    }
    let is_list = control.opens_list
        && (control.entry.is_none() || (is_typed && (control.state.read_only || filling.chooses)));
    let (mut acted, reading) = match control.entry {
        _ if is_list && filling.secret_of.is_none() => {
            list::choose(attempt, handle, &target, value).await?
        }
        _ if control.state.read_only => {
            return Err(not_actionable("it is read-only", "If it opens a picker, click it.").into());
        }
        Some(Entry::Toggle) => toggle::set(attempt, handle, target, value).await?,
        Some(Entry::Picker | Entry::Choice) => {
            whole::set(attempt, handle, &brought_into_view(attempt, handle, target).await?, value)
                .await?
        }
        Some(_) => {
            text::enter(
                attempt,
                handle,
                &brought_into_view(attempt, handle, target).await?,
                filling,
            )
            .await?
        }
        None if matches!(control.role, Role::Slider | Role::Spinbutton) => {
            slider::set(attempt, handle, &brought_into_view(attempt, handle, target).await?, value)
                .await?
        }
        None => {
            let hint = "Click it. If that opens a field or a list, use those.";
            return Err(not_actionable("it is not a field", hint).into());
        }
    };
    match reading.filter(|_| !is_cut_short(&acted)) {
        Some((held, Kept::No)) => {
            let hint = "`value` is what it holds now. The page limits or changes what is entered.";
            return Err(rejected("the field did not keep the value", hint)
                .with_untrusted("value", &held)
                .into());
        }
        Some((held, kept)) => {
            (acted.value, acted.is_unverified) = (Some(held), kept == Kept::Unsure)
        }
        None => {}
    }
    Ok(acted)
}

async fn brought_into_view(
    attempt: Attempt<'_>,
    handle: &Handle,
    target: Target,
) -> Result<Target, Failure> {
    if in_reach(handle, &target).is_some() {
        return Ok(target);
    }
    fresh(handle, attempt.scene.lease.attend(attempt.scene.uncover(handle)).await?.0)
}

/// Whether the page is in no state to be given more, or to be read.
fn is_cut_short(acted: &Acted) -> bool {
    acted.dialog.is_some() || acted.held_back || acted.closed
}

fn rejected(why: &str, hint: &str) -> Refusal {
    Refusal::new(Code::ValueRejected, why, hint)
}
