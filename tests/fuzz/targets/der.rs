//! Changes to DER that keep the lengths around them right.

use super::{Dice, text};

/// `bytes` are values one after another. An octet string may hold more of them.
pub fn mutated(dice: &Dice, bytes: &[u8]) -> Vec<u8> {
    let Some(mut values) = split(bytes).filter(|values| !values.is_empty()) else {
        let mut bytes = bytes.to_vec();
        text::mutate_bytes(dice, &mut bytes);
        return bytes;
    };
    // A long value has more in it to change.
    let [one, other] = [(); 2].map(|()| dice.below(values.len()));
    let at = if values[one].1.len() > values[other].1.len() { one } else { other };
    match dice.below(24) {
        0 => dice.rearrange(&mut values),
        1 => values[at].0 = *dice.pick(&[0x01, 0x02, 0x04, 0x06, 0x17, 0x18, 0x30, 0x31, 0xa0]),
        _ => values[at].1 = mutated(dice, &values[at].1),
    }
    values.iter().flat_map(|(tag, content)| encoded(*tag, content)).collect()
}

fn split(mut bytes: &[u8]) -> Option<Vec<(u8, Vec<u8>)>> {
    let mut values = Vec::new();
    while !bytes.is_empty() {
        let (tag, length, rest) = match bytes {
            [tag, length @ ..=0x7f, rest @ ..] | [tag, 0x81, length, rest @ ..] => {
                (tag, usize::from(*length), rest)
            }
            [tag, 0x82, high, low, rest @ ..] => {
                (tag, u16::from_be_bytes([*high, *low]).into(), rest)
            }
            _ => return None,
        };
        values.push((*tag, rest.get(..length)?.to_vec()));
        bytes = &rest[length..];
    }
    Some(values)
}

fn encoded(tag: u8, content: &[u8]) -> Vec<u8> {
    let head = match (content.len() as u16).to_be_bytes() {
        [0, low @ ..=0x7f] => vec![tag, low],
        [0, low] => vec![tag, 0x81, low],
        [high, low] => vec![tag, 0x82, high, low],
    };
    [&head, content].concat()
}
