//! What an agent can do to one element.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Attachment, Chord, Modifier};
use crate::element::Handle;
use crate::net::Origin;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Gesture {
    Click(Clicking),
    Hover,
    Drag { to: Handle, at: Option<Edge> },
    Fill(Filling),
    Press(Chord),
    Upload(Attachment),
}

impl Gesture {
    pub fn click() -> Self {
        Self::Click(Clicking::default())
    }
}

/// By default, one click of the left button.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Clicking {
    pub is_double: bool,
    pub button: Button,
    pub modifiers: Vec<Modifier>,
    /// A file that it leads to is handed to the host.
    pub keeps_download: bool,
}

// The middle one is missing, since on Linux it pastes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Button {
    #[default]
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Edge {
    Before,
    After,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Filling {
    pub text: String,
    pub place: Place,
    /// The text is a secret of the person's, which only this origin may have.
    pub secret_of: Option<Origin>,
    /// In a field that suggests options, the one with this label is chosen too.
    pub chooses: bool,
}

impl Filling {
    pub fn whole(text: &str) -> Self {
        Self { text: text.to_owned(), place: Place::Whole, secret_of: None, chooses: false }
    }
}

/// Where in a field the text goes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Place {
    Whole,
    End,
    /// In place of these words.
    Over(String),
}
