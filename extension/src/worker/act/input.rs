//! The mouse and the keyboard. Their events are trusted, as a person's are.

use futures::FutureExt;
use futures::future::join_all;
use serde_json::{Value, json};
use waybill_shared::act::{Button, Chord, Clicking, Key, Modifier, Point, Stroke};
use waybill_shared::wire::Failure;

use super::no_input;
use crate::chrome::{self, debugger, runtime};
use crate::worker::devtools;
use crate::worker::lease::Lease;
use crate::worker::tab::Tab;

pub const MOUSE: &str = "Input.dispatchMouseEvent";
const KEYBOARD: &str = "Input.dispatchKeyEvent";
const ATTEMPTS: u8 = 3;

/// What an editor does on a chord of the platform's.
#[derive(Clone, Copy)]
pub enum Shortcut {
    SelectAll,
    ToEnd,
}

pub async fn hover(lease: &Lease, [x, y]: Point) -> Result<(), Failure> {
    send(lease, [(MOUSE, json!({ "type": "mouseMoved", "x": x, "y": y }))]).await
}

pub async fn click(lease: &Lease, [x, y]: Point, how: &Clicking) -> Result<(), Failure> {
    let (button, held) = if how.button == Button::Left { ("left", 1) } else { ("right", 2) };
    let modifiers = bits(&how.modifiers);
    let clicks = (1..=1 + u8::from(how.is_double)).flat_map(|count| {
        [("mousePressed", held), ("mouseReleased", 0)].map(|(kind, buttons)| {
            (MOUSE, json!({ "type": kind, "x": x, "y": y, "button": button, "buttons": buttons, "clickCount": count, "modifiers": modifiers }))
        })
    });
    // Some pages follow the keys themselves, and do not ask the click.
    let keys = |kind, modifiers| {
        how.modifiers.iter().map(move |key| {
            let key_code = match key {
                Modifier::Shift => 16,
                Modifier::Control => 17,
                Modifier::Alt => 18,
                Modifier::Meta => 91,
            };
            (KEYBOARD, json!({ "type": kind, "key": key, "code": format!("{key:?}Left"), "modifiers": modifiers, "windowsVirtualKeyCode": key_code }))
        })
    };
    send(lease, keys("rawKeyDown", modifiers).chain(clicks).chain(keys("keyUp", 0))).await
}

pub async fn press(lease: &Lease, chord: &Chord) -> Result<(), Failure> {
    // On a Mac these are the work of the menu bar, which no key from here reaches.
    let command = match chord.key {
        _ if !chord.holds(Modifier::Meta) || !runtime::is_mac() => None,
        Key::Character('a') => Some("selectAll"),
        Key::Character('z') => Some(if chord.holds(Modifier::Shift) { "redo" } else { "undo" }),
        Key::ArrowDown => Some("moveToEndOfDocument"),
        _ => None,
    };
    let Stroke { key, code, key_code, text, modifiers } = Stroke::of(chord);
    let event = |kind, text: &str, commands: &[&str]| {
        (
            KEYBOARD,
            json!({ "type": kind, "key": key, "code": code, "text": text, "modifiers": bits(&modifiers), "windowsVirtualKeyCode": key_code, "commands": commands }),
        )
    };
    send(lease, [event("keyDown", &text, command.as_slice()), event("keyUp", "", &[])]).await
}

pub async fn shortcut(lease: &Lease, shortcut: Shortcut) -> Result<(), Failure> {
    let (modifier, end) = match runtime::is_mac() {
        true => (Modifier::Meta, Key::ArrowDown),
        false => (Modifier::Control, Key::End),
    };
    let key = match shortcut {
        Shortcut::SelectAll => Key::Character('a'),
        Shortcut::ToEnd => end,
    };
    press(lease, &Chord { modifiers: vec![modifier], key }).await
}

/// Types over the selection, one key at a time, so that a mask or a list of suggestions hears each.
pub async fn type_out(lease: &Lease, text: &str) -> Result<(), Failure> {
    let starts = lease.tab.state.borrow().starts;
    for character in text.chars() {
        // The next page has nobody to keep the keys to their field.
        if lease.tab.state.borrow().starts != starts {
            break;
        }
        press(lease, &Key::Character(character).into()).await?;
    }
    Ok(())
}

/// Puts text over the selection at one go, as an on-screen keyboard does.
pub async fn write(lease: &Lease, text: &str) -> Result<(), Failure> {
    if text.is_empty() {
        return press(lease, &Key::Backspace.into()).await;
    }
    let key = |kind| json!({ "type": kind, "key": "Unidentified", "windowsVirtualKeyCode": 229 });
    let insertion = ("Input.insertText", json!({ "text": text }));
    send(lease, [(KEYBOARD, key("rawKeyDown")), insertion, (KEYBOARD, key("keyUp"))]).await
}

/// All are sent before any is waited for, so that a dialog cannot leave a key or button held down.
pub async fn send(
    lease: &Lease,
    events: impl IntoIterator<Item = (&'static str, Value)>,
) -> Result<(), Failure> {
    /// Notes the time however the sending ends.
    struct Sending<'a>(&'a Tab);
    impl Drop for Sending<'_> {
        fn drop(&mut self) {
            self.0.input_at.set(js_sys::Date::now());
        }
    }

    let (tab, mut unsent) = (&lease.tab, Vec::from_iter(events));
    tab.input_at.set(f64::INFINITY);
    let _sending = Sending(tab);
    let mut attempts = 1..ATTEMPTS;
    let error = loop {
        let attached = lease.cancel.unless(devtools::attach(tab)).await?;
        let sent = async {
            attached?;
            let sending =
                unsent.iter().map(|(method, event)| debugger::tell(tab.id, method, event.clone()));
            devtools::patiently(join_all(sending).map(Ok)).await
        };
        // Another extension's frame can take the debugger away at any moment. What was under way then has arrived.
        let is_lost = |sent: &chrome::Result<()>| {
            sent.as_ref().is_err_and(|error| !error.0.contains("Detached while"))
        };
        let error = match sent.await {
            Ok(sent) => match sent.into_iter().enumerate().find(|(_, sent)| is_lost(sent)) {
                Some((arrived, Err(error))) => {
                    unsent.drain(..arrived);
                    error
                }
                _ => return Ok(()),
            },
            Err(error) => error,
        };
        if !devtools::has_detached(tab, &error) || attempts.next().is_none() {
            break error;
        }
    };
    if tab.has_closed_itself().await { Ok(()) } else { Err(no_input(&error)) }
}

fn bits(modifiers: &[Modifier]) -> u8 {
    let bit = |modifier: &Modifier| match modifier {
        Modifier::Alt => 1,
        Modifier::Control => 2,
        Modifier::Meta => 4,
        Modifier::Shift => 8,
    };
    modifiers.iter().fold(0, |bits, modifier| bits | bit(modifier))
}
