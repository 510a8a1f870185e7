//! Words, numbers and times, and text that is not Waybill's own.

use js_sys::{Date, JSON};
use maud::{Markup, html};
use wasm_bindgen::JsValue;
use waybill_shared::record::Warning;
use waybill_shared::text::{printable, shorten};
use waybill_shared::wording::for_person;

/// A few words from a page or an agent. They stay on one line, in a type and a box of their own.
pub fn foreign(text: &str) -> Markup {
    let text = shorten(&printable(text), 300);
    html! { bdi.foreign title=(text) { (text) } }
}

/// Like [`foreign`], but never cut: for what the person must be able to read to its end.
pub fn whole(text: &str) -> Markup {
    html! { span.foreign.whole dir="auto" { (printable(text).replace(['\n', '\t'], " ")) } }
}

/// A passage from a page or an agent, whole.
pub fn quotation(text: &str) -> Markup {
    html! { blockquote.foreign dir="auto" { (printable(text)) } }
}

/// An origin or a pattern. It is never cut, since its end says whose it is.
pub fn address(address: &impl ToString) -> Markup {
    html! { bdi.address { (address.to_string()) } }
}

/// A message of Waybill's as a sentence for the person, with what it has in backticks as code.
pub fn sentence(message: &str) -> Markup {
    let mut text = printable(for_person(message).trim());
    let starts_with_word =
        text.split(' ').next().is_some_and(|word| !word.contains(['.', '/', '_']));
    if let Some(first) = text.get_mut(..1).filter(|_| starts_with_word) {
        first.make_ascii_uppercase();
    }
    if !text.is_empty() && !text.ends_with(['.', '?', '…']) {
        text.push('.');
    }
    html! {
        @for (index, part) in text.split('`').enumerate() {
            @if index % 2 == 1 { code { (part) } } @else { (part) }
        }
    }
}

pub fn warnings(warnings: &[Warning]) -> Markup {
    html! { @for warning in warnings { p.warning { (sentence(&warning.message)) } } }
}

/// Until a time in seconds since 1970; zero once it has passed.
pub fn seconds_until(time: i64) -> i64 {
    time.saturating_sub((Date::now() / 1000.0) as i64).max(0)
}

/// "45 s", "12 min", "3 h 59 min".
pub fn duration(seconds: i64) -> String {
    match (seconds / 3600, seconds / 60 % 60) {
        (0, 0) => format!("{seconds} s"),
        (0, minutes) => format!("{minutes} min"),
        (hours, 0) => format!("{hours} h"),
        (hours, minutes) => format!("{hours} h {minutes} min"),
    }
}

/// The day of a time in seconds since 1970, as the person's language has it.
pub fn day(time: i64) -> String {
    Date::new(&JsValue::from_f64(time as f64 * 1000.0))
        .to_locale_date_string(
            "default",
            &JSON::parse(r#"{"dateStyle": "medium"}"#).unwrap_or_default(),
        )
        .into()
}

/// An RFC 3339 time as the person's clock and language have it. Today's needs no date.
pub fn moment(time: &str) -> Markup {
    let date = Date::new(&JsValue::from_str(time));
    let style = if date.to_date_string() == Date::new_0().to_date_string() {
        r#"{"timeStyle": "medium"}"#
    } else {
        r#"{"dateStyle": "medium", "timeStyle": "short"}"#
    };
    let local = date.to_locale_string("default", &JSON::parse(style).unwrap_or_default());
    html! { time datetime=(time) title=(time) { (String::from(local)) } }
}
