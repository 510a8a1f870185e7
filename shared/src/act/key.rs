//! The keys that an agent may press. None reaches the clipboard, or is a shortcut of the browser's.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::de::value::{Error, StrDeserializer};
use serde::{Deserialize, Serialize};

use crate::spelling::carried_as_string;

/// With Control or Meta: the clipboard's, and those of the browser's tabs, windows and tools.
const RESERVED: &str = "cvxltnwqprojh";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Key {
    Enter,
    Tab,
    Escape,
    Space,
    Backspace,
    Delete,
    ArrowUp,
    ArrowDown,
    ArrowLeft,
    ArrowRight,
    Home,
    End,
    PageUp,
    PageDown,
    F2,
    #[serde(skip)]
    Character(char),
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub enum Modifier {
    #[serde(alias = "Ctrl")]
    Control,
    Meta,
    Alt,
    Shift,
}

/// A key, and those that are held down with it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Chord {
    pub modifiers: Vec<Modifier>,
    pub key: Key,
}

carried_as_string!(Chord);

/// Neither repeats the input, which may be text that was meant for a field.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadChord {
    #[error(
        "give one character, or Enter, Tab, Escape, Space, Backspace, Delete, ArrowUp, ArrowDown, ArrowLeft, \
        ArrowRight, Home, End, PageUp, PageDown or F2, after any of Control+, Meta+, Alt+ and Shift+; text is for waybill_fill"
    )]
    Unknown,
    #[error("that chord is the clipboard's or the browser's, and only the page's own are pressed")]
    Reserved,
}

impl Chord {
    pub fn holds(&self, modifier: Modifier) -> bool {
        self.modifiers.contains(&modifier)
    }

    /// Whether Control or Meta is held.
    pub fn is_command(&self) -> bool {
        self.holds(Modifier::Control) || self.holds(Modifier::Meta)
    }

    /// Whether it can send a form.
    pub fn may_send(&self) -> bool {
        matches!(self.key, Key::Enter | Key::Space) || self.is_command()
    }

    fn is_reserved(&self) -> bool {
        let (has_alt, has_shift) = (self.holds(Modifier::Alt), self.holds(Modifier::Shift));
        match self.key {
            // With Alt it is an access key, which works a control that nobody has looked at.
            Key::Character(_) if has_alt => true,
            // Another alphabet's letter could stand on the key of a reserved one.
            Key::Character(c) if self.is_command() => {
                let c = c.to_ascii_lowercase();
                !c.is_ascii() || RESERVED.contains(c) || (has_shift && c == 'i')
            }
            Key::Delete => has_shift,
            Key::Tab | Key::PageUp | Key::PageDown => self.is_command() || has_alt,
            Key::ArrowLeft | Key::ArrowRight | Key::Home | Key::Space => has_alt,
            _ => false,
        }
    }
}

impl From<Key> for Chord {
    fn from(key: Key) -> Self {
        Self {
            modifiers: Vec::new(),
            key: if key == Key::Character(' ') { Key::Space } else { key },
        }
    }
}

impl FromStr for Chord {
    type Err = BadChord;

    fn from_str(text: &str) -> Result<Self, BadChord> {
        fn named<'a, T: Deserialize<'a>>(name: &'a str) -> Result<T, BadChord> {
            T::deserialize(StrDeserializer::<Error>::new(name)).map_err(|_| BadChord::Unknown)
        }
        let (mut modifiers, mut rest) = (Vec::new(), text);
        while let Some((name, after)) = rest.split_once('+').filter(|(name, _)| !name.is_empty()) {
            modifiers.push(named(name)?);
            rest = after;
        }
        modifiers.sort();
        modifiers.dedup();
        let key = match rest.parse::<char>() {
            Ok(c) if !c.is_control() => Key::Character(c),
            _ => named(rest)?,
        };
        let chord = Self { modifiers, ..key.into() };
        if chord.is_reserved() { Err(BadChord::Reserved) } else { Ok(chord) }
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.modifiers.iter().try_for_each(|modifier| write!(f, "{modifier:?}+"))?;
        match self.key {
            Key::Character(c) => write!(f, "{c}"),
            key => key.serialize(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn characters_and_chords_are_read_and_written_alike() {
        for text in [
            "a",
            "é",
            "+",
            "Enter",
            "Shift+Tab",
            "Control+b",
            "Control++",
            "Control+Shift+z",
            "Alt+ArrowDown",
        ] {
            assert_eq!(text.parse::<Chord>().unwrap().to_string(), text);
        }
        assert_eq!(" ".parse(), Ok(Chord::from(Key::Space)));
        for text in ["", "ab", "\n", "F5", "Insert", "Control+", "Hyper+a", "Character"] {
            assert_eq!(text.parse::<Chord>(), Err(BadChord::Unknown), "{text:?}");
        }
    }

    #[test]
    fn the_clipboard_and_the_browser_are_out_of_reach() {
        for text in [
            "Control+v",
            "Meta+C",
            "Ctrl+Shift+v",
            "Control+м",
            "Shift+Delete",
            "Control+l",
            "Control+Tab",
            "Control+Shift+i",
            "Alt+ArrowLeft",
            "Alt+p",
            "Control+Alt+p",
        ] {
            assert_eq!(text.parse::<Chord>(), Err(BadChord::Reserved), "{text}");
        }
    }
}
