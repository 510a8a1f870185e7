//! Long messages, in pieces.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The most bytes of JSON in a message. The largest is a capture, with its pictures in base64.
const MAX_MESSAGE: usize = 256 << 20;

/// One native message: a piece of a message's JSON.
///
/// The browser closes the port on a message over 1 MiB, so long ones travel in pieces.
#[derive(Debug, Serialize, Deserialize)]
pub struct Piece {
    text: String,
    more: bool,
}

impl Piece {
    /// Escaping JSON again at most doubles it.
    const MAX_BYTES: usize = 400_000;

    pub fn split(message: &impl Serialize) -> serde_json::Result<Vec<Self>> {
        let json = serde_json::to_string(message)?;
        ensure_fits(json.len())?;
        let mut pieces = Vec::new();
        let mut rest = json.as_str();
        while !rest.is_empty() {
            let (text, after) = rest.split_at(rest.floor_char_boundary(Self::MAX_BYTES));
            pieces.push(Self { text: text.to_owned(), more: !after.is_empty() });
            rest = after;
        }
        Ok(pieces)
    }
}

/// Puts pieces back together.
#[derive(Default)]
pub struct Assembler(String);

impl Assembler {
    /// The message, if `piece` was its last.
    pub fn push<T: DeserializeOwned>(&mut self, piece: &Piece) -> serde_json::Result<Option<T>> {
        ensure_fits(self.0.len() + piece.text.len()).inspect_err(|_| *self = Self::default())?;
        self.0.push_str(&piece.text);
        if piece.more {
            return Ok(None);
        }
        serde_json::from_str(&std::mem::take(&mut self.0)).map(Some)
    }
}

fn ensure_fits(bytes: usize) -> serde_json::Result<()> {
    if bytes <= MAX_MESSAGE {
        return Ok(());
    }
    Err(serde::de::Error::custom(format!("the message is larger than {} MiB", MAX_MESSAGE >> 20)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_message_travels_in_pieces_under_the_browsers_limit() {
        let message = "\"é\\".repeat(500_000);
        let mut assembler = Assembler::default();
        let mut received = None;
        for piece in Piece::split(&message).unwrap() {
            assert!(serde_json::to_vec(&piece).unwrap().len() < 1 << 20);
            assert_eq!(received, None);
            received = assembler.push::<String>(&piece).unwrap();
        }
        assert_eq!(received, Some(message));
    }

    #[test]
    fn pieces_without_end_are_refused_at_the_limit_and_forgotten() {
        let (mut assembler, piece) =
            (Assembler::default(), Piece { text: " ".repeat(1 << 20), more: true });
        (0..256).for_each(|_| assert_eq!(assembler.push::<u8>(&piece).unwrap(), None));
        assert!(assembler.push::<u8>(&piece).unwrap_err().to_string().contains("256 MiB"));
        assert_eq!(assembler.push(&Piece::split(&7).unwrap()[0]).unwrap(), Some(7));
    }
}
