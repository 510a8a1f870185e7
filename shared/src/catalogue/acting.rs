//! The tools that act on a page's controls.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_with::skip_serializing_none;

use super::export::Asked;
use super::session::Heading;
use crate::act::{Button, Chord, Direction, Edge, Modifier, Position};
use crate::id::{CaptureId, RunId, TabId};
use crate::record::Warning;
use crate::write::Line;

tools! {
    /// List the page's visible controls, one a line: ref, role, name, state. Those in view come
    /// first. Other tools take the ref. For the page's text, use waybill_capture.
    Snapshot -> Listed { name: "waybill_snapshot", title: "List controls", effect: Browses }

    /// Click a control, and report what changed and appeared. What it would send or change waits for the
    /// person's approval. Paying is refused.
    Click -> Changes { name: "waybill_click", title: "Click", effect: Acts }

    /// Move the mouse onto a control, for its menu or tooltip.
    Hover -> Changes { name: "waybill_hover", title: "Hover", effect: Acts }

    /// Drag one element onto another.
    Drag -> Changes { name: "waybill_drag", title: "Drag", effect: Acts }

    /// Type into a field or editor, choose an option, or set a checkbox or slider, and read it back.
    Fill -> Changes { name: "waybill_fill", title: "Fill a field", effect: Acts }

    /// Press one key or chord. To enter text, use waybill_fill.
    Press -> Changes { name: "waybill_press", title: "Press a key", effect: Acts }

    /// Scroll the page, or the pane that holds `ref`. A `ref` alone is brought into view.
    Scroll -> Scrolled { name: "waybill_scroll", title: "Scroll", effect: Browses }

    /// Give a file field one of the files that the person attached to this session.
    Upload -> Changes { name: "waybill_upload", title: "Upload a file", effect: Acts }

    /// Accept or dismiss the alert, confirm or prompt dialog that the page has opened.
    Dialog -> Changes { name: "waybill_dialog", title: "Answer a dialog", effect: Acts }

    /// Wait until the page shows `text`, or no longer shows `gone`.
    Wait -> Waited { name: "waybill_wait", title: "Wait for words", effect: Browses }

    /// Hand the tab to the person, for a second factor, a CAPTCHA or paying. Then wait with
    /// waybill_receipt.
    Handover -> Asked { name: "waybill_handover", title: "Hand over", effect: Records, untrusted: false }
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Snapshot {
    /// List only the controls with these words in or near them, and other text that has them.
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

#[skip_serializing_none]
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Click {
    /// From waybill_snapshot, waybill_find or `appeared`.
    pub r#ref: String,
    /// 2 for a double click.
    pub count: Option<u8>,
    pub button: Option<Button>,
    pub modifiers: Option<Vec<Modifier>>,
    /// Make a capture of the file that it downloads.
    pub download: Option<Download>,
    /// Not needed: the ref names its tab.
    pub tab: Option<TabId>,
}

impl Click {
    pub fn once(r#ref: String, tab: Option<TabId>) -> Self {
        Self { r#ref, count: None, button: None, modifiers: None, download: None, tab }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Download {
    Keep,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Hover {
    pub r#ref: String,
    pub tab: Option<TabId>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Drag {
    pub r#ref: String,
    /// The ref to drop it on.
    pub to: String,
    /// At this edge of it. Default: its middle.
    pub at: Option<Edge>,
    pub tab: Option<TabId>,
}

#[skip_serializing_none]
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Fill {
    /// From waybill_snapshot, waybill_find or `appeared`.
    pub r#ref: String,
    /// Text, an option's label, true or false, or a date like 2030-12-31.
    pub value: Option<String>,
    /// Add it at the end, and keep the rest.
    pub append: Option<bool>,
    /// Put it in place of just these words.
    pub replacing: Option<String>,
    /// In place of value: a password's name, from waybill_status.
    pub secret: Option<String>,
    /// For a step that selects: a suggestion with this label is chosen too.
    #[serde(skip)]
    pub chooses: bool,
    /// Not needed: the ref names its tab.
    pub tab: Option<TabId>,
}

impl Fill {
    pub fn whole(r#ref: String, value: &str, tab: Option<TabId>) -> Self {
        Self {
            r#ref,
            value: Some(value.to_owned()),
            append: None,
            replacing: None,
            secret: None,
            chooses: false,
            tab,
        }
    }
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Press {
    /// Like Enter, Escape, Shift+Tab, ArrowDown, Backspace, a or Control+b.
    #[schemars(with = "String")]
    pub key: Chord,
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

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Wait {
    pub text: Option<String>,
    pub gone: Option<String>,
    /// Default: 10, at most 60.
    pub seconds: Option<f64>,
    pub tab: Option<TabId>,
}

#[derive(Serialize, JsonSchema)]
pub struct Waited {
    pub tab: TabId,
    pub untrusted: Aftermath,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Handover {
    /// What to do there, in a sentence for the person.
    pub reason: String,
    pub tab: Option<TabId>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Changes {
    pub tab: TabId,
    pub changed: bool,
    pub navigated: bool,
    /// Of the page that it led to.
    pub http_status: Option<u16>,
    pub untrusted: Option<Aftermath>,
    /// The page opened this tab, which is now the one used last.
    pub new_tab: Option<TabId>,
    /// This tab closed itself. `tab` is then the one that had opened it.
    pub closed_tab: Option<TabId>,
    /// The kind of dialog that is now open.
    pub dialog: Option<String>,
    /// `denied` or `kept`, if the page tried one.
    pub download: Option<&'static str>,
    /// Of the file that was kept.
    pub capture: Option<CaptureId>,
    pub run: Option<RunId>,
    pub writes: Writes,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
    /// A site's tool returned more than is shown.
    pub truncated: Option<bool>,
}

/// The tab's requests that could change something.
#[derive(Clone, Copy, Default, Serialize, JsonSchema)]
pub struct Writes {
    /// Since the last action's result.
    pub sent: usize,
    /// These wait for the person.
    pub held: usize,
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
    /// Snapshot lines for the controls that have come into view.
    pub appeared: Option<String>,
    /// The fields that kept a form from being sent, each with the browser's complaint.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub invalid: Vec<String>,
    /// The name and the value of a field that the page has changed since it was filled.
    pub rewritten: Option<String>,
    /// Those counted in `writes`, and those that were not sent.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub writes: Vec<Line>,
    /// What a site's tool returned.
    pub output: Option<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub flagged: Vec<String>,
}
