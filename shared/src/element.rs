//! A page's controls as an agent is told of them, and how each is found again.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::spelling::shown_as_serialized;

/// The controls of a page, in its order.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Listing {
    pub elements: Vec<Element>,
    pub sections: Vec<Section>,
    pub routes: Vec<Route>,
    /// The page is too large to walk whole.
    pub truncated: bool,
    /// It was taken at a glance, and the page has more.
    pub partial: bool,
    /// Stands for the state of the page that it was taken from.
    pub version: Option<crate::digest::Sha256>,
}

impl Listing {
    pub fn section_of(&self, element: &Element) -> Option<&Section> {
        self.sections.get(element.section)
    }

    pub fn handle_of(&self, element: &Element) -> Option<Handle> {
        let route = self.routes.get(element.route)?.clone();
        Some(Handle { route, node: element.node, print: element.print, item: element.item })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Element {
    pub role: Role,
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub state: State,
    #[serde(default, skip_serializing_if = "is_default")]
    pub options: Vec<Choice>,
    /// The words beside it, if its name is empty or shared. For a nameless link, its URL.
    #[serde(default, skip_serializing_if = "is_default")]
    pub near: String,
    /// The other words of its row or card, if each of several has a control like it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub row: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub in_view: bool,
    /// It is a choice in an overlay that asks for consent.
    #[serde(default, skip_serializing_if = "is_default")]
    pub answers_consent: bool,
    /// It is a form's submit button.
    #[serde(default, skip_serializing_if = "is_default")]
    pub submits: bool,
    /// It is a link with an address of its own, and not just a handle for a script.
    #[serde(default, skip_serializing_if = "is_default")]
    pub leads_somewhere: bool,
    pub(crate) section: usize,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) route: usize,
    pub(crate) node: u32,
    pub(crate) print: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) item: u32,
}

impl Element {
    /// The same for controls of one role and name that lead to one place.
    pub fn print(&self) -> u64 {
        self.print
    }
}

/// Where on the page an element stands. A part that does not apply is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Section {
    /// The origin of its frame, if that is another than the page's.
    pub frame: String,
    pub landmark: String,
    pub heading: String,
}

/// A document, and the frames that lead to it: for each, its parent document and its number there.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Route {
    pub frames: Vec<(String, u32)>,
    pub document: String,
}

/// One element as it was seen. It is stale once the element is gone, or its print or item has changed.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Handle {
    pub route: Route,
    pub node: u32,
    pub print: u64,
    /// The probe's number for what its row is about. 0 outside a row.
    #[serde(default)]
    pub item: u32,
}

/// ARIA's roles for controls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Button,
    Checkbox,
    /// It has no role, but the page treats it as a control.
    #[default]
    Clickable,
    Combobox,
    GridCell,
    Link,
    Listbox,
    MenuItem,
    MenuItemCheckbox,
    MenuItemRadio,
    Option,
    Radio,
    Searchbox,
    Slider,
    Spinbutton,
    Switch,
    Tab,
    /// It is no control as far as can be told, and was asked for by its words.
    Text,
    Textbox,
    TreeItem,
}

shown_as_serialized!(Role);

impl Role {
    pub fn is_toggle(self) -> bool {
        use Role::*;
        matches!(self, Checkbox | Radio | Switch | MenuItemCheckbox | MenuItemRadio)
    }

    pub fn is_named_by_content(self) -> bool {
        use Role::*;
        !matches!(self, Combobox | Listbox | Searchbox | Slider | Spinbutton | Textbox)
    }
}

/// How a value gets into a control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    Line,
    Lines,
    /// A date, time, colour or range, which is set whole.
    Picker,
    Choice,
    Toggle,
    File,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    /// Never that of a password or card field.
    pub value: Option<String>,
    /// A password or card field holds something.
    pub filled: bool,
    /// An input's type, where its role does not say enough.
    pub kind: Option<String>,
    pub checked: Option<bool>,
    pub mixed: bool,
    pub expanded: Option<bool>,
    pub selected: bool,
    pub disabled: bool,
    pub read_only: bool,
    pub required: bool,
    pub invalid: bool,
    pub focused: bool,
    pub draggable: bool,
    /// It shows only while the mouse is near.
    pub on_hover: bool,
}

/// An option of a `<select>`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    pub label: String,
    pub selected: bool,
    pub disabled: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
