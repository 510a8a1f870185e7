//! One control: what it is, what it says, and whether a person sees it.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::name::{self, tidy};
use super::{Survey, role};
use crate::element::{Choice, Entry, Role, State};
use crate::page::facts::{Element, Live, Node};
use crate::steering;
use crate::text::shorten;

// In bytes.
const MAX_NAME: usize = 400;
const MAX_VALUE: usize = 200;
const NEAR: usize = 80;
/// How much a name may say beyond what is seen, and how much before it is searched for orders.
const MAX_UNSEEN: usize = 200;
const HARMLESS_UNSEEN: usize = 12;

/// A control as it is at one moment.
#[derive(Clone, Debug, Default)]
pub struct Control {
    pub role: Role,
    pub name: String,
    /// What is written on it, which a page can make differ from its name.
    pub text: String,
    pub entry: Option<Entry>,
    pub state: State,
    pub options: Vec<Choice>,
    /// Changes with its role, name or destination, and with nothing else.
    pub print: u64,
}

impl Survey<'_> {
    /// The element with this number, as a control. One that has no role counts as clickable.
    pub fn control(&self, node: u32) -> Option<Control> {
        let at = self.find(node)?;
        self.control_at(at, role::of(self.element(at)?).unwrap_or_default())
    }

    pub fn shows(&self, node: u32) -> bool {
        self.find(node).is_some_and(|at| self.stand_in(at).is_some())
    }

    /// The other words of the table row or list item that it is in.
    pub fn row_of(&self, node: u32) -> String {
        let is_row = |row: &Element| {
            ["tr", "li"].contains(&&*row.tag)
                || matches!(row.attr("role"), Some("row" | "listitem"))
        };
        let words = self.find(node).and_then(|at| {
            let row =
                self.ancestors(at).take(7).find(|at| self.element(*at).is_some_and(is_row))?;
            let (before, after) = self.text_around(at, row);
            Some(format!("{before} {after}"))
        });
        shorten(&tidy(&words.unwrap_or_default()), MAX_VALUE)
    }

    /// Any element, as in `<div id="cookies"> We use cookies`.
    pub fn describe(&self, node: u32) -> Option<String> {
        let at = self.find(node)?;
        let element = self.element(at)?;
        let attributes = ["id", "role"]
            .into_iter()
            .filter_map(|name| Some(format!(" {name}=\"{}\"", shorten(element.attr(name)?, 40))));
        let (attributes, text) = (attributes.collect::<String>(), shorten(self.text_of(at), 160));
        Some(tidy(&format!("<{}{attributes}> {text}", shorten(&element.tag, 40))))
    }

    pub(super) fn control_at(&self, at: usize, role: Role) -> Option<Control> {
        let (element, live) = (self.element(at)?, self.live(at)?);
        let entry = role::entry(element, role);
        let is_typed = matches!(entry, Some(Entry::Line | Entry::Lines));
        let from_content = role.is_named_by_content() && !is_typed;
        let mut name = name::of(self, at, from_content);
        let mut print = DefaultHasher::new();
        (role, &name, &live.to).hash(&mut print);

        let label = live.labels.iter().find_map(|label| self.find(*label));
        let written = name::caption(element).filter(|_| entry.is_none() && element.tag == "input");
        let holder = Some(at).filter(|_| from_content && element.tag != "input").or(label);
        let text = written.or(holder.map(|holder| self.text_of(holder))).unwrap_or_default();
        let text = if text == name { name.clone() } else { tidy(&shorten(text, MAX_NAME)) };
        // A name can hold words that no person sees, which is where a page would put its orders.
        let unseen = name.len().saturating_sub(text.len());
        let gives_orders = || !steering::passages(&name).is_empty();
        if (unseen > MAX_UNSEEN && !text.is_empty()) || (unseen > HARMLESS_UNSEEN && gives_orders())
        {
            name.clone_from(&text);
        }
        Some(Control {
            role,
            name: if name.len() > MAX_NAME { shorten(&name, MAX_NAME) } else { name },
            text,
            entry,
            state: self.state(at, element, live, entry),
            options: (live.options.iter())
                .map(|option| Choice { label: tidy(&shorten(&option.label, MAX_VALUE)), ..*option })
                .collect(),
            print: print.finish(),
        })
    }

    fn state(&self, at: usize, element: &Element, live: &Live, entry: Option<Entry>) -> State {
        let flag = |name| element.attr(name).map(|value| value.eq_ignore_ascii_case("true"));
        let is = |name| flag(name) == Some(true);
        let mut outer = self.ancestors(at).filter_map(|outer| self.element(outer));
        let is_open = || self.ancestors(at).next().and_then(|at| self.element(at)?.attr("open"));
        let value = match entry {
            Some(Entry::Lines) if element.tag != "textarea" => Some(self.text_of(at)),
            Some(_) => live.value.as_deref(),
            None => element.attr("aria-valuetext").or(element.attr("aria-valuenow")),
        };
        let kind = role::input_type(element);
        let says_more = matches!(entry, Some(Entry::Picker | Entry::File)) || kind == "password";
        State {
            value: value.map(|value| shorten(&tidy(value), MAX_VALUE)).filter(|v| !v.is_empty()),
            filled: live.secret == Some(true),
            kind: says_more.then_some(kind),
            checked: live.checked.or(flag("aria-checked")).or(flag("aria-pressed")),
            mixed: live.mixed || element.attr("aria-checked") == Some("mixed"),
            expanded: flag("aria-expanded")
                .or_else(|| (element.tag == "summary").then(|| is_open().is_some())),
            selected: is("aria-selected"),
            disabled: live.disabled
                || is("aria-disabled")
                || outer.any(|outer| outer.attr("aria-disabled") == Some("true")),
            read_only: entry.is_some()
                && (element.attr("readonly").is_some() || is("aria-readonly")),
            required: element.attr("required").is_some() || is("aria-required"),
            invalid: is("aria-invalid"),
            focused: live.focused,
        }
    }

    /// The element itself, or else the label that is drawn in its place.
    pub(super) fn stand_in(&self, at: usize) -> Option<usize> {
        let is_styled_away = |element: &Element| {
            ["checkbox", "radio", "file"].contains(&role::input_type(element).as_str())
                || (element.tag == "select" && element.style.is_some())
        };
        let labels = self.element(at).filter(|element| is_styled_away(element));
        let labels = labels.and_then(|element| element.live.as_ref()).map(|live| &live.labels);
        let labels = labels.into_iter().flatten().filter_map(|label| self.find(*label));
        [at].into_iter().chain(labels).find(|at| self.is_drawn(*at))
    }

    fn is_drawn(&self, at: usize) -> bool {
        let paints = |at: usize| {
            let Some((element, style)) = self.element(at).zip(self.style(at)) else { return false };
            let is_widget = ["img", "svg", "canvas", "video", "input", "select", "textarea"];
            let has_icon =
                element.live.as_ref().and_then(|live| live.before.as_ref().or(live.after.as_ref()));
            is_widget.contains(&element.tag.as_str())
                || style.background_image
                || style.background.alpha() > 0.0
                || has_icon.is_some()
        };
        let has_words = |at| matches!(self.node(at), Node::Text(_, Some(_)));
        // A bare box counts, unless all that it holds is hidden words.
        !self.text_of(at).is_empty()
            || if self.is_boxed(at) {
                paints(at) || self.inside(at).any(paints) || !self.inside(at).any(has_words)
            } else {
                self.inside(at).any(|inner| self.is_boxed(inner) && paints(inner))
            }
    }

    pub(super) fn near_at(&self, at: usize) -> String {
        let is_row = |outer: &usize| {
            self.element(*outer)
                .is_some_and(|row| row.tag == "tr" || row.attr("role") == Some("row"))
        };
        let has_words = |outer: &usize| {
            let (before, after) = self.text_around(at, *outer);
            before.chars().chain(after.chars()).any(char::is_alphanumeric)
        };
        let row = self.ancestors(at).take(5).find(is_row).filter(has_words);
        let Some(outer) = row.or_else(|| self.ancestors(at).find(has_words)) else {
            return String::new();
        };
        let (before, after) = self.text_around(at, outer);
        // A row is known by its first cells, and anything else by what comes just before it.
        let start = if row.is_some() { 0 } else { before.len().saturating_sub(NEAR) };
        let start = before.ceil_char_boundary(start);
        let cut = before[start..].find(' ').filter(|_| start > 0).unwrap_or(0);
        let head = |text: &str| tidy(&text[..text.floor_char_boundary(2 * NEAR)]);
        let before = head(&before[start + cut..]);
        let is_enough = row.is_none() && before.len() > NEAR / 2;
        let after = if is_enough { String::new() } else { head(after) };
        shorten(format!("{before} {after}").trim(), NEAR)
    }
}
