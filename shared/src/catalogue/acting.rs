//! The tools that act on a page's controls.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_with::skip_serializing_none;

use super::session::Heading;
use crate::act::{Direction, Key, Position};
use crate::id::TabId;
use crate::record::Warning;

tools! {
    /// List the page's visible controls, one a line: ref, role, name, state. Those in view come
    /// first. Other tools take the ref. For the page's text, use waybill_capture.
    Snapshot -> Listed { name: "waybill_snapshot", title: "List controls", effect: Browses }

    /// Click a control, and report what changed. Sending, deleting and the like wait for the
    /// person's approval. Paying is refused.
    Click -> Changes { name: "waybill_click", title: "Click", effect: Acts }

    /// Replace a field's value, choose an option or set a checkbox, and read the value back.
    Fill -> Changes { name: "waybill_fill", title: "Fill a field", effect: Acts }

    /// Press one key, and report what changed. To enter text, use waybill_fill.
    Press -> Changes { name: "waybill_press", title: "Press a key", effect: Acts }

    /// Scroll the page, or the pane that holds `ref`. A `ref` alone is brought into view.
    Scroll -> Scrolled { name: "waybill_scroll", title: "Scroll", effect: Browses }

    /// Give a file field one of the files that the person attached to this session.
    Upload -> Changes { name: "waybill_upload", title: "Upload a file", effect: Acts }

    /// Accept or dismiss the alert, confirm or prompt dialog that the page has opened.
    Dialog -> Changes { name: "waybill_dialog", title: "Answer a dialog", effect: Acts }
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Snapshot {
    /// List only the controls with these words in or near them.
    pub find: Option<String>,
    /// The `next` of an earlier result, to get more.
    pub cursor: Option<String>,
    /// Default: the tab used last.
    pub tab: Option<TabId>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Listed {
    pub tab: TabId,
    pub untrusted: Lines,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
    /// There is more: pass this back as `cursor`.
    pub next: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Lines {
    #[serde(flatten)]
    pub page: Heading,
    /// One control a line.
    pub elements: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub flagged: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Click {
    /// The control's ref, from waybill_snapshot or waybill_find.
    pub r#ref: String,
    /// Not needed: the ref names its tab.
    pub tab: Option<TabId>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Fill {
    /// The field's ref, from waybill_snapshot or waybill_find.
    pub r#ref: String,
    /// Text, an option's label, true or false, or a date like 2030-12-31.
    pub value: String,
    /// Not needed: the ref names its tab.
    pub tab: Option<TabId>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Press {
    pub key: Key,
    /// The control to press it on. Default: the one with the focus.
    pub r#ref: Option<String>,
    /// Default: the tab used last.
    pub tab: Option<TabId>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Scroll {
    /// Which way, by about a screen; top and bottom go to the end. Default: down.
    pub direction: Option<Direction>,
    /// A control inside the pane to scroll.
    pub r#ref: Option<String>,
    /// Default: the tab used last.
    pub tab: Option<TabId>,
}

#[derive(Serialize, JsonSchema)]
pub struct Scrolled {
    pub tab: TabId,
    pub position: Position,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Upload {
    /// The file field's ref.
    pub r#ref: String,
    /// The file's name, as waybill_status lists it.
    pub attachment: String,
    /// Not needed: the ref names its tab.
    pub tab: Option<TabId>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Dialog {
    /// True for OK, false for Cancel.
    pub accept: bool,
    /// What to enter, if the dialog is a prompt.
    pub text: Option<String>,
    /// Default: the tab used last.
    pub tab: Option<TabId>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Changes {
    pub tab: TabId,
    pub changed: bool,
    pub navigated: bool,
    pub untrusted: Option<Aftermath>,
    /// The page opened this tab, which is now the one used last.
    pub new_tab: Option<TabId>,
    /// The kind of dialog that is now open.
    pub dialog: Option<String>,
    /// `denied`, if the page tried one.
    pub download: Option<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
    /// A site's tool returned more than is shown.
    pub truncated: Option<bool>,
}

#[skip_serializing_none]
#[derive(Default, Serialize, JsonSchema)]
pub struct Aftermath {
    #[serde(flatten)]
    pub page: Option<Heading>,
    /// The dialog's.
    pub message: Option<String>,
    /// A filled field's, as it now reads.
    pub value: Option<String>,
    /// What a site's tool returned.
    pub output: Option<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub flagged: Vec<String>,
}
