//! Native messaging: frames, the pieces in them, and the messages that those make.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use waybill_browser::frames;
use waybill_shared::wire::{Outcome, ToBrowser, ToHost};

use super::{Dice, Target, json, lines, page, text};

#[rustfmt::skip]
const WORDS: &[&str] = &[
    "Ok", "Err", "TabGone", "Closed", "Isolated", "Shared", "NewTab", "Click", "public", "null",
    "*.example", "https://[::1]:0", "http://ü.example:65536", "file:///", "https://a@b.example/#c",
    "struck", "note", "editable", "preformatted",
];

pub fn target() -> Target {
    let (mut to_host, to_browser) = (lines("fuzz/to-host.jsonl"), lines("fuzz/to-browser.jsonl"));
    let page = json!({ "origin": "https://a.example", "tab": 1, "document": "D" });
    let call = json!({ "Call": { "page": page, "tool": "waybill_status", "input": "{}" } });
    to_host.push(json!({ "Ask": { "id": 1, "question": call } }));
    // The seeds must keep up with the messages.
    to_host.iter().for_each(|seed| drop(ToHost::deserialize(seed).unwrap()));
    to_browser.iter().for_each(|seed| drop(ToBrowser::deserialize(seed).unwrap()));
    let expected = ["message: read", "message: refused", "stream: read", "stream: refused"];
    Target::new(3000, &expected, move |dice| match dice.below(3) {
        0 => exchange::<ToBrowser>(dice, dice.pick(&to_browser), drop),
        _ => exchange(dice, dice.pick(&to_host), |message| {
            if let ToHost::Done { outcome: Ok(Outcome::Captured(captured)), .. } = message
                && let Some(text) = captured.text
            {
                page::quote(dice, text.content);
            }
        }),
    })
}

fn exchange<T: Serialize + DeserializeOwned>(
    dice: &Dice,
    seed: &Value,
    then: impl Fn(T),
) -> String {
    let is_damaged = dice.one_in(3);
    let message =
        if is_damaged { seed.to_string() } else { json::mutated(dice, &seed.to_string(), WORDS) };
    let mut stream = in_pieces(dice, &message);
    if is_damaged {
        (0..dice.few(3)).for_each(|_| text::mutate_bytes(dice, &mut stream));
    }
    let mut rest = stream.as_slice();
    let read = frames::read::<T>(&mut rest);
    if !is_damaged {
        // Where a message is cut changes nothing, and no byte of it is left for the next.
        let whole = serde_json::from_str::<T>(&message).ok();
        assert_eq!(json!(read.as_ref().ok()), json!(whole));
        assert!(rest.is_empty());
    }
    let kind = if is_damaged { "stream" } else { "message" };
    let Ok(read) = read else { return format!("{kind}: refused") };
    // What one side accepts, it can pass on unchanged.
    let mut again = Vec::new();
    frames::write(&mut again, &read).unwrap();
    assert_eq!(json!(frames::read::<T>(&mut again.as_slice()).unwrap()), json!(read));
    then(read);
    format!("{kind}: read")
}

fn in_pieces(dice: &Dice, mut message: &str) -> Vec<u8> {
    let mut stream = Vec::new();
    for left in (0..dice.few(6)).rev() {
        let end = if left == 0 { message.len() } else { dice.below(message.len()) };
        let (text, rest) = message.split_at(message.floor_char_boundary(end));
        let frame = json!({ "text": text, "more": left > 0 }).to_string();
        stream.extend((frame.len() as u32).to_ne_bytes().into_iter().chain(frame.bytes()));
        message = rest;
    }
    stream
}
