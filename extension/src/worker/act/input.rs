//! The mouse and the keyboard. Their events are trusted, as a person's are.

use futures::future::try_join_all;
use serde_json::{Value, json};
use waybill_shared::act::{Key, Point};
use waybill_shared::wire::Failure;

use super::no_input;
use crate::chrome::debugger;
use crate::worker::devtools;
use crate::worker::lease::Lease;

const MOUSE: &str = "Input.dispatchMouseEvent";
const KEYBOARD: &str = "Input.dispatchKeyEvent";
const SHIFT: u8 = 8;

pub async fn hover(lease: &Lease, [x, y]: Point) -> Result<(), Failure> {
    send(lease, [(MOUSE, json!({ "type": "mouseMoved", "x": x, "y": y }))]).await
}

pub async fn click(lease: &Lease, [x, y]: Point) -> Result<(), Failure> {
    let event = |kind, buttons| json!({ "type": kind, "x": x, "y": y, "button": "left", "buttons": buttons, "clickCount": 1 });
    send(lease, [(MOUSE, event("mousePressed", 1)), (MOUSE, event("mouseReleased", 0))]).await
}

pub async fn press(lease: &Lease, key: Key) -> Result<(), Failure> {
    let code = if key == Key::ShiftTab { Key::Tab } else { key }.to_string();
    let (name, text) = match key {
        Key::Enter => (code.as_str(), "\r"),
        Key::Space => (" ", " "),
        _ => (code.as_str(), ""),
    };
    let modifiers = if key == Key::ShiftTab { SHIFT } else { 0 };
    let event = |kind, text| json!({ "type": kind, "key": name, "code": code, "text": text, "modifiers": modifiers, "windowsVirtualKeyCode": key.code() });
    send(lease, [(KEYBOARD, event("keyDown", text)), (KEYBOARD, event("keyUp", ""))]).await
}

/// Types over the selection, as an on-screen keyboard does. Suggestion lists wait for its key events.
pub async fn write(lease: &Lease, text: &str) -> Result<(), Failure> {
    if text.is_empty() {
        return press(lease, Key::Backspace).await;
    }
    let key = |kind| json!({ "type": kind, "key": "Unidentified", "windowsVirtualKeyCode": 229 });
    let insertion = ("Input.insertText", json!({ "text": text }));
    send(lease, [(KEYBOARD, key("rawKeyDown")), insertion, (KEYBOARD, key("keyUp"))]).await
}

/// All are sent before any is waited for, so that a dialog cannot leave a key or button held down.
async fn send<const N: usize>(lease: &Lease, events: [(&str, Value); N]) -> Result<(), Failure> {
    let tab = &lease.tab;
    let attached = lease.cancel.unless(devtools::attach(tab)).await?;
    let sent = async {
        attached?;
        let sending = events.map(|(method, event)| debugger::tell(tab.id, method, event));
        devtools::patiently(try_join_all(sending)).await
    };
    match sent.await {
        Err(error) if !tab.state.borrow().closed => Err(no_input(&error)),
        _ => Ok(()),
    }
}
