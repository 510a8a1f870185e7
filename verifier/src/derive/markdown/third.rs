//! `markdown/3`: the second, once what stands after a shadow root is back in its slots.

use std::collections::HashMap;

use crate::derive::markup::{Token, escape, tokens, unescape};

pub const SLOT: &str = "data-waybill-slot";

pub fn of(html: &str) -> String {
    super::second::of(&in_reading_order(html, 8))
}

fn in_reading_order(html: &str, depth: u8) -> String {
    // The tokens of the document, under no name, and those of each slot.
    let (mut pieces, mut open) = (HashMap::<_, Vec<_>>::new(), Vec::new());
    for (token, source) in tokens(html) {
        let comment = |start| source.strip_prefix(start).and_then(|rest| rest.strip_suffix("-->"));
        match (comment("<!--slot "), comment("<!--/slot ")) {
            (Some(slot), _) => open.push(slot),
            (_, Some(_)) => _ = open.pop(),
            _ => pieces.entry(open.last().copied()).or_default().push((token, source)),
        }
    }
    let (mut out, mut reading) =
        (String::new(), Vec::from_iter(pieces.remove(&None).map(Vec::into_iter)));
    while let Some(piece) = reading.last_mut() {
        match piece.next() {
            None => _ = reading.pop(),
            Some((Token::Open(tag), source)) => {
                let value = |name| {
                    tag.attributes.iter().find(|(own, _)| *own == name).map(|(_, value)| *value)
                };
                match value("srcdoc").filter(|frame| depth > 0 && frame.contains(SLOT)) {
                    Some(frame) => {
                        out += &source.replacen(
                            frame,
                            &escape(&in_reading_order(&unescape(frame), depth - 1)),
                            1,
                        )
                    }
                    None => out += source,
                }
                reading.extend(
                    value(SLOT).and_then(|slot| pieces.remove(&Some(slot))).map(Vec::into_iter),
                );
            }
            Some((_, source)) => out += source,
        }
    }
    out
}
