//! One element at the moment of acting on it. `extension/static/inspect.js` writes this shape.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::page::{Control, Facts, Frame, Seen, Survey};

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
    pub value: String,
    /// In place of a secret's value: a number that changes with it, and is 0 while it is empty.
    pub secret: Option<u32>,
    /// Its accessible name.
    #[serde(skip)]
    pub label: String,
}

impl FieldFacts {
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
    /// What is in the way of a click.
    pub cover: Option<String>,
    /// The words of its row or list item.
    pub(super) near: String,
    /// The button that submits its form.
    pub(super) submitter: Option<Control>,
}

impl Target {
    pub fn read(json: &str, document: &str) -> serde_json::Result<Self> {
        let mut facts: Inspection = serde_json::from_str(json)?;
        let excerpt = Facts::read(&std::mem::take(&mut facts.excerpt), document)?;
        let frame = Frame { facts: excerpt, children: BTreeMap::new() };
        let seen = Seen::of(&frame);
        let survey = Survey::of(&seen);
        for field in &mut facts.fields {
            field.label = survey.control(field.node).map(|field| field.name).unwrap_or_default();
        }
        Ok(Self {
            document: document.to_owned(),
            origin: frame.facts.origin.clone(),
            control: facts.node.and_then(|node| survey.control(node)).unwrap_or_default(),
            is_shown: facts.node.is_none_or(|node| survey.shows(node)),
            cover: facts.cover.and_then(|node| survey.describe(node)),
            near: facts.node.map(|node| survey.row_of(node)).unwrap_or_default(),
            submitter: facts.form.as_ref().and_then(|form| survey.control(form.submitter?)),
            facts,
        })
    }
}
