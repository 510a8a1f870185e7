//! What the extension and the host say to each other over native messaging.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::act::{Acted, Deed, Direction, Document, Kind, Position, SiteTool, Submission};
use crate::digest::{Hashed, Sha256};
use crate::element::{Handle, Listing};
use crate::firewall::{Decision, RequestExport, Situation};
use crate::net::{AllowList, Levels, Origin, WebUrl};
use crate::parts::{Gathered, Options, Part};
use crate::person::{Action, Eviction, Overview};
use crate::record::Warning;
use crate::refusal::{Answer, Refusal};
use crate::resource::Resource;
use crate::tab::{BrowserTab, History, PageInfo};
use crate::text::PageText;
use crate::veil::Veil;
use crate::write::{News, Order};

/// The name under which the host is registered with the browser.
pub const HOST_NAME: &str = "org.waybill.host";

/// Both sides are built together, and talk only if this matches.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// From the host. The first two keep their shape in every version.
#[derive(Debug, Serialize, Deserialize)]
pub enum ToBrowser {
    /// The host is of this other version, and will do nothing.
    Mismatch {
        version: String,
    },
    /// The extension's files have been replaced with those of this build.
    Reload {
        stamp: String,
    },
    /// This browser is a throw-away one. It takes commands, and makes no calls.
    Isolated,
    Command {
        id: u64,
        command: Command,
    },
    /// Nobody waits for this command any more. It is still answered, at once: as cancelled if it
    /// has not touched the page, and else with what it has done.
    Cancel {
        id: u64,
    },
    Answer {
        id: u64,
        answer: Answer,
    },
    Overview(Box<Overview>),
}

/// From the extension.
#[derive(Debug, Serialize, Deserialize)]
pub enum ToHost {
    Hello(Hello),
    Done { id: u64, outcome: Result<Outcome, Failure> },
    Ask { id: u64, question: Question },
    // Whoever asked this question has given up or gone. It is still answered.
    Cancel { id: u64 },
    // What a deed has set off comes before its answer.
    News { tab: BrowserTab, news: News },
}

/// The extension's first message. Every version can read every other's.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Hello {
    pub version: String,
    /// The build that is running, if `waybill install` unpacked it.
    pub stamp: Option<String>,
    /// Random, and kept by the browser profile.
    pub profile: String,
    /// Random, and kept until the browser ends. Tab numbers mean nothing in another run.
    pub run: String,
    /// Like "Microsoft Edge".
    pub brand: String,
}

/// What the extension brings to the host, having checked who sent it.
#[derive(Debug, Serialize, Deserialize)]
pub enum Question {
    /// From a page, or else from the desk. The input is JSON text, as yet unread.
    Call {
        page: Option<CallingPage>,
        tool: String,
        input: String,
    },
    /// The `requests` of a page's `navigator.credentials.get`, as JSON text. The answer is the
    /// credential's `protocol` and `data`, or null if they are for the browser.
    Present {
        page: CallingPage,
        requests: String,
    },
    Evicted(Eviction),
    Act(Action),
    /// A session's tab has been closed.
    Closed(BrowserTab),
}

/// The top document of a tab, as the browser reported it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CallingPage {
    pub origin: Origin,
    pub tab: BrowserTab,
    pub document: String,
}

/// The most bytes of JSON that a page may send with a call.
pub const MAX_PAGE_INPUT: usize = 200_000;

/// Something for the extension to do.
#[derive(Debug, Serialize, Deserialize)]
pub enum Command {
    NewTab,
    Navigate {
        reach: Reach,
        to: Destination,
        purpose: Purpose,
    },
    Capture {
        reach: Reach,
        parts: Vec<Part>,
        options: Options,
    },
    Describe {
        reach: Reach,
    },
    LastResponse {
        tab: BrowserTab,
    },
    Close {
        tab: BrowserTab,
    },
    /// Run the request firewall.
    Screen {
        request: Box<RequestExport>,
        situation: Box<Situation>,
    },
    Snapshot {
        reach: Reach,
        /// Of a large page, little more than the controls in view will do.
        at_a_glance: bool,
        /// Visible text that has these words is listed too. They are in lower case.
        #[serde(default)]
        words: String,
    },
    /// Answered once the page shows the words or, if `gone`, does not.
    Wait {
        reach: Reach,
        words: String,
        gone: bool,
        seconds: f64,
    },
    /// Let go of the tab, and bring it before the person.
    HandOver {
        tab: BrowserTab,
    },
    Scroll {
        reach: Reach,
        handle: Option<Handle>,
        direction: Option<Direction>,
    },
    SiteTools {
        reach: Reach,
    },
    /// `approved` is the seal of a submission whose grant the host has spent.
    Act {
        reach: Reach,
        deed: Box<Deed>,
        approved: Option<Sha256>,
    },
    Writes {
        tab: BrowserTab,
        order: Order,
    },
}

impl Command {
    pub fn reach(&self) -> Option<&Reach> {
        match self {
            Self::Navigate { reach, .. }
            | Self::Capture { reach, .. }
            | Self::Describe { reach }
            | Self::Snapshot { reach, .. }
            | Self::Wait { reach, .. }
            | Self::Scroll { reach, .. }
            | Self::SiteTools { reach }
            | Self::Act { reach, .. } => Some(reach),
            Self::NewTab
            | Self::LastResponse { .. }
            | Self::Close { .. }
            | Self::Screen { .. }
            | Self::HandOver { .. }
            | Self::Writes { .. } => None,
        }
    }
}

/// A tab, and how far a command may go in it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reach {
    pub tab: BrowserTab,
    pub allow: AllowList,
    pub tenure: Tenure,
    pub powers: Powers,
    /// The secrets that nothing from the tab may show.
    #[serde(default)]
    pub veil: Veil,
}

/// What a session may do beyond reading.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Powers {
    pub levels: Levels,
    /// The writes that need no approval.
    pub allowed: Vec<Kind>,
    pub has_navigations: bool,
}

impl Reach {
    /// Whether the tab may show what no picture is to hold.
    pub fn masks_pictures(&self) -> bool {
        self.tenure != Tenure::Isolated || !self.veil.is_empty()
    }

    /// Whether a frame at this URL or origin may be read, if its parent may.
    pub fn reads_frame(&self, address: &str) -> bool {
        match self.tenure {
            Tenure::Isolated => true,
            Tenure::Page { .. } => false,
            Tenure::Opened | Tenure::Shared => match address.parse() {
                Ok(origin) => self.allow.admits(&origin),
                Err(_) => {
                    ["about:", "data:", "null"].iter().any(|start| address.starts_with(start))
                }
            },
        }
    }
}

/// Whose tab it is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tenure {
    /// A session's, in a browser that holds nothing private. Every frame is read.
    Isolated,
    /// A session's, in the person's browser. Frames of origins not allowed are left out.
    Opened,
    /// The person's. Waybill lets go of it after each command.
    Shared,
    /// The person's, and this document in it is the caller. Only what it can see itself is read.
    Page { document: String },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Destination {
    Url(WebUrl),
    History(History),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    Open,
    /// A capture follows, which takes a file or a demand to log in as well as a page.
    Capture,
    /// And it wants the load's requests and certificate.
    Record,
}

/// What came of a command.
#[derive(Debug, Serialize, Deserialize)]
pub enum Outcome {
    Tab(BrowserTab),
    Page(PageInfo),
    Captured(Box<Captured>),
    /// In place of `Captured`, for a tab that was led to a file.
    Document(Document),
    Response(Response),
    Closed,
    HandedOver,
    Obeyed,
    Screened(Decision),
    Listed(PageInfo, Box<Listing>),
    Scrolled(PageInfo, Position),
    SiteTools(PageInfo, Vec<SiteTool>),
    Acted(Box<Acted>),
}

impl Outcome {
    /// Covers what the browser itself reports. What the probe reads is covered as it comes in.
    pub fn cover(&mut self, veil: &Veil) {
        let (mut pages, mut texts) = (Vec::new(), Vec::new());
        match self {
            Self::Page(page) | Self::Listed(page, _) | Self::Scrolled(page, _) => pages.push(page),
            Self::Captured(captured) => pages.push(&mut captured.page),
            Self::Document(file) => texts.extend([&mut file.url, &mut file.disposition]),
            Self::SiteTools(page, tools) => {
                pages.push(page);
                texts.extend(
                    tools
                        .iter_mut()
                        .flat_map(|tool| [&mut tool.name, &mut tool.description, &mut tool.schema]),
                );
            }
            Self::Acted(acted) => {
                let Acted { page, new_tabs, dialog, value, invalid, rewritten, file, .. } =
                    &mut **acted;
                pages.extend(new_tabs.iter_mut().flat_map(|new| &mut new.page).chain(page));
                texts.extend(invalid.iter_mut().chain(value).chain(rewritten));
                texts.extend(
                    dialog.iter_mut().flat_map(|dialog| [&mut dialog.message, &mut dialog.url]),
                );
                texts.extend(
                    file.iter_mut().flat_map(|file| [&mut file.url, &mut file.disposition]),
                );
            }
            Self::Tab(_)
            | Self::Response(_)
            | Self::Closed
            | Self::HandedOver
            | Self::Obeyed
            | Self::Screened(_) => {}
        }
        texts.extend(pages.into_iter().flat_map(|page| [&mut page.url, &mut page.title]));
        for text in texts {
            veil.cover(text);
        }
    }
}

/// Why a command failed. The host knows more about all but the last, and words their refusals.
#[derive(Debug, Serialize, Deserialize)]
pub enum Failure {
    TabGone,
    NotAllowed(Origin),
    /// The load ended in the browser's error page, at this hop.
    Load {
        origin: Option<Origin>,
        error: String,
        http_status: Option<u16>,
    },
    /// The tab was led to a file, which the browser shows as a PDF or would download.
    File {
        url: String,
        media_type: String,
    },
    /// The page did not come in time.
    Silent(Refusal),
    /// The control leads to this origin, which is not allowed. Nothing was done.
    LeadsOut(Origin),
    /// The session may only read this origin.
    ReadOnly(Origin),
    /// The deed needs the person's approval. Nothing was sent.
    Submission(Box<Submission>),
    Refused(Refusal),
}

impl Failure {
    /// As [`Outcome::cover`].
    pub fn cover(&mut self, veil: &Veil) {
        let texts = match self {
            Self::Refused(refusal) | Self::Silent(refusal) => {
                refusal.untrusted.values_mut().collect()
            }
            Self::File { url, .. } => vec![url],
            Self::Submission(submission) => vec![&mut submission.url, &mut submission.control],
            Self::TabGone
            | Self::NotAllowed(_)
            | Self::Load { .. }
            | Self::LeadsOut(_)
            | Self::ReadOnly(_) => Vec::new(),
        };
        for text in texts {
            veil.cover(text);
        }
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

/// How the server answered a tab's latest navigation, if it did.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Response {
    pub status: Option<u16>,
    pub retry_after: Option<String>,
}

/// A page as the extension read and hashed it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Captured {
    pub page: PageInfo,
    /// The hash is of the visible text.
    pub text: Option<Hashed<PageText>>,
    pub html: Option<Hashed<String>>,
    #[serde(default)]
    pub resources: Vec<Resource>,
    /// A PNG in base64. The hash is of the PNG.
    pub screenshot: Option<Hashed<String>>,
    pub gathered: Gathered,
    pub warnings: Vec<Warning>,
}

/// The most bytes of JSON in a message. The largest is a capture, with its pictures in base64.
const MAX_MESSAGE: usize = 256 << 20;

/// One native message: a piece of a message's JSON.
///
/// The browser closes the port on a message over 1 MiB, so long ones travel in pieces.
#[derive(Debug, Serialize, Deserialize)]
pub struct Piece {
    text: String,
    more: bool,
}

impl Piece {
    /// Escaping JSON again at most doubles it.
    const MAX_BYTES: usize = 400_000;

    pub fn split(message: &impl Serialize) -> serde_json::Result<Vec<Self>> {
        let json = serde_json::to_string(message)?;
        ensure_fits(json.len())?;
        let mut pieces = Vec::new();
        let mut rest = json.as_str();
        while !rest.is_empty() {
            let (text, after) = rest.split_at(rest.floor_char_boundary(Self::MAX_BYTES));
            pieces.push(Self { text: text.to_owned(), more: !after.is_empty() });
            rest = after;
        }
        Ok(pieces)
    }
}

/// Puts pieces back together.
#[derive(Default)]
pub struct Assembler(String);

impl Assembler {
    /// The message, if `piece` was its last.
    pub fn push<T: DeserializeOwned>(&mut self, piece: &Piece) -> serde_json::Result<Option<T>> {
        ensure_fits(self.0.len() + piece.text.len()).inspect_err(|_| *self = Self::default())?;
        self.0.push_str(&piece.text);
        if piece.more {
            return Ok(None);
        }
        serde_json::from_str(&std::mem::take(&mut self.0)).map(Some)
    }
}

fn ensure_fits(bytes: usize) -> serde_json::Result<()> {
    if bytes <= MAX_MESSAGE {
        return Ok(());
    }
    Err(serde::de::Error::custom(format!("the message is larger than {} MiB", MAX_MESSAGE >> 20)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_message_travels_in_pieces_under_the_browsers_limit() {
        let message = "\"é\\".repeat(500_000);
        let mut assembler = Assembler::default();
        let mut received = None;
        for piece in Piece::split(&message).unwrap() {
            assert!(serde_json::to_vec(&piece).unwrap().len() < 1 << 20);
            assert_eq!(received, None);
            received = assembler.push::<String>(&piece).unwrap();
        }
        assert_eq!(received, Some(message));
    }

    #[test]
    fn pieces_without_end_are_refused_at_the_limit_and_forgotten() {
        let (mut assembler, piece) =
            (Assembler::default(), Piece { text: " ".repeat(1 << 20), more: true });
        (0..256).for_each(|_| assert_eq!(assembler.push::<u8>(&piece).unwrap(), None));
        assert!(assembler.push::<u8>(&piece).unwrap_err().to_string().contains("256 MiB"));
        assert_eq!(assembler.push(&Piece::split(&7).unwrap()[0]).unwrap(), Some(7));
    }
}
