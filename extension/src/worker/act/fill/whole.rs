//! The browser's own lists and pickers, which take no typing and are set by the probe.

use schemars::JsonSchema;
use serde::Serialize;
use waybill_shared::act::{Target, choose};
use waybill_shared::element::{Entry, Handle, Role};
use waybill_shared::refusal::Refusal;

use super::text::{focus, read_back};
use super::{Filled, Reading};
use crate::worker::act::aim::gone;
use crate::worker::act::attempt::Attempt;
use crate::worker::probe::{self, messages};
use crate::worker::watch::Entering;

messages! { Enter { node: u32, value: Whole } -> (); }

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum Whole {
    Text(String),
    Options(Vec<usize>),
}

pub async fn set(attempt: Attempt<'_>, handle: &Handle, target: &Target, value: &str) -> Filled {
    let (lease, is_list) = (attempt.scene.lease, target.control.entry == Some(Entry::Choice));
    let whole = if is_list {
        Whole::Options(choices(target, value)?)
    } else {
        Whole::Text(value.to_owned())
    };
    let read = || async {
        match is_list {
            true => Some(chosen(&attempt.scene.inspect(handle).await.ok()?, value)),
            false => Some(read_back(attempt, handle, value).await.ok()?.reading(value, value)),
        }
    };
    let mut at_once = None;
    let deed = async {
        focus(attempt, handle).await?;
        let message = Enter { node: handle.node, value: whole };
        probe::ask_once(lease.tab.id, &target.document, &message).await.map_err(|_| gone())?;
        // A choice often takes the tab to another page.
        at_once = read().await;
        Ok(())
    };
    let (acted, report) = attempt.carry_out(target, Some(Entering::of(value)), deed).await?;
    let at_last = match report.and_then(|report| report.holds).filter(|_| !is_list) {
        Some(holds) => Some(holds.reading(value, value)),
        None => lease.attend(async { Ok(read().await) }).await.ok().flatten(),
    };
    Ok((acted, at_last.or(at_once)))
}

/// A list box takes one label a line.
fn choices(target: &Target, value: &str) -> Result<Vec<usize>, Refusal> {
    let labels =
        if target.control.role == Role::Listbox { value.lines().collect() } else { vec![value] };
    labels.into_iter().map(|label| choose(&target.control.options, label)).collect()
}

fn chosen(target: &Target, wanted: &str) -> Reading {
    let options =
        || target.control.options.iter().enumerate().filter(|(_, option)| option.selected);
    let mut wanted = choices(target, wanted).unwrap_or_default();
    wanted.sort_unstable();
    let labels: Vec<_> = options().map(|(_, option)| option.label.as_str()).collect();
    (labels.join("\n"), options().map(|(index, _)| index).eq(wanted).into())
}
