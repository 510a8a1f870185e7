//! Refuses a gesture that would pay.

use super::payment::{has_price, is_card_field, is_card_part, is_checkout, is_processor};
use super::{Gesture, Target};
use crate::card::has_card_number;
use crate::element::Role;
use crate::label::Label;
use crate::page::Control;
use crate::refusal::{Code, Refusal};

/// Refuses a control whose words pay. "Buy milk" does so only on a button, with money in sight.
pub(super) fn refuse_words(
    target: &Target,
    control: &Control,
    is_plain_link: bool,
    sends_form: bool,
) -> Result<(), Refusal> {
    let Target { facts, .. } = target;
    let is_button = matches!(control.role, Role::Button | Role::Link | Role::MenuItem);
    let is_about_money =
        is_checkout(&facts.url) || (is_button && (sends_form || has_price(&facts.around)));
    let pays = |text: &String| match Label::new(text) {
        label if is_plain_link => label.pays_and_no_more(),
        label if is_about_money => label.pays(has_price(text)),
        label if is_button => label.charges(has_price(text)),
        label => label.only_pays(has_price(text)),
    };
    if [&control.name, &control.text].into_iter().any(pays) {
        return Err(payment("its words say that it pays").with_untrusted("control", &control.name));
    }
    Ok(())
}

/// Refuses what is part of a payment by where it stands, whatever its own words. `may_send` if it
/// works something that could send its form.
pub(super) fn refuse_scene(
    target: &Target,
    gesture: &Gesture,
    may_send: bool,
) -> Result<(), Refusal> {
    let facts = &target.facts;
    let has_cards =
        facts.fields.iter().any(|field| is_card_field(field) && (field.shown || field.is_filled()))
            || (facts.form.is_some() && facts.frames.iter().any(|frame| is_processor(frame)));
    let own = target.own_field();
    let action = facts.form.as_ref().and_then(|form| form.action.as_deref()).filter(|_| may_send);
    let is_card_number = match gesture {
        Gesture::Fill(filling) => has_card_number(&filling.text),
        Gesture::Press(chord) => chord.character().zip(own).is_some_and(|(c, own)| {
            !has_card_number(&own.value) && has_card_number(&format!("{}{c}", own.value))
        }),
        _ => false,
    };
    if is_processor(&facts.url) && is_checkout(&facts.url) {
        Err(payment("this is a payment processor's page"))
    } else if action.into_iter().chain(facts.posted.as_deref()).any(is_processor) {
        Err(payment("its form goes to a payment processor"))
    } else if own.is_some_and(|own| is_card_field(own) || (has_cards && is_card_part(own))) {
        Err(payment("it is a card field"))
    } else if has_cards && (may_send || facts.posted.is_some()) {
        Err(payment("it could send a card's fields"))
    } else if is_card_number {
        Err(card_number())
    } else {
        Ok(())
    }
}

/// The refusal for typing one.
pub fn card_number() -> Refusal {
    payment("the value is a card number")
}

/// The refusal for a deed that has made the page try to pay.
pub fn paying_write() -> Refusal {
    payment("it was done in the page, which then tried to send one, and was stopped")
}

pub(super) fn payment(sign: &str) -> Refusal {
    let message = format!("this looks like part of a payment: {sign}");
    let hint = "No access level allows it. Leave paying to the person, with waybill_handover.";
    Refusal::new(Code::PaymentBlocked, message, hint)
}
