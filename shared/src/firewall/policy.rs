//! The person's standing rules for one audience or recipient.

use serde::{Deserialize, Serialize};

/// A table of `config.toml`. The default, for whoever has none, restricts nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Policy {
    /// The only purposes that it may give. An empty list allows none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub purposes: Option<Vec<String>>,
    /// The only claims that it may ask for, each with all that is nested in it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub claims: Option<Vec<String>>,
    /// Of pages from the personal browser, it gets only the cited sentences.
    pub cited_only: bool,
}

impl Policy {
    /// Case and spacing are forgiven, since a person typed the list.
    pub(super) fn allows_purpose(&self, purpose: &str) -> bool {
        let words = |text: &str| text.split_whitespace().map(str::to_lowercase).collect::<Vec<_>>();
        self.purposes.as_ref().is_none_or(|all| all.iter().any(|it| words(it) == words(purpose)))
    }

    pub(super) fn allows_claim(&self, name: &str) -> bool {
        self.claims.as_ref().is_none_or(|all| all.iter().any(|allowed| is_within(name, allowed)))
    }
}

/// Whether the claim `name` is `outer`, or is nested in it.
pub(super) fn is_within(name: &str, outer: &str) -> bool {
    name.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}
