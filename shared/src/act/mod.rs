//! Acting on pages: what an agent can point at and do, and what each deed would come to.

mod inspection;
mod key;
mod payment;
mod risk;
mod submission;
mod value;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::inspection::{Inspection, Point, Target};
pub use self::key::Key;
pub use self::risk::{of_dialog, of_gesture, of_site_call};
pub use self::submission::{Field, Submission};
pub use self::value::{choose, is_kept};
use crate::element::Handle;
use crate::net::Origin;
use crate::refusal::{Code, Refusal};
use crate::tab::{BrowserTab, PageInfo};

/// Something that changes a page, and so may be a submission or a payment.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Deed {
    /// Without a handle, it is for the element that has the focus.
    Gesture(Option<Handle>, Gesture),
    Answer {
        accept: bool,
        text: Option<String>,
    },
    /// One of the page's own WebMCP tools. The input is JSON.
    Call {
        name: String,
        input: String,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Gesture {
    Click,
    Fill(String),
    Press(Key),
    Upload(Attachment),
}

/// A file that the person gave to a session.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attachment {
    pub name: String,
    pub media_type: String,
    pub base64: String,
}

impl Attachment {
    pub const MAX_BYTES: u64 = 20 << 20;

    pub fn ensure_fits(name: &str, bytes: u64) -> Result<(), Refusal> {
        if bytes <= Self::MAX_BYTES {
            return Ok(());
        }
        let message = format!("{name:?} has over {} MB", Self::MAX_BYTES >> 20);
        Err(Refusal::new(Code::TooLarge, message, "Attach a smaller file, or upload it yourself."))
    }
}

/// What came of a deed.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Acted {
    /// None while a dialog keeps the page from answering.
    pub page: Option<PageInfo>,
    pub navigated: bool,
    /// Anything in the document changed.
    pub changed: bool,
    pub new_tabs: Vec<NewTab>,
    /// The page opened a tab at this origin, which is not allowed. It was closed.
    pub turned_away: Option<Origin>,
    pub dialog: Option<Dialog>,
    pub download_denied: bool,
    /// A script tried to post a form, and was stopped.
    pub held_back: bool,
    pub chooser_denied: bool,
    /// What a filled field holds, or what a page's tool returned.
    pub value: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NewTab {
    pub number: BrowserTab,
    pub page: Option<PageInfo>,
}

/// An `alert`, `confirm`, `prompt` or `beforeunload` dialog, as the browser reports it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dialog {
    #[serde(rename = "type")]
    pub kind: String,
    pub message: String,
    #[serde(default, rename = "defaultPrompt")]
    pub default_text: String,
    /// Of the frame that opened it.
    pub url: String,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    Down,
    Up,
    Left,
    Right,
    Top,
    Bottom,
}

/// How far the page, or a pane of it, is scrolled, in CSS pixels.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Position {
    pub x: i32,
    pub y: i32,
    pub max_x: i32,
    pub max_y: i32,
    pub moved: bool,
}

/// A tool that a page has registered with WebMCP.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct SiteTool {
    pub name: String,
    pub description: String,
    /// JSON.
    pub schema: String,
    pub read_only: bool,
}
