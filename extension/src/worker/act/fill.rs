//! Replaces what a field holds, and reads it back.

use schemars::JsonSchema;
use serde::Serialize;
use waybill_shared::act::{Acted, Target, choose, is_kept};
use waybill_shared::element::{Entry, Handle, Role};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::wire::Failure;

use super::aim::{fresh, gone, in_reach};
use super::attempt::Attempt;
use super::{input, not_actionable};
use crate::worker::probe::{self, messages};
use crate::worker::watch::{Entering, Holding};

/// What stands for the value of a password field.
const SECRET: &str = "(hidden)";

messages! {
    Enter { node: u32, value: Whole } -> ();
    ReadBack { node: u32, wanted: String } -> Holding;
}

/// The value of a field that takes no typing.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum Whole {
    Text(String),
    Options(Vec<usize>),
}

/// What a field holds, and whether that is what it was given.
type Reading = (String, bool);

pub async fn fill(
    attempt: &Attempt<'_>,
    handle: &Handle,
    target: &Target,
    value: &str,
) -> Result<Acted, Failure> {
    let Some(entry) = target.control.entry else {
        let hint = "Click it. If it opens a list, take a snapshot and click the option.";
        return Err(not_actionable("it is not a field", hint).into());
    };
    if target.control.state.read_only {
        return Err(not_actionable("it is read-only", "If it opens a picker, click it.").into());
    }
    let lease = attempt.scene.lease;
    let read = || read(attempt, handle, entry, value);
    let (mut at_once, mut at_last) = (None, None);
    let mut acted = if entry == Entry::Toggle {
        toggle(attempt, handle, target, value).await?
    } else {
        let whole = whole_value(target, entry, value)?;
        let scrolled_to;
        let target = if in_reach(handle, target).is_some() {
            target
        } else {
            scrolled_to = lease.attend(attempt.scene.uncover(handle)).await?.0;
            &fresh(handle, scrolled_to)?
        };
        let entering = Some(Entering { value: value.to_owned(), select: whole.is_none() });
        let (acted, report) = if let Some(whole) = whole {
            let deed = async {
                let message = Enter { node: handle.node, value: whole };
                probe::ask_once(lease.tab.id, &target.document, &message)
                    .await
                    .map_err(|_| gone())?;
                // A choice often takes the tab to another page.
                at_once = read().await;
                Ok(())
            };
            attempt.carry_out(target, entering, deed).await?
        } else {
            attempt.with_input(target, entering, input::write(lease, value)).await?
        };
        let holds = report.and_then(|report| report.holds).filter(|_| entry != Entry::Choice);
        at_last = holds.map(|holds| reading(holds, value));
        acted
    };
    if acted.dialog.is_some() || acted.held_back {
        return Ok(acted);
    }
    if at_last.is_none() {
        at_last = lease.attend(async { Ok(read().await) }).await.ok().flatten();
    }
    match at_last.or(at_once) {
        Some((held, true)) => acted.value = Some(held),
        Some((held, false)) => {
            let hint = "`value` is what it holds now. The page limits or changes what is entered.";
            return Err(rejected("the field did not keep the value", hint)
                .with_untrusted("value", &held)
                .into());
        }
        None => {}
    }
    Ok(acted)
}

/// None for a field that is typed into.
fn whole_value(target: &Target, entry: Entry, value: &str) -> Result<Option<Whole>, Refusal> {
    match entry {
        Entry::Picker => Ok(Some(Whole::Text(value.to_owned()))),
        Entry::Choice => Ok(Some(Whole::Options(choices(target, value)?))),
        Entry::Line if value.contains(['\n', '\r']) => Err(rejected(
            "the field takes a single line",
            "Leave the line break out; waybill_press has Enter.",
        )),
        _ => Ok(None),
    }
}

/// A list box takes one label a line.
fn choices(target: &Target, value: &str) -> Result<Vec<usize>, Refusal> {
    let labels =
        if target.control.role == Role::Listbox { value.lines().collect() } else { vec![value] };
    labels.into_iter().map(|label| choose(&target.control.options, label)).collect()
}

async fn toggle(
    attempt: &Attempt<'_>,
    handle: &Handle,
    target: &Target,
    value: &str,
) -> Result<Acted, Failure> {
    let wanted: bool = value.parse().map_err(|_| {
        Refusal::new(
            Code::InvalidInput,
            "this control is either on or off",
            r#"Give "true" or "false"."#,
        )
    })?;
    let state = &target.control.state;
    if state.checked.unwrap_or(false) == wanted && !state.mixed {
        Ok(Acted::default())
    } else if !wanted && matches!(target.control.role, Role::Radio | Role::MenuItemRadio) {
        Err(rejected("a radio button cannot be turned off", "Turn another of its group on.").into())
    } else {
        Ok(attempt.click(handle, target).await?.0)
    }
}

/// None if the field is gone.
async fn read(
    attempt: &Attempt<'_>,
    handle: &Handle,
    entry: Entry,
    wanted: &str,
) -> Option<Reading> {
    if entry == Entry::Toggle {
        let checked = attempt.scene.inspect(handle).await.ok()?.control.state.checked;
        let held = checked.unwrap_or(false).to_string();
        return Some((held.clone(), held == wanted));
    }
    if entry == Entry::Choice {
        let target = attempt.scene.inspect(handle).await.ok()?;
        let options =
            || target.control.options.iter().enumerate().filter(|(_, option)| option.selected);
        let mut chosen = choices(&target, wanted).unwrap_or_default();
        chosen.sort_unstable();
        let labels: Vec<_> = options().map(|(_, option)| option.label.as_str()).collect();
        return Some((labels.join("\n"), options().map(|(index, _)| index).eq(chosen)));
    }
    let message = ReadBack { node: handle.node, wanted: wanted.to_owned() };
    let holds = probe::ask_once(attempt.scene.lease.tab.id, &handle.route.document, &message);
    holds.await.ok().map(|holds| reading(holds, wanted))
}

fn reading(Holding { text, same }: Holding, wanted: &str) -> Reading {
    let is_kept = same || text.as_ref().is_some_and(|text| is_kept(wanted, text));
    (text.unwrap_or_else(|| SECRET.to_owned()), is_kept)
}

fn rejected(why: &str, hint: &str) -> Refusal {
    Refusal::new(Code::ValueRejected, why, hint)
}
