//! A kind of request, which the person can allow in advance.

use std::fmt;

use serde::{Deserialize, Serialize};
use url::{Position, Url};

use crate::net::Origin;
use crate::text::printable;

/// In bytes. What is longer could not be shown whole.
const MAX_LENGTH: usize = 300;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Kind {
    /// The origin on which the agent acts.
    pub site: Origin,
    pub method: String,
    /// With a `*` for each step that names one record, and only those parameters that name an operation.
    pub address: String,
    /// The control of a form or a link, or the operation that a script names. It may be empty.
    pub name: String,
}

impl Kind {
    pub fn new(site: &Origin, method: &str, url: &str, name: &str) -> Option<Self> {
        let url = Url::parse(url).ok()?;
        let steps = url.path().split('/').map(|step| if names_a_record(step) { "*" } else { step });
        let mut address = url.origin().ascii_serialization() + &steps.collect::<Vec<_>>().join("/");
        for pair in url[Position::BeforeQuery..Position::AfterQuery].split('&') {
            if pair.split_once('=').is_some_and(|(name, value)| Self::is_operation(name, value)) {
                address.push(if address.contains('?') { '&' } else { '?' });
                address.push_str(pair);
            }
        }
        let kind = Self {
            site: site.clone(),
            method: method.to_ascii_uppercase(),
            address,
            name: printable(name),
        };
        (kind.to_string().len() <= MAX_LENGTH).then_some(kind)
    }

    /// Whether a parameter says what an address that serves many purposes is to do.
    pub fn is_operation(name: &str, value: &str) -> bool {
        [
            "action",
            "op",
            "do",
            "cmd",
            "command",
            "method",
            "_method",
            "operationName",
            "task",
            "intent",
        ]
        .contains(&name)
            && value.len() <= 60
            && value.chars().all(|c| c.is_ascii_alphanumeric() || "_-.:/".contains(c))
    }
}

fn names_a_record(step: &str) -> bool {
    let is_version = step.strip_prefix('v').is_some_and(|rest| rest.parse::<u8>().is_ok());
    !is_version && step.contains(|c: char| c.is_ascii_digit() || c == '%')
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.method, self.address)?;
        if self.name.is_empty() { Ok(()) } else { write!(f, " {:?}", self.name) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn records_and_tokens_are_left_out_and_operations_kept() {
        let kind =
            |url| Kind::new(&"https://a.example".parse().unwrap(), "post", url, "Preview").unwrap();
        assert_eq!(
            kind("https://me:pw@a.example/v2/pages/17/edit?nonce=9f&action=draft#top").to_string(),
            "POST https://a.example/v2/pages/*/edit?action=draft \"Preview\""
        );
    }
}
