//! One element at the moment of acting on it. `extension/static/inspect.js` writes this shape.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Filling, Place};
use crate::page::{Control, Facts, Frame, Seen, Survey};
use crate::veil::Veil;

/// In CSS pixels from the corner of a frame's viewport.
pub type Point = [f64; 2];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Inspection {
    /// The facts of the element, its fields and whatever covers it, as JSON.
    excerpt: String,
    /// None for the page as a whole.
    pub node: Option<u32>,
    pub url: String,
    /// Where a click would reach it.
    pub point: Option<Point>,
    /// Its left, top, right and bottom.
    pub rect: [f64; 4],
    /// It shows only once the mouse is at `point`.
    pub awaits_mouse: bool,
    /// The probe's number for what its row is about.
    pub item: u32,
    /// For a code with one box a character: this box and those after it.
    boxes: Vec<u32>,
    /// A part of its text can be selected.
    pub selects_parts: bool,
    pub(super) is_password: bool,
    is_sealed: bool,
    /// The controls around it or inside it that a click on it works too.
    others: Vec<u32>,
    /// The words of the card or row that it is in.
    pub around: String,
    /// The first words of the page's own dialog that it is in.
    pub(super) dialog: String,
    cover: Option<u32>,
    pub hovered: bool,
    pub has_focus: bool,
    /// The URL of the link that it is, or is in.
    pub link: Option<String>,
    /// That is only a fragment, which names neither a place in the page nor a route.
    pub(super) leads_nowhere: bool,
    /// The HTTP method that a framework's attribute gives it.
    pub(super) verb: Option<String>,
    pub(super) form: Option<Form>,
    /// It is a submit button, or is in one.
    pub(super) submits: bool,
    /// Where a script posted a form when it was last used.
    pub(super) posted: Option<String>,
    /// Those of its form, or else all that are in no form.
    pub(super) fields: Vec<FieldFacts>,
    /// The URLs of the frames on view among those fields.
    pub(super) frames: Vec<String>,
}

#[derive(Default, Deserialize)]
pub(super) struct Form {
    pub method: Option<String>,
    pub action: Option<String>,
    submitter: Option<u32>,
    /// That button's name and value, if it has a name.
    #[serde(default)]
    pub pressed: Option<(String, String)>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct FieldFacts {
    pub node: u32,
    pub name: String,
    /// Its id, `autocomplete` and placeholder.
    pub hints: String,
    pub kind: String,
    pub shown: bool,
    pub disabled: bool,
    /// Empty for a box that is not ticked.
    pub value: String,
    /// For a radio button or a list: the words of what is chosen.
    pub choice: Option<String>,
    /// If it has changed since the agent came, or since it was last sent: its value or choice then.
    pub was: Option<String>,
    /// For a radio button, its group's legend. For a field in a row, the row's words.
    pub group: String,
    /// In place of a secret's value: a number that changes with it, and is 0 while it is empty.
    pub secret: Option<u32>,
    /// Its accessible name.
    #[serde(skip)]
    pub label: String,
}

impl FieldFacts {
    /// What the page asks with it.
    pub fn question(&self) -> String {
        let own = if self.kind == "radio" { "" } else { self.label.trim() };
        match (own, self.group.trim()) {
            ("", "") => [&self.name, &self.hints]
                .into_iter()
                .map(|words| words.trim())
                .find(|words| !words.is_empty())
                .unwrap_or("(no label)")
                .to_owned(),
            ("", words) | (words, "") => words.to_owned(),
            (own, group) if own.contains(group) || group.contains(own) => own.to_owned(),
            (own, group) => format!("{own} ({group})"),
        }
    }

    pub fn is_filled(&self) -> bool {
        !self.value.trim().is_empty() || self.secret.is_some_and(|serial| serial > 0)
    }
}

/// An inspection, understood.
#[derive(Default)]
pub struct Target {
    pub facts: Inspection,
    /// The browser's id for its document.
    pub document: String,
    /// Its document's, which is "null" in a sandbox.
    pub origin: String,
    pub control: Control,
    pub is_shown: bool,
    /// For an editor: the text that a person sees in it.
    drawn: Option<String>,
    /// What is in the way of a click.
    pub cover: Option<String>,
    /// The words of its row or list item.
    pub(super) near: String,
    /// The button that submits its form.
    pub(super) submitter: Option<Control>,
    pub(super) others: Vec<Control>,
    /// It is a field with one of the person's secrets in it.
    pub(super) holds_secret: bool,
}

impl Target {
    pub fn read(json: &str, document: &str, veil: &Veil) -> serde_json::Result<Self> {
        let mut facts: Inspection = serde_json::from_str(json)?;
        let excerpt = Facts::read(&std::mem::take(&mut facts.excerpt), document, veil)?;
        let mut holds_secret = facts.is_sealed;
        for field in &mut facts.fields {
            holds_secret |= veil.cover(&mut field.value) && Some(field.node) == facts.node;
            for words in field.was.iter_mut().chain(&mut field.choice).chain([&mut field.group]) {
                veil.cover(words);
            }
        }
        for (_, value) in facts.form.iter_mut().flat_map(|form| &mut form.pressed) {
            veil.cover(value);
        }
        let action = facts.form.iter_mut().flat_map(|form| &mut form.action);
        for address in
            action.chain(&mut facts.link).chain(&mut facts.posted).chain([&mut facts.url])
        {
            veil.cover(address);
        }
        let frame = Frame { facts: excerpt, children: BTreeMap::new() };
        let seen = Seen::of(&frame);
        let survey = Survey::of(&seen);
        for field in &mut facts.fields {
            field.label = survey.control(field.node).map(|field| field.name).unwrap_or_default();
        }
        let control = facts.node.and_then(|node| survey.control(node)).unwrap_or_default();
        Ok(Self {
            document: document.to_owned(),
            origin: frame.facts.origin.clone(),
            is_shown: facts.node.is_none_or(|node| survey.shows(node)),
            drawn: facts
                .node
                .filter(|_| control.is_editor || control.is_faced)
                .and_then(|node| survey.drawn_text(node)),
            control,
            cover: facts.cover.and_then(|node| survey.describe(node)),
            near: facts.node.map(|node| survey.row_of(node)).unwrap_or_default(),
            submitter: facts.form.as_ref().and_then(|form| survey.control(form.submitter?)),
            others: facts.others.iter().filter_map(|node| survey.control(*node)).collect(),
            holds_secret,
            facts,
        })
    }

    /// What may be told of the text that the probe has read in it. An editor can hold words that nobody sees.
    pub fn seen_of(&self, held: String) -> String {
        let letters = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).collect::<String>();
        self.drawn.clone().filter(|drawn| !letters(drawn).contains(&letters(&held))).unwrap_or(held)
    }

    /// Each box with its character, if it is the first of as many boxes as the text has characters.
    pub fn boxes_for(&self, filling: &Filling) -> Option<Vec<(u32, char)>> {
        let characters: Vec<_> =
            filling.text.chars().filter(|c| !c.is_whitespace() && *c != '-').collect();
        let fits = filling.place == Place::Whole
            && characters.len() > 1
            && characters.len() == self.facts.boxes.len();
        fits.then(|| self.facts.boxes.iter().copied().zip(characters).collect())
    }

    /// The name under which it is sent, if it is a field.
    pub fn field_name(&self) -> Option<&str> {
        self.own_field().map(|field| field.name.as_str()).filter(|name| !name.is_empty())
    }

    pub fn is_secret_field(&self) -> bool {
        self.own_field().is_some_and(|field| field.secret.is_some())
    }

    pub(super) fn own_field(&self) -> Option<&FieldFacts> {
        self.facts.fields.iter().find(|field| Some(field.node) == self.facts.node)
    }
}
