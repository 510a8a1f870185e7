//! Acting on pages: what an agent can point at and do, and what each deed would come to.

mod charge;
mod edit;
mod gesture;
mod inspection;
mod key;
mod keyboard;
mod kind;
mod number;
pub(crate) mod payment;
mod risk;
mod secret;
mod submission;
mod token;
mod value;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::charge::{card_number, paying_write};
pub use self::edit::Edit;
pub use self::gesture::{Button, Clicking, Edge, Filling, Gesture, Place};
pub use self::inspection::{Inspection, Point, Target};
pub use self::key::{Chord, Key, Modifier};
pub use self::keyboard::Stroke;
pub use self::kind::Kind;
pub use self::risk::{Risk, Weight, of_closing, of_dialog, of_drag, of_gesture, of_site_call};
pub use self::submission::{Field, Submission, Write};
pub use self::token::has_one_time_token;
pub use self::value::{Kept, choose};
use crate::digest::Hashed;
use crate::element::{Handle, Listing, Role};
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
    /// Sends writes that an earlier deed set off, and the person has approved, and sees that deed to its end.
    Release {
        writes: Vec<u32>,
        keeps_download: bool,
    },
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
#[serde(default)]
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
    /// Whether that is what the field was given cannot be told.
    pub is_unverified: bool,
    /// What was dragged stands on the other side of its goal than was asked.
    pub is_misplaced: bool,
    /// Or nothing shows that it was dragged.
    pub is_unmoved: bool,
    /// The name and the value of the field that was filled before, if the page has changed that since.
    pub rewritten: Option<String>,
    /// Formatted text was replaced by plain text.
    pub flattened: bool,
    /// The fields for which the browser would not send their form, each with its complaint.
    pub invalid: Vec<String>,
    /// The status of a request by the page's script that its own server turned down.
    pub failed_request: Option<u16>,
    /// The browser refused a write of the page's, which could not be held.
    #[serde(default)]
    pub has_cut_write: bool,
    /// The tab closed itself.
    pub closed: bool,
    /// The tab whose page had opened it.
    pub opener: Option<BrowserTab>,
    pub file: Option<Document>,
    /// The controls in view afterwards.
    pub listing: Option<Listing>,
    /// The page has a WebSocket open, whose messages cannot be held.
    pub has_socket: bool,
    /// Or a shared worker, whose requests cannot.
    pub has_shared_worker: bool,
}

/// What a deed was done to, for the log.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Object {
    pub role: Role,
    pub name: String,
    pub page: String,
}

/// A file as the browser was sent it, or as a page made it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Document {
    /// Of one that a page made, the page's.
    pub url: String,
    pub content_type: String,
    pub disposition: String,
    /// In base64. The hash is of the file.
    pub body: Hashed<String>,
    #[serde(default)]
    pub is_made_by_page: bool,
}

impl Document {
    pub const MAX_BYTES: usize = 32 << 20;

    pub fn too_large() -> Refusal {
        let message = format!("the file is larger than {} MiB", Self::MAX_BYTES >> 20);
        Refusal::new(Code::TooLarge, message, "Look for a smaller part of it.")
    }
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
