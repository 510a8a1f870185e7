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
    /// It is the hidden field of a code editor, which draws the text itself.
    pub is_faced: bool,
    /// It is a part of the document that can be edited.
    pub is_editor: bool,
    /// The number at which a slider stands.
    pub level: Option<f64>,
    /// It says that it opens a list to choose from.
    pub opens_list: bool,
    /// Changes with its role, name or destination, and with nothing else.
    pub print: u64,
}

impl Survey<'_> {
    /// The element with this number, as a control. One that has no role counts as clickable.
    pub fn control(&self, node: u32) -> Option<Control> {
        let at = self.find(node)?;
        self.control_at(at, role::of(self.element(at)?).unwrap_or_default())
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
        let face = self.face_of(at);
        (role, &live.to).hash(&mut print);
        if live.awaits_mouse.is_some() {
            // Its name depends on whether it is drawn.
            let words = self.inside(at).filter_map(|inner| {
                if let Node::Text(text, _) = self.node(inner) { Some(text) } else { None }
            });
            (words.collect::<Vec<_>>(), element.attr("aria-label"), element.attr("title"))
                .hash(&mut print);
        } else if face.is_none() {
            // An editor's says where the caret is.
            name.hash(&mut print);
        }
        if name.is_empty() {
            name = self.makeshift_name(at, live);
        }

        let label = live.labels.iter().find_map(|label| self.find(*label));
        let written = name::caption(element).filter(|_| entry.is_none() && element.tag == "input");
        let holder = Some(at).filter(|_| from_content && element.tag != "input").or(label);
        let text = written.or(holder.map(|holder| self.caption_of(holder))).unwrap_or_default();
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
            is_faced: face.is_some() && is_typed,
            is_editor: is_typed && !["input", "textarea"].contains(&&*element.tag),
            level: element.attr("aria-valuenow").and_then(|level| level.trim().parse().ok()),
            opens_list: role == Role::Combobox || element.attr("aria-haspopup") == Some("listbox"),
            print: print.finish(),
        })
    }

    /// For a control that has no name: its headings in a table, or else the tooltip of its icon.
    fn makeshift_name(&self, at: usize, live: &Live) -> String {
        let headings =
            live.headings.iter().filter_map(|heading| Some(self.text_of(self.find(*heading)?)));
        let tooltip = self.inside(at).take(10).find_map(|inner| self.element(inner)?.attr("title"));
        let parts = headings.chain(tooltip).map(|part| shorten(&tidy(part), NEAR));
        parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
    }

    /// Whether it is an item of a tree or a menu.
    pub(super) fn is_item(&self, at: usize) -> bool {
        self.element(at)
            .is_some_and(|element| matches!(element.attr("role"), Some("treeitem" | "menuitem")))
    }

    /// What is written on it, without the items that it holds.
    fn caption_of(&self, at: usize) -> &str {
        let is_branch = |inner: &usize| self.element(*inner).is_some_and(role::is_branch);
        let branch = self.is_item(at).then(|| self.inside(at).find(is_branch)).flatten();
        branch.map_or_else(|| self.text_of(at), |branch| self.text_around(branch, at).0)
    }

    fn state(&self, at: usize, element: &Element, live: &Live, entry: Option<Entry>) -> State {
        let flag = |name| element.attr(name).map(|value| value.eq_ignore_ascii_case("true"));
        let is = |name| flag(name) == Some(true);
        let mut outer = self.ancestors(at).filter_map(|outer| self.element(outer));
        let is_open = || self.ancestors(at).next().and_then(|at| self.element(at)?.attr("open"));
        let is_list = element.attr("role") == Some("combobox");
        let value = match entry {
            Some(Entry::Lines) if live.face.is_some() => {
                self.face_of(at).map(|face| self.text_of(face))
            }
            None if is_list => Some(self.text_of(at)),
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
            draggable: live.grips || element.attr("draggable") == Some("true"),
            on_hover: live.awaits_mouse == Some(true) && self.stand_in(at).is_none(),
        }
    }

    pub(super) fn near_at(&self, at: usize) -> String {
        let is_row = |outer: &usize| self.element(*outer).is_some_and(Element::is_row);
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
