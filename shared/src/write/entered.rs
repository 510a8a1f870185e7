//! What an agent has put into a page, so that it is recognised on its way out.

use serde_json::Value;

use super::outgoing::Outgoing;
use crate::act::{Gesture, Target};

const MAX_TEXTS: usize = 200;
// In bytes.
/// Anything shorter is a part of too many other values.
const DISTINCT: usize = 3;
/// A word this long is sought by itself, since a page may take a text apart.
const LONG_WORD: usize = 6;
const MAX_WORDS: usize = 50;

#[derive(Default)]
pub struct Entered {
    /// In lower case. The last grows while characters are pressed one by one.
    texts: Vec<String>,
    is_pressing: bool,
    /// The names of the fields that it has worked.
    fields: Vec<String>,
    /// What it has typed into fields for passwords.
    secrets: Vec<String>,
}

impl Entered {
    pub fn note_gesture(&mut self, target: &Target, gesture: &Gesture) {
        let name =
            target.field_name().filter(|name| !self.fields.iter().any(|known| known == name));
        self.fields.extend(name.map(str::to_owned));
        match gesture {
            Gesture::Fill(filling) if !target.control.role.is_toggle() => {
                self.note(&filling.text);
                self.secrets.extend(target.is_secret_field().then(|| filling.text.clone()));
            }
            Gesture::Upload(file) => self.note(&file.name),
            Gesture::Press(chord) => {
                let Some(character) = chord.character() else { return };
                let before = self.texts.pop_if(|_| self.is_pressing).unwrap_or_default();
                self.note(&format!("{before}{character}"));
                self.is_pressing = true;
            }
            _ => self.is_pressing = false,
        }
    }

    /// A site tool's input.
    pub fn note_json(&mut self, value: &Value) {
        match value {
            Value::String(text) => self.note(text),
            Value::Array(items) => items.iter().for_each(|item| self.note_json(item)),
            Value::Object(members) => members.values().for_each(|member| self.note_json(member)),
            Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
    }

    pub fn note(&mut self, text: &str) {
        self.is_pressing = false;
        if self.texts.len() >= MAX_TEXTS {
            self.texts.remove(0);
        }
        self.texts.push(text.to_lowercase());
    }

    /// What cannot be read may hold anything.
    pub fn is_carried_by(&self, request: &Outgoing) -> bool {
        let in_path = url::form_urlencoded::parse(request.url.path().as_bytes());
        (request.body.is_opaque && !self.texts.is_empty())
            || request.members().iter().any(|(name, value)| self.is_in(name, value))
            || request.own_headers().any(|(_, value)| self.is_in("", value))
            || in_path.into_iter().any(|(path, _)| self.is_in("", &path))
    }

    pub(super) fn is_in(&self, name: &str, value: &str) -> bool {
        let value = value.to_lowercase();
        let holds = |text: &str| {
            let words = text.split(|c: char| !c.is_alphanumeric());
            value == text
                || (text.len() >= DISTINCT && value.contains(text))
                // It was sent between two keys.
                || (value.len() >= DISTINCT && text.starts_with(&value))
                || words.filter(|word| word.len() >= LONG_WORD).take(MAX_WORDS).any(|word| value.contains(word))
        };
        self.fields.iter().any(|field| field == name)
            || self.texts.iter().map(|text| text.trim()).any(|text| !text.is_empty() && holds(text))
    }

    pub(super) fn is_secret(&self, value: &str) -> bool {
        let holds = |secret: &String| value.contains(secret) || secret.starts_with(value);
        !value.is_empty() && self.secrets.iter().any(|secret| !secret.is_empty() && holds(secret))
    }
}
