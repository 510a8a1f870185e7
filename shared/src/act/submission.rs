//! A submission as the person is asked about it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::inspection::FieldFacts;
use super::{Kind, Target};
use crate::card::without_card_numbers;
use crate::digest::Sha256;
use crate::net::{Origin, is_credential_name, redact};
use crate::text::{printable, shorten};

const MAX_FIELDS: usize = 100;
const MAX_WRITES: usize = 20;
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
    /// What else tells the control apart: the words written on it, or those of its row or its dialog.
    pub context: Vec<String>,
    /// Where a form or link leads, if that is known.
    pub destination: Option<String>,
    pub fields: Vec<Field>,
    /// How many more fields there are than are listed.
    pub unlisted: usize,
    /// Changes with all of the above, with the very element, and with what is masked or cut short.
    pub seal: Sha256,
    /// If the agent has done it already: the requests that are held.
    #[serde(default)]
    pub writes: Vec<Write>,
    /// The page sent those some time after the deed.
    #[serde(default)]
    pub is_late: bool,
    /// What the person would allow, so as not to be asked this again. Empty if they always are.
    #[serde(default)]
    pub kinds: Vec<Kind>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Field {
    pub label: String,
    /// None for a secret.
    pub value: Option<String>,
    /// The page does not show it.
    pub hidden: bool,
    /// If the agent has changed or given it: what it held before.
    #[serde(default)]
    pub was: Option<String>,
}

/// A request that is held.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Write {
    pub method: String,
    pub url: String,
    /// Those of its body.
    pub fields: Vec<Field>,
    pub unlisted: usize,
    /// Some of its body is not text.
    pub has_unread: bool,
    /// How many requests go before it that are not listed, such as one for each key that was typed.
    pub earlier: usize,
}

const TICKED: &str = "ticked";
const UNTICKED: &str = "not ticked";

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
            writes: Vec::new(),
            is_late: false,
            kinds: Vec::new(),
        };
        submission.bind(&[url, gesture, control]);
        submission
    }

    pub(super) fn of(target: &Target, origin: &Origin, gesture: &str, to: Option<&str>) -> Self {
        let Target { facts, control, near, .. } = target;
        let identity = format!("{} {:?}", target.document, facts.node);
        let mut submission = Self::new(origin, &facts.url, gesture, &control.name, &identity);
        let context = [&control.text, near, &facts.dialog].into_iter();
        submission.context = context
            .filter(|words| !words.is_empty() && **words != control.name)
            .map(|words| line(words))
            .collect();
        submission.destination = to.map(address);
        submission.bind(&[&control.text, near, &facts.dialog, to.unwrap_or_default()]);

        // A link sends no fields.
        let sends = facts.posted.is_some() || target.followed_link().is_none();
        let counts =
            |field: &&FieldFacts| !field.disabled && (field.is_filled() || field.was.is_some());
        let mut fields: Vec<_> = facts.fields.iter().filter(counts).filter(|_| sends).collect();
        // So that hidden fields cannot crowd out what matters.
        fields.sort_by_key(|field| (field.was.is_none(), !field.shown));
        for field in fields {
            let is_secret =
                field.secret.is_some() || (!field.shown && is_credential_name(&field.name));
            let told = |value: &str| match (field.kind.as_str(), value) {
                ("checkbox", "") => UNTICKED.to_owned(),
                ("checkbox", _) => TICKED.to_owned(),
                _ => value.to_owned(),
            };
            let value = told(field.choice.as_ref().unwrap_or(&field.value));
            let was = field.was.as_deref().filter(|_| !is_secret).map(told);
            let shown = Field::new(&field.question(), (!is_secret).then_some(&value));
            submission.push(Field {
                hidden: !field.shown,
                was: was.as_deref().map(passage),
                ..shown
            });
            submission.bind(&[&field.name, &field.value, &format!("{:?}", field.secret)]);
        }
        // A server may tell by it which button was pressed.
        if let Some((name, value)) =
            facts.form.as_ref().and_then(|form| form.pressed.as_ref()).filter(|_| to.is_some())
        {
            submission.push(Field { hidden: true, ..Field::new(name, Some(value)) });
            submission.bind(&[name, value]);
        }
        submission
    }

    /// The same deed, once it is done and the page has tried to send `writes`.
    pub fn holding(&self, writes: Vec<Write>, kinds: Option<Vec<Kind>>, seal: Sha256) -> Self {
        let mut held =
            Self { destination: None, unlisted: 0, seal, kinds: Vec::new(), ..self.clone() };
        held.fields.retain(|field| field.was.is_some() && !field.hidden);
        held.list(writes);
        for kind in kinds.into_iter().flatten() {
            if !held.kinds.contains(&kind) {
                held.kinds.push(kind);
            }
        }
        held
    }

    /// Takes in the writes of a later one, so that both are one question.
    pub fn join(&mut self, later: Self) {
        self.list(later.writes);
        self.fields = later.fields;
        (self.gesture, self.control, self.context) = (later.gesture, later.control, later.context);
    }

    fn list(&mut self, writes: Vec<Write>) {
        for write in writes {
            let is_full = self.writes.len() >= MAX_WRITES;
            let replaced = self.writes.pop_if(|last| is_full || write.outdates(last));
            let earlier = write.earlier + replaced.map_or(0, |last| last.earlier + 1);
            self.writes.push(Write { earlier, ..write });
        }
    }

    pub(super) fn add(&mut self, label: &str, value: &str, is_secret: bool) {
        self.push(Field {
            was: Some(String::new()),
            ..Field::new(label, (!is_secret).then_some(value))
        });
        self.bind(&[label, value]);
    }

    /// For the field that the deed is about to fill.
    pub(super) fn foresee(&mut self, own: Option<&FieldFacts>, value: &str, is_secret: bool) {
        let label = own.map_or_else(|| self.control.clone(), FieldFacts::question);
        let listed = self.fields.iter().position(|field| field.label == line(&label));
        let now = listed.map(|at| self.fields.remove(at));
        let is_box = own.is_some_and(|own| own.kind == "checkbox");
        let (unset, value) = match value {
            "true" if is_box => (UNTICKED.to_owned(), TICKED.to_owned()),
            "false" if is_box => (TICKED.to_owned(), UNTICKED.to_owned()),
            _ => (String::new(), value.to_owned()),
        };
        let was = now.filter(|_| !is_box).and_then(|now| now.was.or(now.value)).unwrap_or(unset);
        let field = Field::new(&label, (!is_secret).then_some(&value));
        self.fields.insert(0, Field { was: Some(was).filter(|_| !is_secret), ..field });
        self.bind(&[&value]);
    }

    fn push(&mut self, field: Field) {
        if self.fields.len() < MAX_FIELDS {
            self.fields.push(field);
        } else {
            self.unlisted += 1;
        }
    }

    /// Whether it would send anything that was typed or chosen, beyond ticks.
    pub fn has_entries(&self) -> bool {
        let is_tick = |field: &Field| matches!(field.value.as_deref(), Some(TICKED | UNTICKED));
        self.fields.iter().any(|field| !field.hidden && !is_tick(field))
    }

    /// One field for each member of a tool's input.
    pub(super) fn add_members(&mut self, path: &str, value: &Value) {
        match value {
            Value::Object(members) => members.iter().for_each(|(name, member)| {
                let dot = if path.is_empty() { "" } else { "." };
                self.add_members(&format!("{path}{dot}{name}"), member);
            }),
            Value::String(text) => self.add(path, text, path.to_lowercase().contains("passw")),
            other => self.add(path, &other.to_string(), false),
        }
        self.bind(&[if value.is_string() { "text" } else { "JSON" }]);
    }

    pub(super) fn bind(&mut self, parts: &[&str]) {
        for part in parts {
            self.seal = Sha256::of_parts(&[&self.seal.0, part.as_bytes()]);
        }
    }
}

impl Field {
    fn new(label: &str, value: Option<&str>) -> Self {
        Self { label: line(label), value: value.map(passage), hidden: false, was: None }
    }
}

impl Write {
    pub fn new(method: &str, url: &str) -> Self {
        let (method, url) = (shorten(&line(method), 20), address(url));
        Self { method, url, fields: Vec::new(), unlisted: 0, has_unread: false, earlier: 0 }
    }

    /// Whether it repeats `last`, replaces what that put, or goes on with the words that were typed.
    fn outdates(&self, last: &Self) -> bool {
        let goes_on = |(old, new): (&Field, &Field)| {
            let values = old.value.as_ref().zip(new.value.as_ref());
            old != new
                && values.is_some_and(|(old, new)| {
                    new.starts_with(old) && new.contains(char::is_alphabetic)
                })
        };
        (&self.method, &self.url) == (&last.method, &last.url)
            && (self.method == "PUT"
                || self.fields == last.fields
                || last.fields.iter().zip(&self.fields).any(goes_on))
    }

    /// `value` is None for a secret.
    pub fn add(&mut self, name: &str, value: Option<&str>) {
        if self.fields.len() < MAX_FIELDS {
            self.fields.push(Field::new(if name.is_empty() { "Text" } else { name }, value));
        } else {
            self.unlisted += 1;
        }
    }
}

fn line(text: &str) -> String {
    shorten(printable(text).replace(['\n', '\t'], " ").trim(), MAX_LABEL)
}

fn passage(text: &str) -> String {
    without_card_numbers(shorten(&printable(text), MAX_VALUE))
}

fn address(url: &str) -> String {
    shorten(&printable(&redact(url)), 2 * MAX_LABEL)
}
