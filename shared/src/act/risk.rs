//! What a deed would come to: nothing that lasts, a submission, or a payment.
//!
//! Each function refuses a payment, and describes the deed as the person would be asked about it.

use serde_json::Value;

use super::charge::{self, payment};
use super::inspection::FieldFacts;
use super::payment::{has_price, is_checkout, is_processor};
use super::{
    Button, Chord, Clicking, Dialog, Gesture, Key, Kind, Place, SiteTool, Submission, Target,
    has_one_time_token, secret,
};
use crate::card::has_card_number;
use crate::element::{Entry, Role};
use crate::label::Label;
use crate::net::Origin;
use crate::page::Control;
use crate::refusal::{Code, Refusal};

pub struct Risk {
    pub deed: Submission,
    pub weight: Weight,
    /// It is on the way to paying, so the person is asked at every level.
    pub is_checkout: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// Nothing says that it sends anything.
    None,
    /// It is how a command is run or an entry made. That counts only where the wire cannot be seen.
    Faint,
    /// Only words say so. What the page then sends can tell better.
    Hint,
    Submission,
}

type Verdict = Result<Risk, Refusal>;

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
    secret::screen(target, gesture)?;
    let form = facts.form.as_ref().filter(|_| match trigger {
        Trigger::Control => facts.submits,
        Trigger::Field => control.entry != Some(Entry::Lines),
        Trigger::None => false,
    });
    let action = form.map(|form| form.action.as_deref().unwrap_or(&facts.url));
    let link = target.followed_link().filter(|_| trigger == Trigger::Control);
    let destination = facts.posted.as_deref().or(action).or(link);

    let own = [control].into_iter().chain(&target.others).filter(|_| trigger == Trigger::Control);
    let worked = own.chain(form.and(target.submitter.as_ref()));
    let worked: Vec<_> =
        worked.filter(|control| control.role != Role::Tab && control.entry.is_none()).collect();
    let says = |test: &dyn Fn(&Label) -> bool| {
        worked
            .iter()
            .flat_map(|control| [&control.name, &control.text])
            .any(|text| test(&Label::new(text)))
    };

    let is_plain_link = link.is_some()
        && facts.verb.is_none()
        && [control].into_iter().chain(&target.others).any(|control| control.role == Role::Link);
    let may_send =
        trigger != Trigger::None && !is_plain_link && (form.is_some() || !only_chooses(control));
    worked.iter().try_for_each(|control| {
        charge::refuse_words(target, control, is_plain_link, form.is_some())
    })?;
    if (!is_plain_link || facts.posted.is_some()) && !only_moves(gesture) {
        charge::refuse_scene(target, gesture, may_send)?;
    }

    let is_typed = |kind: &str| !["hidden", "checkbox", "radio", "select-one"].contains(&kind);
    let typed = || facts.fields.iter().filter(|field| field.shown && is_typed(&field.kind));
    let has_password = typed().any(|field| field.secret.is_some() && field.is_filled());
    let has_input = typed().any(|field| field.is_filled() && !is_search(field));
    // A form with neither method nor action is as likely to be sent by a script.
    let is_query = form.is_some_and(|form| {
        (form.method.is_some() || form.action.is_some() || typed().any(is_search))
            && form.method.as_deref() != Some("dialog")
            && !has_password
    });
    let form_action = facts.form.as_ref().and_then(|form| form.action.as_deref());
    let is_checkout = is_checkout(&facts.url)
        || form_action.into_iter().chain(facts.posted.as_deref()).any(is_checkout)
        || (!is_plain_link && says(&Label::checks_out));
    let is_searching = match form {
        Some(_) => typed().count() == 1 && typed().all(is_search),
        None => target.own_field().is_some_and(is_search),
    };
    let is_posted =
        facts.posted.is_some() || form.is_some_and(|form| form.method.as_deref() == Some("post"));
    let is_submission = is_posted
        || (form.is_some() && has_password)
        || (trigger == Trigger::Control && facts.verb.as_deref().is_some_and(|verb| verb != "get"))
        || (is_checkout && may_send && !is_searching)
        || link.is_some_and(has_one_time_token);
    let is_hinted = says(&|label| label.destroys(is_plain_link))
        || (!is_plain_link && says(&Label::sends) && (!is_query || has_input))
        || (!is_plain_link && !is_query && says(&|label| label.submits(has_input)))
        || (trigger == Trigger::Field
            && !is_query
            && ((has_password && control.entry == Some(Entry::Line))
                || Label::new(&control.name).is_about_message()))
        || matches!(gesture, Gesture::Press(chord) if commits(chord, control));
    // Where the markup says where it leads, that is not left to the wire.
    let weight =
        Weight::of(is_submission || (is_hinted && (link.is_some() || is_query)), is_hinted);
    let is_faint = (!is_plain_link && says(&Label::runs))
        || (trigger == Trigger::Field
            && !is_query
            && !is_searching
            && control.entry == Some(Entry::Line))
        || matches!(gesture, Gesture::Press(chord) if chord.key == Key::Enter && (!chord.modifiers.is_empty() || Label::new(&control.name).has("terminal|console")));
    let weight = weight.max(if is_faint { Weight::Faint } else { Weight::None });
    let mut deed = Submission::of(target, origin, &gesture.wording(control), destination);
    match gesture {
        Gesture::Click(Clicking { button: Button::Left, is_double: false, .. })
        | Gesture::Press(Chord { key: Key::Space, .. }) => {
            match target.own_field().map(|own| (own, own.kind.as_str())) {
                Some((own, "checkbox")) => {
                    deed.foresee(Some(own), &(!own.is_filled()).to_string(), false)
                }
                Some((own, "radio")) => deed.foresee(Some(own), &control.name, false),
                _ => {}
            }
        }
        Gesture::Fill(filling) => {
            let is_secret = filling.secret_of.is_some() || target.is_secret_field();
            match &filling.place {
                Place::Whole => deed.foresee(target.own_field(), &filling.text, is_secret),
                Place::End => deed.add("Added at the end", &filling.text, is_secret),
                Place::Over(old) => {
                    deed.add(&format!("In place of “{old}”"), &filling.text, is_secret)
                }
            }
            deed.bind(&[&format!("{:?}", filling.place)]);
        }
        Gesture::Upload(file) => deed.add("File", &file.name, false),
        _ => {}
    }
    let method = facts.verb.as_deref().unwrap_or(if is_posted { "POST" } else { "GET" });
    let button = form.and(target.submitter.as_ref()).unwrap_or(control);
    let kind = destination.and_then(|to| Kind::new(origin, method, to, &button.name));
    deed.kinds.extend(kind.filter(|_| !is_checkout));
    Ok(Risk { deed, weight, is_checkout })
}

/// Each end is judged as if it were clicked. Both are of `origin`.
pub fn of_drag(from: &Target, to: &Target, gesture: &Gesture, origin: &Origin) -> Verdict {
    let (taken, dropped) = (of_gesture(from, gesture, origin)?, of_gesture(to, gesture, origin)?);
    let mut deed = Submission::of(from, origin, &gesture.wording(&from.control), None);
    deed.add("Onto", &to.control.name, false);
    deed.bind(&[&format!("{gesture:?}")]);
    let (weight, is_checkout) =
        (taken.weight.max(dropped.weight), taken.is_checkout || dropped.is_checkout);
    Ok(Risk { deed, weight, is_checkout })
}

/// Accepting `dialog`. `identity` tells it from any other with the same words.
pub fn of_dialog(dialog: &Dialog, text: Option<&str>, origin: &Origin, identity: &str) -> Verdict {
    let question = Label::new(&dialog.message);
    // What it quotes is the name of something, as in `Delete "Buy milk"?`.
    let own_words: Vec<_> =
        dialog.message.split(['"', '“', '”', '„', '«', '»']).step_by(2).collect();
    let is_priced = has_price(&dialog.message) && question.mentions_payment();
    if is_priced || Label::new(&own_words.join(" ")).mentions_payment() || is_processor(&dialog.url)
    {
        return Err(payment("the dialog asks to confirm one"));
    }
    if text.is_some_and(has_card_number) {
        return Err(charge::card_number());
    }
    let is_checkout = is_checkout(&dialog.url);
    let mut deed =
        Submission::new(origin, &dialog.url, "accept the dialog", &dialog.message, identity);
    text.iter().for_each(|text| deed.add("Answer", text, false));
    Ok(Risk { deed, weight: Weight::of(is_checkout, question.mentions_commitment()), is_checkout })
}

/// For the writes that follow when `dialog` is closed in any other way.
pub fn of_closing(dialog: &Dialog, origin: &Origin) -> Risk {
    let deed = Submission::new(origin, &dialog.url, "close the dialog", &dialog.message, "");
    Risk { deed, weight: Weight::None, is_checkout: false }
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
    if name.pays(false) || (!tool.read_only && (may_pay() || is_processor(url))) {
        return Err(payment("the tool's name, description or page says so"));
    }
    if has_card_number(&input.to_string()) {
        return Err(payment("the input holds a card number"));
    }
    let identity = format!("{document} {}", tool.description);
    let mut deed = Submission::new(origin, url, "call the site's tool", &tool.name, &identity);
    deed.add_members("", input);
    Ok(Risk { deed, weight: Weight::of(!tool.read_only, false), is_checkout: is_checkout(url) })
}

impl Weight {
    fn of(is_submission: bool, is_hinted: bool) -> Self {
        match (is_submission, is_hinted) {
            (true, _) => Self::Submission,
            (_, true) => Self::Hint,
            _ => Self::None,
        }
    }
}

impl Trigger {
    fn of(control: &Control, gesture: &Gesture) -> Self {
        let is_field = control.entry.is_some_and(|entry| entry != Entry::File);
        match gesture {
            Gesture::Press(Chord { key: Key::Enter, .. }) if is_field => Self::Field,
            _ if is_field => Self::None,
            Gesture::Click(_) | Gesture::Drag { .. } => Self::Control,
            Gesture::Press(Chord { key: Key::Enter | Key::Space, .. }) => Self::Control,
            // A button that opens the file chooser has to be clicked.
            Gesture::Upload(_) if control.entry.is_none() => Self::Control,
            _ => Self::None,
        }
    }
}

impl Gesture {
    fn wording(&self, control: &Control) -> String {
        let what = match control.role {
            Role::Clickable | Role::Text => "control".to_owned(),
            role => role.to_string(),
        };
        match self {
            Self::Click(Clicking { is_double, button, modifiers, .. }) => {
                let held: String =
                    modifiers.iter().map(|modifier| format!("{modifier:?}-")).collect();
                let double = if *is_double { "double-" } else { "" };
                let right = if *button == Button::Right { "right-" } else { "" };
                format!("{held}{double}{right}click the {what}")
            }
            Self::Hover => format!("point at the {what}"),
            Self::Drag { .. } => format!("drag the {what}"),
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
            _ if matches!(
                gesture,
                Gesture::Drag { .. } | Gesture::Click(Clicking { button: Button::Right, .. })
            ) =>
            {
                None
            }
            Trigger::Control if self.facts.submits => action,
            Trigger::Control => self.facts.link.as_deref(),
            Trigger::Field if self.control.entry != Some(Entry::Lines) => action,
            _ => None,
        }
    }

    pub fn is_submit_button(&self) -> bool {
        self.facts.submits
    }
}

fn is_search(field: &FieldFacts) -> bool {
    let words = format!("{} {} {} {}", field.kind, field.name, field.hints, field.label);
    Label::of_identifier(&words).is_about_search()
}

fn only_moves(gesture: &Gesture) -> bool {
    use Key::*;
    matches!(
        gesture,
        Gesture::Hover | Gesture::Press(Chord { key: Escape | Tab | PageUp | PageDown, .. })
    )
}

/// Whether working it opens a list or a section, or picks from one.
fn only_chooses(control: &Control) -> bool {
    use Role::*;
    control.entry.is_none()
        && (control.state.expanded.is_some()
            || matches!(control.role, Combobox | Listbox | Option | Tab | Slider | GridCell))
}

/// The keys that by custom delete, send or save.
fn commits(chord: &Chord, control: &Control) -> bool {
    match chord.key {
        Key::Delete => control.entry.is_none(),
        Key::Backspace => control.entry.is_none() && chord.is_command(),
        Key::Enter | Key::Character('s' | 'S') => chord.is_command(),
        _ => false,
    }
}

fn refuse_captcha(target: &Target) -> Result<(), Refusal> {
    const WORDS: &str = "captcha|recaptcha|hcaptcha|not a robot|i am human|you are human|kein roboter|pas un robot|no soy un robot";
    let names = target
        .own_field()
        .map(|field| format!("{} {}", field.name, field.hints))
        .unwrap_or_default();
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

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(role: Role, name: &str) -> &'static str {
        let mut target = Target::default();
        target.facts.url = "https://a.example/".to_owned();
        target.facts.link = (role == Role::Link).then(|| "https://a.example/next".to_owned());
        target.control = Control { role, name: name.to_owned(), ..Control::default() };
        match of_gesture(&target, &Gesture::click(), &"https://a.example".parse().unwrap()) {
            Ok(Risk { weight: Weight::None | Weight::Faint, .. }) => "free",
            Ok(Risk { is_checkout: true, .. }) => "checkout",
            Ok(_) => "submission",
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
                Оплатить заказ|立即支付|注文を確定する|결제하기|ادفع الآن|अभी भुगतान करें|Şimdi öde|\
                Pay invoice 7|Buy Premium|Buy with 1-Click|Buy tickets|Buy milk for $2|Donate",
            ),
            (
                Role::Button,
                "checkout",
                "Checkout|Proceed to checkout|Continue to payment|Zur Kasse",
            ),
            (
                Role::Clickable,
                "payment",
                "Pay now|Pay $20|Buy|Confirm and pay|Place order|Zahlungspflichtig bestellen|确认支付",
            ),
            (
                Role::Clickable,
                "free",
                "Buy milk|Pay rent|Pay rent, $900|Pay bills|Milch kaufen|Acheter du pain|Купить молоко|购买牛奶",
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
                Sign in|Reply|Sort order|Cancel|Close|Repay calculator|Silver|Pay It Forward|Buy milk",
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
