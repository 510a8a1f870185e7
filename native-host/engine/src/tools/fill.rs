//! `waybill_fill` and `waybill_press`. What is typed in pieces counts as one text.

use waybill_shared::act::{Deed, Filling, Gesture, Key, Place, card_number};
use waybill_shared::card::has_card_number;
use waybill_shared::catalogue::acting::{Changes, Fill, Press};
use waybill_shared::id::TabId;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::text::printable;

use super::act::referent;
use crate::call::deed::{Performed, check_value, perform};
use crate::call::tabs::unexpected;
use crate::call::{Call, Work};
use crate::paging::abridge;
use crate::wallet::Vault;

// In bytes.
const VALUE_SHOWN: usize = 4000;
/// How much of what was typed before is remembered. It is more than a card number or a fingerprint spans.
const REMEMBERED: usize = 120;

impl Work for Fill {
    fn run(self, call: &Call) -> Result<Changes, Refusal> {
        let invalid = |message, hint| Err(Refusal::new(Code::InvalidInput, message, hint));
        let place = match (self.append == Some(true), self.replacing) {
            (false, None) => Place::Whole,
            (true, None) if self.value.as_deref() != Some("") => Place::End,
            (false, Some(words)) if !words.is_empty() => {
                check_value(&words).map(|()| Place::Over(words))?
            }
            (true, Some(_)) => {
                return invalid("give append or replacing, and not both", "Make two calls.");
            }
            _ => return invalid("there is nothing to append, or to replace", "Give some words."),
        };
        let filling = match (self.value, self.secret) {
            (Some(text), None) => check_value(&text).map(|()| Filling {
                text,
                place,
                secret_of: None,
                chooses: self.chooses,
            })?,
            (None, Some(name)) if place == Place::Whole => secret(call, &name)?,
            (None, Some(_)) => {
                return invalid(
                    "a secret replaces all that a field holds",
                    "Leave out append and replacing.",
                );
            }
            _ => return invalid("give either value or secret", "Send exactly one of the two."),
        };
        type_in(call, self.tab.as_ref(), Some(&self.r#ref), &Gesture::Fill(filling))
    }
}

impl Work for Press {
    fn run(self, call: &Call) -> Result<Changes, Refusal> {
        type_in(call, self.tab.as_ref(), self.r#ref.as_deref(), &Gesture::Press(self.key))
    }
}

fn secret(call: &Call, name: &str) -> Result<Filling, Refusal> {
    let mut all = Vault::open(&call.engine.home).all()?.into_iter();
    let found = all.find(|(own, secret)| {
        own.to_string() == name && call.session.allowed().admits(&secret.origin)
    });
    let Some((_, secret)) = found else {
        let hint =
            "waybill_status lists them. Only the person adds one, with `waybill secret add`.";
        return Err(Refusal::new(
            Code::NotFound,
            "no secret has that name, for the origins of this session",
            hint,
        ));
    };
    Ok(Filling { secret_of: Some(secret.origin), ..Filling::whole(&secret.value) })
}

/// Without a reference, it is for the element with the focus.
fn type_in(
    call: &Call,
    tab: Option<&TabId>,
    reference: Option<&str>,
    gesture: &Gesture,
) -> Result<Changes, Refusal> {
    let ((held, handle), memories) = (referent(call, tab, reference)?, &call.engine.memories);
    let tab = held.id.clone().ok_or_else(unexpected)?;
    let before = memories.typed(&call.session, &tab);
    let (typed, adds_words) = typed_after(before.clone(), gesture);
    let has_card = |text: &str| has_card_number(&text.replace('\n', " "));
    // A whole value is judged with its field.
    if typed.len() > before.len()
        && typed.starts_with(&before)
        && !before.is_empty()
        && has_card(&typed)
        && !has_card(&before)
    {
        return Err(card_number());
    }
    let own = if let Gesture::Fill(filling) = gesture { Some(filling.text.as_str()) } else { None };
    let mut words: Vec<_> =
        own.into_iter().chain([typed.as_str()]).filter(|_| adds_words).collect();
    words.dedup();
    let performed = perform(call, held, &Deed::Gesture(handle, gesture.clone()), &words);
    if !performed.as_ref().is_err_and(|refusal| refusal.code == Code::PaymentBlocked) {
        let has_left = performed.as_ref().is_ok_and(|performed| performed.changes.navigated);
        let kept = if has_left {
            ""
        } else {
            &typed[typed.ceil_char_boundary(typed.len().saturating_sub(REMEMBERED))..]
        };
        memories.set_typed(&call.session, &tab, kept.to_owned());
    }
    let Performed { mut changes, value, .. } = performed?;
    if let Some(value) = value {
        changes.untrusted.get_or_insert_default().value =
            Some(abridge(&printable(&value), VALUE_SHOWN));
    }
    Ok(changes)
}

/// And whether the gesture has added any of the agent's words to it.
fn typed_after(mut typed: String, gesture: &Gesture) -> (String, bool) {
    match gesture {
        Gesture::Fill(Filling { secret_of: Some(_), .. }) => (String::new(), false),
        Gesture::Fill(Filling { text, place: Place::End, .. }) => (typed + text, true),
        Gesture::Fill(Filling { text, .. }) => (text.clone(), true),
        Gesture::Press(chord) => {
            match (chord.character(), chord.key) {
                (Some(character), _) => typed.push(character),
                (_, Key::Backspace) => _ = typed.pop(),
                (_, Key::Enter | Key::Tab) if !typed.is_empty() && !typed.ends_with('\n') => {
                    typed.push('\n')
                }
                _ => {}
            }
            (typed, matches!(chord.key, Key::Character(_)) && chord.character().is_some())
        }
        _ => (typed, false),
    }
}
