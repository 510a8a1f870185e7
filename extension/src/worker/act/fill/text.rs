//! Fields and editors that are typed into.

use waybill_shared::act::{Edit, Filling, Kept, Key, Place, Target, card_number};
use waybill_shared::card::has_card_number;
use waybill_shared::element::{Entry, Handle, Role};
use waybill_shared::refusal::Refusal;
use waybill_shared::wire::Failure;

use super::{Filled, Reading, is_cut_short, listeners, rejected};
use crate::time::sleep;
use crate::worker::act::aim::{gone, unfocused};
use crate::worker::act::attempt::Attempt;
use crate::worker::act::input::{self, Shortcut};
use crate::worker::act::not_actionable;
use crate::worker::probe::{self, Message, messages};
use crate::worker::watch::{Entering, Holding};
use crate::worker::{devtools, writes};

/// What stands for the value of a password field.
const HIDDEN: &str = "(hidden)";
/// A longer value goes in at one go, as if it were pasted.
const MAX_KEYS: usize = 200;
/// How long a field with suggestions usually waits for the next key, in milliseconds.
const DEBOUNCE: f64 = 350.0;
/// How long the browser takes to say that the debugger has gone, in milliseconds.
const DETACHING: f64 = 50.0;
/// Between a quick typist's keys, in milliseconds.
const KEY_PAUSE: f64 = 50.0;
const FOCUSINGS: u8 = 4;
/// How often, and after how many milliseconds, code that seems wrong is read again.
const REREADINGS: u8 = 3;
const REREADING: f64 = 150.0;

messages! {
    /// Says whether it has the focus.
    Focus { node: u32 } -> bool;
    /// Focuses it, and selects a span of its text or else all. Says whether that has formatting, if it took the focus.
    Select { node: u32, span: Option<[usize; 2]> } -> Option<bool>;
    ReadBack { node: u32, wanted: String } -> Holding;
    /// Says whether the editor took it.
    Paste { node: u32, text: String } -> bool;
    /// What an editor has selected, if it tells.
    ReadSelected { node: u32 } -> Option<String>;
    /// Answered after the page's own timers that are due by then, however busy the machine is.
    Pause { milliseconds: f64 } -> ();
}

#[derive(Clone, Copy)]
enum Pace {
    Quick,
    Slow,
}

pub async fn enter(
    attempt: Attempt<'_>,
    handle: &Handle,
    target: &Target,
    filling: &Filling,
) -> Filled {
    let (control, text) = (&target.control, filling.text.as_str());
    if control.entry == Some(Entry::Line) && text.contains(['\n', '\r']) {
        let hint = "Leave the line break out; waybill_press has Enter.";
        return Err(rejected("the field takes a single line", hint).into());
    }
    match target.boxes_for(filling) {
        _ if control.is_faced => in_code(attempt, handle, target, filling).await,
        Some(boxes) => in_boxes(attempt, handle, target, filling, &boxes).await,
        None => match in_field(attempt, handle, target, filling, Pace::Quick).await? {
            // Some masks move the caret on a timer, which quick keys overtake.
            (acted, Some((held, Kept::No)))
                if filling.place == Place::Whole
                    && Kept::is_shuffled(text, &held)
                    && !is_cut_short(&acted)
                    && !writes::has_held(attempt.scene.lease.tab.id) =>
            {
                in_field(attempt, handle, target, filling, Pace::Slow).await
            }
            filled => Ok(filled),
        },
    }
}

async fn in_field(
    attempt: Attempt<'_>,
    handle: &Handle,
    target: &Target,
    filling: &Filling,
    pace: Pace,
) -> Filled {
    let (lease, is_secret) = (attempt.scene.lease, filling.secret_of.is_some());
    let edit = match filling.place {
        Place::Whole => None,
        Place::End | Place::Over(_) => {
            let held = lease.attend(read_back(attempt, handle, "")).await?.text.unwrap_or_default();
            let edit = checked_edit(attempt, &held, filling).map_err(|refusal| {
                match refusal.untrusted.contains_key("value") {
                    true => refusal.with_untrusted("value", &target.seen_of(held.clone())),
                    false => refusal,
                }
            });
            Some(edit?)
        }
    };
    let wanted = edit.as_ref().map_or(&filling.text, |edit| &edit.result);
    let span = edit.as_ref().filter(|_| target.facts.selects_parts).map(|edit| edit.span);
    let typed = if span.is_some() { &filling.text } else { wanted };
    let mut flattened = false;
    let deed = async {
        flattened = select(attempt, handle, handle.node, span).await?;
        if target.control.is_editor && filling.place == Place::End {
            input::shortcut(lease, Shortcut::ToEnd).await?;
        }
        // An editor makes lists and pairs of brackets of what is typed. A secret must not be split by a change of focus.
        let is_pasted = target.control.is_editor || is_secret || typed.contains(char::is_control);
        match typed.chars().count() {
            1..=MAX_KEYS if !is_pasted && listeners::hear_keys(&lease.tab).await => {
                type_out(attempt, handle, typed, pace).await?
            }
            _ => input::write(lease, typed).await?,
        }
        if target.control.role == Role::Combobox {
            sleep(DEBOUNCE).await;
        }
        Ok(())
    };
    let (mut acted, report) = attempt
        .with_input(target, Some(Entering { is_secret, ..Entering::of(wanted) }), deed)
        .await?;
    acted.flattened = flattened;
    let holds = match report.and_then(|report| report.holds) {
        None => lease.attend(read_back(attempt, handle, wanted)).await.ok(),
        holds => holds,
    };
    let reading = holds.map(|holds| holds.reading(wanted, typed));
    let is_own = edit.is_none() && reading.as_ref().is_some_and(|(_, kept)| *kept == Kept::Yes);
    Ok((
        acted,
        if target.control.is_editor && !is_own {
            as_seen(attempt, handle, reading).await
        } else {
            reading
        },
    ))
}

async fn type_out(
    attempt: Attempt<'_>,
    handle: &Handle,
    text: &str,
    pace: Pace,
) -> Result<(), Failure> {
    let lease = attempt.scene.lease;
    if let Pace::Quick = pace {
        return input::type_out(lease, text).await;
    }
    for character in text.chars() {
        input::press(lease, &Key::Character(character).into()).await?;
        // A document that has gone takes no more keys.
        if ask(attempt, handle, &Pause { milliseconds: KEY_PAUSE }).await.is_err() {
            break;
        }
    }
    Ok(())
}

async fn as_seen(
    attempt: Attempt<'_>,
    handle: &Handle,
    reading: Option<Reading>,
) -> Option<Reading> {
    let (held, kept) = reading?;
    let now = attempt.scene.lease.attend(attempt.scene.inspect(handle)).await;
    Some((now.map(|now| now.seen_of(held)).unwrap_or_default(), kept))
}

async fn in_boxes(
    attempt: Attempt<'_>,
    handle: &Handle,
    target: &Target,
    filling: &Filling,
    boxes: &[(u32, char)],
) -> Filled {
    let (nodes, code): (Vec<_>, String) = boxes.iter().copied().unzip();
    let deed = async {
        for (node, character) in boxes {
            select(attempt, handle, *node, None).await?;
            input::press(attempt.scene.lease, &Key::Character(*character).into()).await?;
        }
        Ok(())
    };
    let entering =
        Entering { value: code.clone(), boxes: nodes, is_secret: filling.secret_of.is_some() };
    let (acted, report) = attempt.with_input(target, Some(entering), deed).await?;
    Ok((acted, report.and_then(|report| report.holds).map(|holds| holds.reading(&code, &code))))
}

/// The editor alone knows its text and its selection, so it is worked by its own shortcuts.
async fn in_code(
    attempt: Attempt<'_>,
    handle: &Handle,
    target: &Target,
    filling: &Filling,
) -> Filled {
    let lease = attempt.scene.lease;
    let whole_text = || async {
        input::shortcut(lease, Shortcut::SelectAll).await?;
        ask(attempt, handle, &ReadSelected { node: handle.node }).await
    };
    let (mut wanted, mut held) = (None, None);
    let deed = async {
        focus(attempt, handle).await?;
        let before = whole_text().await?;
        if matches!(filling.place, Place::Over(_)) && before.is_none() {
            return Err(not_actionable(
                "the editor does not tell its text",
                "Fill it whole, or append.",
            )
            .into());
        }
        let edit = checked_edit(attempt, before.as_deref().unwrap_or_default(), filling);
        if edit.is_err() || filling.place == Place::End {
            input::shortcut(lease, Shortcut::ToEnd).await?;
        }
        let result = edit?.result;
        let text = if filling.place == Place::End { &filling.text } else { &result };
        // What is typed it would indent, and close its brackets.
        if text.is_empty()
            || !ask(attempt, handle, &Paste { node: handle.node, text: text.clone() }).await?
        {
            input::write(lease, text).await?;
        }
        held = whole_text().await?;
        // It may place its caret after the paste has returned, which undoes the selection.
        for _ in 0..REREADINGS {
            if held.as_ref().is_some_and(|held| Kept::of_code(&result, held) == Kept::No) {
                sleep(REREADING).await;
                held = whole_text().await?;
            }
        }
        wanted = Some(result);
        input::shortcut(lease, Shortcut::ToEnd).await
    };
    let (acted, report) =
        attempt.with_input(target, Some(Entering::of(&filling.text)), deed).await?;
    let told = wanted.zip(held).map(|(wanted, held)| {
        let kept = Kept::of_code(&wanted, &held);
        (held, kept)
    });
    let drawn = report
        .and_then(|report| report.holds)
        .map(|holds| holds.reading(&filling.text, &filling.text));
    Ok((acted, if told.is_some() { told } else { as_seen(attempt, handle, drawn).await }))
}

/// Refuses an edit that would complete a card number, or pick at a secret.
fn checked_edit(attempt: Attempt<'_>, held: &str, filling: &Filling) -> Result<Edit, Refusal> {
    if filling.place != Place::Whole && attempt.scene.lease.reach.veil.finds(held) {
        return Err(not_actionable(
            "it holds a secret, and can only be replaced whole",
            "Give `value` alone.",
        ));
    }
    let edit = Edit::of(held, filling)?;
    if has_card_number(&edit.result) && !has_card_number(held) {
        Err(card_number())
    } else {
        Ok(edit)
    }
}

pub async fn focus(attempt: Attempt<'_>, handle: &Handle) -> Result<(), Failure> {
    with_focus(attempt, handle, &Focus { node: handle.node }, |has_focus| has_focus.then_some(()))
        .await
}

pub async fn read_back(
    attempt: Attempt<'_>,
    handle: &Handle,
    wanted: &str,
) -> Result<Holding, Failure> {
    ask(attempt, handle, &ReadBack { node: handle.node, wanted: wanted.to_owned() }).await
}

async fn select(
    attempt: Attempt<'_>,
    handle: &Handle,
    node: u32,
    span: Option<[usize; 2]>,
) -> Result<bool, Failure> {
    with_focus(attempt, handle, &Select { node, span }, |selected| selected).await
}

/// Asks until `read` finds that the field has the focus. A password manager answers the focus with a
/// frame, which takes away the debugger, and with that the page's focus.
async fn with_focus<M: Message, T>(
    attempt: Attempt<'_>,
    handle: &Handle,
    message: &M,
    read: fn(M::Reply) -> Option<T>,
) -> Result<T, Failure> {
    for _ in 0..FOCUSINGS {
        if let Some(answer) = read(ask(attempt, handle, message).await?) {
            return Ok(answer);
        }
        sleep(DETACHING).await;
        let _ = devtools::attach(&attempt.scene.lease.tab).await;
    }
    Err(unfocused())
}

async fn ask<M: Message>(
    attempt: Attempt<'_>,
    handle: &Handle,
    message: &M,
) -> Result<M::Reply, Failure> {
    probe::ask_once(attempt.scene.lease.tab.id, &handle.route.document, message)
        .await
        .map_err(|_| gone())
}

impl Holding {
    /// `typed` is the part of `wanted` that has just gone in.
    pub(super) fn reading(self, wanted: &str, typed: &str) -> Reading {
        let kept = match self.text.as_deref().map(|text| (text, Kept::of(wanted, text))) {
            _ if self.same => Kept::Yes,
            Some((text, Kept::No)) if self.is_part => Kept::in_part(typed, text),
            Some((_, kept)) => kept,
            None => Kept::No,
        };
        (self.text.unwrap_or_else(|| HIDDEN.to_owned()), kept)
    }
}
