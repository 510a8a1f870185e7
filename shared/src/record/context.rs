//! Optional records: how a capture was obtained, what a run set out to do, and a claim's lens.

use serde::{Deserialize, Serialize};

/// How a capture came about, when not by a browser loading the page just then.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Obtained {
    /// `public_access`, `api_terms`, `public_archive` or `earlier_capture`.
    pub basis: String,
    /// The basis in words. For an API they are the person's own.
    pub statement: String,
    /// The address asked for, if redirects led to another.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub requested_url: Option<String>,
    /// Which artifact the text was derived from, and how.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text_from: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub archive_url: Option<String>,
    /// When the archive says that it saw the page.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub archived_at: Option<String>,
    /// When this copy joined its run. `captured_at` stays that of the first capture.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reused_at: Option<String>,
}

/// What a run set out to do, stated before its first capture.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plan {
    pub planned_at: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub intent: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub criteria: Vec<String>,
    /// Every claim of the run has a type of this lens.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lens: Option<String>,
}

/// The rule that a claim met. It travels with the claim, so a verifier needs no lens file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lensed {
    pub name: String,
    pub rule: Rule,
    /// The sources that met it, each as the position of its first quote in `evidence`.
    pub counted: Vec<usize>,
}

/// What a lens asks of one type of claim.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rule {
    /// How many independent sources must each meet the rest.
    pub sources: usize,
    /// `figure` or `price`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quotes_show: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub min_words: Option<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub statement_has_one_of: Vec<String>,
}
