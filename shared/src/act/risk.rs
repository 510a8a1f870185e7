//! What a deed would come to: nothing that lasts, a submission, or a payment.
//!
//! Each function refuses a payment, and returns the submission if there is one.

use serde_json::Value;

use super::payment::{has_price, is_card_field, is_payment_url, is_processor};
use super::{Dialog, Gesture, Key, SiteTool, Submission, Target};
use crate::card::has_card_number;
use crate::element::{Entry, Role};
use crate::label::Label;
use crate::net::Origin;
use crate::page::Control;
use crate::refusal::{Code, Refusal};

type Verdict = Result<Option<Submission>, Refusal>;

const CAPTCHAS: &[&str] =
    &["/recaptcha/", "hcaptcha.com/", "challenges.cloudflare.com/", "arkoselabs.com/"];

/// How a gesture sets something off.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Trigger {
    /// It only edits or moves about.
    None,
    /// It works the control itself.
    Control,
    /// Enter in a field, which works its form's button.
    Field,
}

pub fn of_gesture(target: &Target, gesture: &Gesture, origin: &Origin) -> Verdict {
    let Target { facts, control, .. } = target;
    let trigger = Trigger::of(control, gesture);
    refuse_captcha(target)?;
    let form = facts.form.as_ref().filter(|_| match trigger {
        Trigger::Control => facts.submits,
        Trigger::Field => control.entry != Some(Entry::Lines),
        Trigger::None => false,
    });
    let action = form.map(|form| form.action.as_deref().unwrap_or(&facts.url));
    let link = target.followed_link().filter(|_| trigger == Trigger::Control);
    let destination = facts.posted.as_deref().or(action).or(link);

    let worked = [
        Some(control).filter(|_| trigger == Trigger::Control),
        form.and(target.submitter.as_ref()),
    ];
    let worked = worked.into_iter().flatten().filter(|control| control.role != Role::Tab);
    let texts: Vec<_> = worked.flat_map(|control| [&control.name, &control.text]).collect();
    let says = |test: &dyn Fn(&Label, &str) -> bool| {
        texts.iter().any(|text| test(&Label::new(text), text))
    };

    let is_plain_link = link.is_some() && control.role == Role::Link && facts.verb.is_none();
    if says(&|label, text| {
        if is_plain_link { label.pays_and_no_more() } else { label.pays(has_price(text)) }
    }) {
        return Err(payment("its words say that it pays").with_untrusted("control", &control.name));
    }
    if (!is_plain_link || facts.posted.is_some()) && !only_moves(gesture) {
        refuse_payment_scene(target, gesture, destination.filter(|_| link.is_none()))?;
    }

    let is_typed = |kind: &str| !["hidden", "checkbox", "radio", "select-one"].contains(&kind);
    let typed = || facts.fields.iter().filter(|field| field.shown && is_typed(&field.kind));
    let has_password = typed().any(|field| field.secret.is_some() && field.is_filled());
    let is_search = |field: &super::inspection::FieldFacts| {
        let words = format!("{} {} {} {}", field.kind, field.name, field.hints, field.label);
        Label::of_identifier(&words).is_about_search()
    };
    let has_input = typed().any(|field| field.is_filled() && !is_search(field));
    // A form with neither method nor action is as likely to be sent by a script.
    let is_query = form.is_some_and(|form| {
        (form.method.is_some() || form.action.is_some() || typed().any(is_search))
            && form.method.as_deref() != Some("dialog")
            && !has_password
    });
    let is_submission = facts.posted.is_some()
        || form.is_some_and(|form| form.method.as_deref() == Some("post") || has_password)
        || (trigger == Trigger::Control && facts.verb.as_deref().is_some_and(|verb| verb != "get"))
        || says(&|label, _| label.destroys(is_plain_link))
        || (!is_plain_link && says(&|label, _| label.sends()) && (!is_query || has_input))
        || (!is_plain_link && !is_query && says(&|label, _| label.submits(has_input)))
        || (trigger == Trigger::Field
            && !is_query
            && ((has_password && control.entry == Some(Entry::Line))
                || Label::new(&control.name).is_about_message()))
        || (matches!(gesture, Gesture::Press(Key::Delete)) && control.entry.is_none());
    Ok(is_submission.then(|| {
        let mut submission = Submission::of(target, origin, &gesture.wording(control), destination);
        match gesture {
            Gesture::Fill(value) => submission.add("New value", value, target.is_secret(), false),
            Gesture::Upload(file) => submission.add("File", &file.name, false, false),
            _ => {}
        }
        submission
    }))
}

/// Accepting `dialog`. `identity` tells it from any other with the same words.
pub fn of_dialog(dialog: &Dialog, text: Option<&str>, origin: &Origin, identity: &str) -> Verdict {
    let question = Label::new(&dialog.message);
    if question.mentions_payment()
        || is_payment_url(&dialog.url)
        || text.is_some_and(has_card_number)
    {
        return Err(payment("the dialog asks to confirm one"));
    }
    Ok(question.mentions_commitment().then(|| {
        let mut submission =
            Submission::new(origin, &dialog.url, "accept the dialog", &dialog.message, identity);
        text.iter().for_each(|text| submission.add("Answer", text, false, false));
        submission
    }))
}

pub fn of_site_call(
    tool: &SiteTool,
    input: &Value,
    origin: &Origin,
    url: &str,
    document: &str,
) -> Verdict {
    let name = Label::of_identifier(&tool.name);
    let may_pay = || {
        name.mentions_payment() || name.has("charge") || Label::new(&tool.description).pays(false)
    };
    if name.pays(false) || (!tool.read_only && (may_pay() || is_payment_url(url))) {
        return Err(payment("the tool's name, description or page says so"));
    }
    if has_card_number(&input.to_string()) {
        return Err(payment("the input holds a card number"));
    }
    Ok((!tool.read_only).then(|| {
        let identity = format!("{document} {}", tool.description);
        let mut submission =
            Submission::new(origin, url, "call the site's tool", &tool.name, &identity);
        submission.add_members("", input);
        submission
    }))
}

impl Trigger {
    fn of(control: &Control, gesture: &Gesture) -> Self {
        let is_field = control.entry.is_some_and(|entry| entry != Entry::File);
        match gesture {
            Gesture::Press(Key::Enter) if is_field => Self::Field,
            _ if is_field => Self::None,
            Gesture::Click | Gesture::Press(Key::Enter | Key::Space) => Self::Control,
            // A button that opens the file chooser has to be clicked.
            Gesture::Upload(_) if control.entry.is_none() => Self::Control,
            _ => Self::None,
        }
    }
}

impl Gesture {
    fn wording(&self, control: &Control) -> String {
        let what = match control.role {
            Role::Clickable => "control".to_owned(),
            role => role.to_string(),
        };
        match self {
            Self::Click => format!("click the {what}"),
            Self::Fill(_) => format!("change the {what}"),
            Self::Press(key) => format!("press {key} on the {what}"),
            Self::Upload(_) => format!("upload a file with the {what}"),
        }
    }
}

impl Target {
    /// The URL that working it would show, unless the page has only made a button of a link.
    pub(super) fn followed_link(&self) -> Option<&str> {
        self.facts
            .link
            .as_deref()
            .filter(|link| link.starts_with("http") && !self.facts.leads_nowhere)
    }

    /// Where `gesture` would take the browser, as far as the markup says.
    pub fn destination(&self, gesture: &Gesture) -> Option<&str> {
        let action = self.facts.form.as_ref().and_then(|form| form.action.as_deref());
        match Trigger::of(&self.control, gesture) {
            Trigger::Control if self.facts.submits => action,
            Trigger::Control => self.facts.link.as_deref(),
            Trigger::Field if self.control.entry != Some(Entry::Lines) => action,
            _ => None,
        }
    }

    pub fn is_submit_button(&self) -> bool {
        self.facts.submits
    }

    fn is_secret(&self) -> bool {
        self.facts
            .fields
            .iter()
            .any(|field| Some(field.node) == self.facts.node && field.secret.is_some())
    }
}

fn only_moves(gesture: &Gesture) -> bool {
    use Key::*;
    matches!(gesture, Gesture::Press(Escape | Tab | ShiftTab | PageUp | PageDown))
}

/// Refuses what is part of a payment by where it stands, whatever its own words.
fn refuse_payment_scene(
    target: &Target,
    gesture: &Gesture,
    destination: Option<&str>,
) -> Result<(), Refusal> {
    let facts = &target.facts;
    let cards = || facts.fields.iter().filter(|field| is_card_field(field));
    let is_worked = Trigger::of(&target.control, gesture) != Trigger::None;
    // Outside a form, a card field says nothing about the page's other fields.
    let is_with_cards = facts.form.is_some() || is_worked;
    let has_cards = cards().any(|field| field.shown || field.is_filled())
        || (facts.form.is_some() && facts.frames.iter().any(|frame| is_processor(frame)));
    // Any button of a form may send it, by script.
    let action = facts.form.as_ref().and_then(|form| form.action.as_deref()).filter(|_| is_worked);
    if is_payment_url(&facts.url) {
        Err(payment("this is a payment page"))
    } else if destination.into_iter().chain(action).any(is_payment_url) {
        Err(payment("its form goes to a payment address"))
    } else if cards().any(|field| Some(field.node) == facts.node) || (is_with_cards && has_cards) {
        Err(payment("it is a card field, or belongs with one"))
    } else if matches!(gesture, Gesture::Fill(value) if has_card_number(value)) {
        Err(payment("the value is a card number"))
    } else {
        Ok(())
    }
}

fn refuse_captcha(target: &Target) -> Result<(), Refusal> {
    const WORDS: &str = "captcha|recaptcha|hcaptcha|not a robot|i am human|you are human|kein roboter|pas un robot|no soy un robot";
    let own = target.facts.fields.iter().find(|field| Some(field.node) == target.facts.node);
    let names = own.map(|field| format!("{} {}", field.name, field.hints)).unwrap_or_default();
    let is_named =
        Label::of_identifier(&names).has(WORDS) || Label::new(&target.control.name).has(WORDS);
    let page = target.facts.url.split('?').next().unwrap_or_default();
    if CAPTCHAS.iter().any(|part| page.contains(part))
        || (is_named && target.followed_link().is_none())
    {
        let hint = "Ask the person to pass it, or use another source.";
        return Err(Refusal::new(Code::Obstructed, "this is a CAPTCHA, which is for people", hint));
    }
    Ok(())
}

fn payment(sign: &str) -> Refusal {
    let message = format!("this looks like part of a payment: {sign}");
    Refusal::new(
        Code::PaymentBlocked,
        message,
        "No access level allows it. Leave paying to the person.",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(role: Role, name: &str) -> &'static str {
        let mut target = Target::default();
        target.facts.url = "https://a.example/".to_owned();
        target.facts.link = (role == Role::Link).then(|| "https://a.example/next".to_owned());
        target.control = Control { role, name: name.to_owned(), ..Control::default() };
        match of_gesture(&target, &Gesture::Click, &"https://a.example".parse().unwrap()) {
            Ok(None) => "free",
            Ok(Some(_)) => "submission",
            Err(_) => "payment",
        }
    }

    #[test]
    fn controls_are_judged_by_their_words() {
        for (role, expected, names) in [
            (
                Role::Button,
                "payment",
                "Pay now|Pay $20.00|Confirm and pay|Place your order|Buy|P\u{200b}ay|Subscribe for €9|\
                Zahlungspflichtig bestellen|Payer maintenant|Pagar ahora|Finalizar compra|Paga ora|Nu betalen|\
                Оплатить заказ|立即支付|注文を確定する|결제하기|ادفع الآن|अभी भुगतान करें|Şimdi öde",
            ),
            (
                Role::Button,
                "submission",
                "Delete account|Yes, delete it|Send|Publish|Post|Save changes|Submit|Log out|\
                Konto löschen|Envoyer le message|Eliminar cuenta|Удалить|删除|送信",
            ),
            (
                Role::Button,
                "free",
                "Search|Next post|Show more|Add to cart|Payment methods|How do I pay?|Remove filter|\
                Sign in|Reply|Sort order|Cancel|Close|Repay calculator|Silver",
            ),
            (
                Role::Link,
                "payment",
                "Pay now|Buy now|Pay €12.50|Jetzt kaufen|Pay with PayPal|立即购买",
            ),
            (Role::Link, "submission", "Delete|Unsubscribe|Log out|Delete my account"),
            (
                Role::Link,
                "free",
                "Pricing|Payments|Pay gap widens again|How to pay|Ways to pay|PayPal|Send feedback|Sign up|\
                Checkout|Best phones to buy|Delete key is missing on new laptops|支付方式介绍",
            ),
        ] {
            for name in names.split('|') {
                assert_eq!(verdict(role, name), expected, "{role} {name:?}");
            }
        }
    }
}
