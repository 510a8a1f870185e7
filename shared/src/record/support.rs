//! Whether passages support a statement. It is signed advice: no verifier works it out again.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::spelling::shown_as_serialized;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Support {
    pub verdict: Ruling,
    pub reasons: Vec<Reason>,
    /// The model that read the passages, or `words` if only words and figures were compared.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub method: Option<String>,
}

/// What became of a statement, worst first.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Ruling {
    Contradicted,
    Misquoted,
    Unsupported,
    PartlySupported,
    SourceUnavailable,
    Uncited,
    Supported,
    // A verdict that a later release adds reads as this one.
    #[serde(other)]
    Unchecked,
}

shown_as_serialized!(Ruling);

/// Why, in a way that a reader can check.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Reason {
    pub code: String,
    /// It holds no words of a page.
    pub message: String,
    /// The page's words, or its address, that the message is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub shown: Option<String>,
}

/// How many statements have each verdict.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(description = "")]
pub struct Tally(#[schemars(with = "BTreeMap<String, usize>")] BTreeMap<Ruling, usize>);

impl Support {
    pub const WORDS: &str = "words";

    /// For a statement that nothing has read against a source.
    pub fn unread(verdict: Ruling, reasons: Vec<Reason>) -> Self {
        Self { verdict, reasons, method: None }
    }

    /// For an agent, to whom a page's words go only under `untrusted`.
    #[must_use]
    pub fn without_page_text(mut self) -> Self {
        self.reasons.iter_mut().for_each(|reason| reason.shown = None);
        self
    }
}

impl Ruling {
    /// Whether a statement cites something, and is not shown to follow from it.
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Supported | Self::Uncited)
    }

    /// For a person.
    pub fn words(self) -> String {
        self.to_string().replace('_', " ")
    }

    /// The class that colours it: `good`, `bad`, `doubt` or `plain`.
    pub fn tone(self) -> &'static str {
        match self {
            Self::Supported => "good",
            Self::Contradicted | Self::Misquoted | Self::Unsupported => "bad",
            Self::PartlySupported | Self::SourceUnavailable | Self::Unchecked => "doubt",
            Self::Uncited => "plain",
        }
    }
}

impl Reason {
    pub fn new(code: &str, message: impl Into<String>) -> Self {
        Self { code: code.to_owned(), message: message.into(), shown: None }
    }

    #[must_use]
    pub fn showing(self, shown: &str) -> Self {
        Self { shown: Some(shown.to_owned()), ..self }
    }
}

impl Tally {
    pub fn iter(&self) -> impl Iterator<Item = (Ruling, usize)> {
        self.0.iter().map(|(ruling, count)| (*ruling, *count))
    }

    pub fn of(&self, ruling: Ruling) -> usize {
        self.0.get(&ruling).copied().unwrap_or(0)
    }

    pub fn failures(&self) -> usize {
        self.iter().filter(|(ruling, _)| ruling.is_failure()).map(|(_, count)| count).sum()
    }

    /// Of an answer's statements, in a sentence without its full stop.
    pub fn headline(&self) -> String {
        let supported = self.of(Ruling::Supported);
        match (supported, supported + self.failures()) {
            (_, 0) => "No statement cites a source".to_owned(),
            (1, 1) => "The one cited statement is supported".to_owned(),
            (_, 1) => "The one cited statement is not supported".to_owned(),
            (1, cited) => format!("1 of {cited} cited statements is supported"),
            (_, cited) => format!("{supported} of {cited} cited statements are supported"),
        }
    }
}

impl FromIterator<Ruling> for Tally {
    fn from_iter<I: IntoIterator<Item = Ruling>>(rulings: I) -> Self {
        let mut tally = BTreeMap::new();
        rulings.into_iter().for_each(|ruling| *tally.entry(ruling).or_default() += 1);
        Self(tally)
    }
}

/// The message, with what it shows.
impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.shown {
            Some(shown) => write!(f, "{}: “{shown}”", self.message.trim_end_matches('.')),
            None => f.write_str(&self.message),
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = self.iter().map(|(ruling, count)| format!("{count} {}", ruling.words()));
        f.write_str(&parts.collect::<Vec<_>>().join(", "))
    }
}
