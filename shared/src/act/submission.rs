//! A submission as the person is asked about it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Target;
use crate::card::without_card_numbers;
use crate::digest::Sha256;
use crate::net::{Origin, is_credential_name, redact};
use crate::text::{printable, shorten};

const MAX_FIELDS: usize = 100;
// In bytes.
const MAX_VALUE: usize = 8000;
const MAX_LABEL: usize = 200;

/// Every string but `origin` and `gesture` is the page's or the agent's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Submission {
    pub origin: Origin,
    pub url: String,
    /// What the agent would do, as in "click the button".
    pub gesture: String,
    /// The name of what it would do that to.
    pub control: String,
    /// What else tells the control apart: the words written on it, or those of its row.
    pub context: Vec<String>,
    /// Where a form or link leads, if that is known.
    pub destination: Option<String>,
    pub fields: Vec<Field>,
    /// How many more fields there are than are listed.
    pub unlisted: usize,
    /// Changes with all of the above, with the very element, and with what is masked or cut short.
    pub seal: Sha256,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Field {
    pub label: String,
    /// None for a secret.
    pub value: Option<String>,
    /// The page does not show it.
    pub hidden: bool,
}

impl Submission {
    /// `identity` holds the document's random id, so the seal gives away nothing that is masked.
    pub(super) fn new(
        origin: &Origin,
        url: &str,
        gesture: &str,
        control: &str,
        identity: &str,
    ) -> Self {
        let mut submission = Self {
            origin: origin.clone(),
            url: address(url),
            gesture: gesture.to_owned(),
            control: line(control),
            context: Vec::new(),
            destination: None,
            fields: Vec::new(),
            unlisted: 0,
            seal: Sha256::of(identity),
        };
        submission.bind(&[url, gesture, control]);
        submission
    }

    pub(super) fn of(target: &Target, origin: &Origin, gesture: &str, to: Option<&str>) -> Self {
        let Target { facts, control, near, .. } = target;
        let identity = format!("{} {:?}", target.document, facts.node);
        let mut submission = Self::new(origin, &facts.url, gesture, &control.name, &identity);
        let context = [&control.text, near].into_iter();
        submission.context = context
            .filter(|words| !words.is_empty() && **words != control.name)
            .map(|words| line(words))
            .collect();
        submission.destination = to.map(address);
        submission.bind(&[&control.text, near, to.unwrap_or_default()]);

        // A link sends no fields. What is on view comes first, so that hidden fields cannot crowd it out.
        let fields = facts.fields.iter().filter(|field| {
            field.is_filled() && (facts.posted.is_some() || target.followed_link().is_none())
        });
        let (shown, hidden): (Vec<_>, Vec<_>) = fields.partition(|field| field.shown);
        for field in shown.into_iter().chain(hidden) {
            let label = [&field.label, &field.name, &field.hints]
                .into_iter()
                .find(|label| !label.trim().is_empty());
            let is_secret =
                field.secret.is_some() || (!field.shown && is_credential_name(&field.name));
            let value = match (field.kind.as_str(), field.value.as_str()) {
                ("checkbox" | "radio", "on") => "checked",
                (_, value) => value,
            };
            submission.add(
                label.map_or("(no label)", |label| label),
                value,
                is_secret,
                !field.shown,
            );
            submission.bind(&[&field.name, &format!("{:?}", field.secret)]);
        }
        submission
    }

    pub(super) fn add(&mut self, label: &str, value: &str, is_secret: bool, hidden: bool) {
        self.bind(&[label, value]);
        if self.fields.len() < MAX_FIELDS {
            let value =
                (!is_secret).then(|| without_card_numbers(shorten(&printable(value), MAX_VALUE)));
            self.fields.push(Field { label: line(label), value, hidden });
        } else {
            self.unlisted += 1;
        }
    }

    /// Whether it would send anything that was typed or chosen, beyond ticks.
    pub fn has_entries(&self) -> bool {
        self.fields.iter().any(|field| !field.hidden && field.value.as_deref() != Some("checked"))
    }

    /// One field for each member of a tool's input.
    pub(super) fn add_members(&mut self, path: &str, value: &Value) {
        match value {
            Value::Object(members) => members.iter().for_each(|(name, member)| {
                let dot = if path.is_empty() { "" } else { "." };
                self.add_members(&format!("{path}{dot}{name}"), member);
            }),
            Value::String(text) => {
                self.add(path, text, path.to_lowercase().contains("passw"), false)
            }
            other => self.add(path, &other.to_string(), false, false),
        }
        self.bind(&[if value.is_string() { "text" } else { "JSON" }]);
    }

    pub(super) fn bind(&mut self, parts: &[&str]) {
        for part in parts {
            self.seal = Sha256::of_parts(&[&self.seal.0, part.as_bytes()]);
        }
    }
}

fn line(text: &str) -> String {
    shorten(printable(text).replace(['\n', '\t'], " ").trim(), MAX_LABEL)
}

fn address(url: &str) -> String {
    shorten(&printable(&redact(url)), 2 * MAX_LABEL)
}
