//! What a page is told of a key. The keyboard is an American one.

use super::{Chord, Key, Modifier};

/// Each key that is no letter or digit: what it types without and with Shift, its `code` and its `keyCode`.
const SIGNS: [(char, char, &str, u8); 11] = [
    (';', ':', "Semicolon", 186),
    ('=', '+', "Equal", 187),
    (',', '<', "Comma", 188),
    ('-', '_', "Minus", 189),
    ('.', '>', "Period", 190),
    ('/', '?', "Slash", 191),
    ('`', '~', "Backquote", 192),
    ('[', '{', "BracketLeft", 219),
    ('\\', '|', "Backslash", 220),
    (']', '}', "BracketRight", 221),
    ('\'', '"', "Quote", 222),
];
const ABOVE_DIGITS: &[u8; 10] = b")!@#$%^&*(";

/// The fields of a `KeyboardEvent`.
#[derive(Debug, PartialEq, Eq)]
pub struct Stroke {
    pub key: String,
    pub code: String,
    pub key_code: u8,
    /// What it types.
    pub text: String,
    pub modifiers: Vec<Modifier>,
}

impl Chord {
    /// What it types into a field.
    pub fn character(&self) -> Option<char> {
        match self.key {
            _ if self.is_command() || self.holds(Modifier::Alt) => None,
            Key::Character(c) if self.holds(Modifier::Shift) => Some(shifted(c)),
            Key::Character(c) => Some(c),
            Key::Space => Some(' '),
            _ => None,
        }
    }
}

impl Stroke {
    pub fn of(chord: &Chord) -> Self {
        let mut modifiers = chord.modifiers.clone();
        let text = match chord.key {
            Key::Enter if !chord.is_command() => Some('\r'),
            _ => chord.character(),
        };
        let (key, code, key_code) = match chord.key {
            Key::Character(c) => {
                let c = match chord.holds(Modifier::Shift) {
                    true => shifted(c),
                    false if chord.is_command() => c.to_ascii_lowercase(),
                    false => c,
                };
                let plain = unshifted(c);
                modifiers.extend((plain != c).then_some(Modifier::Shift));
                let (code, key_code) = place_of(plain);
                (c.to_string(), code, key_code)
            }
            Key::Space => (" ".to_owned(), "Space".to_owned(), 32),
            key => (Chord::from(key).to_string(), Chord::from(key).to_string(), code_of(key)),
        };
        Self { key, code, key_code, text: text.map(String::from).unwrap_or_default(), modifiers }
    }
}

fn shifted(c: char) -> char {
    let above = c.to_digit(10).map(|digit| char::from(ABOVE_DIGITS[digit as usize]));
    let sign = SIGNS.iter().find(|sign| sign.0 == c).map(|sign| sign.1);
    above.or(sign).unwrap_or(c.to_ascii_uppercase())
}

fn unshifted(c: char) -> char {
    let plain = ('0'..='9').chain(SIGNS.map(|sign| sign.0)).find(|plain| shifted(*plain) == c);
    plain.unwrap_or(c.to_ascii_lowercase())
}

/// A character that this keyboard lacks has neither.
fn place_of(plain: char) -> (String, u8) {
    match (plain, plain.to_ascii_uppercase()) {
        ('a'..='z', capital) => (format!("Key{capital}"), capital as u8),
        ('0'..='9', _) => (format!("Digit{plain}"), plain as u8),
        _ => {
            let sign = SIGNS.iter().find(|sign| sign.0 == plain);
            sign.map(|(.., code, key_code)| (code.to_string(), *key_code)).unwrap_or_default()
        }
    }
}

fn code_of(key: Key) -> u8 {
    match key {
        Key::Backspace => 8,
        Key::Tab => 9,
        Key::Enter => 13,
        Key::Escape => 27,
        Key::Space => 32,
        Key::PageUp => 33,
        Key::PageDown => 34,
        Key::End => 35,
        Key::Home => 36,
        Key::ArrowLeft => 37,
        Key::ArrowUp => 38,
        Key::ArrowRight => 39,
        Key::ArrowDown => 40,
        Key::Delete => 46,
        Key::F2 => 113,
        Key::Character(c) => place_of(unshifted(c)).1,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_character_comes_from_its_own_key() {
        for (chord, expected) in [
            ("a", ("a", "KeyA", 65, "a", false)),
            ("A", ("A", "KeyA", 65, "A", true)),
            ("@", ("@", "Digit2", 50, "@", true)),
            (".", (".", "Period", 190, ".", false)),
            ("é", ("é", "", 0, "é", false)),
            ("Shift+/", ("?", "Slash", 191, "?", true)),
            ("Control+B", ("b", "KeyB", 66, "", false)),
            ("Enter", ("Enter", "Enter", 13, "\r", false)),
        ] {
            let Stroke { key, code, key_code, text, modifiers } =
                Stroke::of(&chord.parse().unwrap());
            assert_eq!(
                (&*key, &*code, key_code, &*text, modifiers.contains(&Modifier::Shift)),
                expected
            );
        }
    }
}
