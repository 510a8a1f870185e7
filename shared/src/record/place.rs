//! Where in its capture a quote stands.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Passage;
use crate::spelling::shown_as_serialized;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Place {
    /// The headings of its row in a table, outermost first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub row: Vec<Passage>,
    /// Those of its columns.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub column: Vec<Passage>,
    /// Counting from 1, in a document that has pages.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub occurrence: Option<Occurrence>,
}

impl Place {
    /// Each fact with its name, for a person.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let joined = |headings: &[Passage]| {
            let words = headings.iter().map(|heading| heading.text.replace(['\n', '\t'], " "));
            Some(words.collect::<Vec<_>>().join(" / ")).filter(|words| !words.is_empty())
        };
        let facts = [
            ("Row", joined(&self.row)),
            ("Column", joined(&self.column)),
            ("Page", self.page.map(|page| page.to_string())),
            ("Occurrence", self.occurrence.as_ref().map(Occurrence::to_string)),
        ];
        facts.into_iter().filter_map(|(name, fact)| Some((name, fact?))).collect()
    }
}

/// Which of several equal passages was signed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Occurrence {
    /// Counting from 1.
    pub number: usize,
    pub of: usize,
    /// `selection`, `near`, `statement`, or `order` if nothing told them apart.
    pub chosen_by: String,
}

impl fmt::Display for Occurrence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let how = match self.chosen_by.as_str() {
            "selection" => ", as selected",
            "near" => ", as the claim's author named it",
            "statement" => ", which best fits the statement",
            _ => "",
        };
        write!(f, "{} of {}{how}", self.number, self.of)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ChosenBy {
    Selection,
    Near,
    Statement,
    Order,
}

shown_as_serialized!(ChosenBy);
