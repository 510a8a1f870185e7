//! Navigates a tab, and says what page it shows.

use schemars::JsonSchema;
use serde::Deserialize;
use waybill_shared::net::{Origin, redact};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::settling::Stirring;
use waybill_shared::tab::{History, PageInfo};
use waybill_shared::text::{printable, shorten};
use waybill_shared::wire::{Destination, Failure, Reach, Tenure};

use super::devtools;
use super::probe::{self, messages};
use super::tab::{Hop, Phase, Tab, waits_for_person};
use crate::chrome::navigation::{FrameInfo, frames};
use crate::chrome::{self, tabs};
use crate::time::{now, within};

/// How often to start over when a page moves on while it is read.
pub const ATTEMPTS: usize = 3;

// All in milliseconds.
/// Until the top document must be parsed, counting every redirect.
pub const LOAD_LIMIT: f64 = 30_000.0;
/// For a page to show that it responds at all.
const ANSWER_LIMIT: f64 = 15_000.0;
/// For one that does to be read, which takes a while if it is large and the machine is busy.
const READ_LIMIT: f64 = 60_000.0;

const PDF: &str = "application/pdf";

messages! { pub Listen {} -> Activity; }

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Activity {
    pub stirring: Stirring,
    /// The time until a meta refresh leads elsewhere.
    refresh_in: Option<f64>,
    title: String,
    content_type: String,
    http_status: Option<u16>,
}

/// The page in a tab, at a moment when its origin was allowed.
pub struct Page {
    pub info: PageInfo,
    pub top: FrameInfo,
    /// Those that may be read.
    pub frames: Vec<FrameInfo>,
    /// How many others there are.
    pub withheld: usize,
    pub activity: Activity,
}

impl Page {
    pub fn refresh_in(&self) -> Option<f64> {
        self.activity.refresh_in
    }

    /// Whether it is a table in a text file, which the browser shows without its cells.
    pub fn is_table_file(&self) -> bool {
        let path = self.top.url.split(['?', '#']).next().unwrap_or_default().to_ascii_lowercase();
        self.activity.content_type == "text/plain"
            && self.info.http_status == Some(200)
            && (path.ends_with(".csv") || path.ends_with(".tsv"))
    }
}

/// Whatever the tab showed or was going to is no longer waited for.
pub async fn set_out(tab: &Tab, to: &Destination) -> Result<(), Failure> {
    {
        let mut state = tab.state.borrow_mut();
        state.overtake();
        (state.phase, state.error, state.hop) = (Phase::Requested, None, Hop::default());
        (state.arrived, state.instead) = (false, None);
    }
    if let Err(error) = start(tab, to).await {
        tab.state.borrow_mut().phase = Phase::Idle;
        let refusal =
            Refusal::new(Code::NavigationFailed, "the tab cannot go there", "Open a URL instead.");
        return Err(refusal.with_untrusted("detail", &error.0).into());
    }
    Ok(())
}

/// The top frame, the frames that may be read and the number of others, if the page is allowed.
pub async fn allowed_frames(
    tab: &Tab,
    reach: &Reach,
) -> Result<(FrameInfo, Vec<FrameInfo>, usize), Failure> {
    let mut frames = frames(tab.id).await.map_err(|_| Failure::TabGone)?;
    let top = frames.iter().find(|frame| frame.frame_id == 0).cloned().ok_or_else(no_page)?;
    let origin: Origin = top.url.parse().map_err(|_| no_page())?;
    if matches!(&reach.tenure, Tenure::Page { document } if *document != top.document_id) {
        return Err(Failure::TabGone);
    }
    if !reach.allow.admits(&origin) {
        return Err(Failure::NotAllowed(origin));
    }
    let all_frames = frames.len();
    keep_readable(&mut frames, reach);
    let withheld = all_frames - frames.len();
    Ok((top, frames, withheld))
}

/// The page as it is now.
pub async fn describe(tab: &Tab, reach: &Reach) -> Result<Page, Failure> {
    let (top, frames, withheld) = allowed_frames(tab, reach).await?;
    let activity =
        answered_within(ANSWER_LIMIT, probe::ask(tab.id, &top.document_id, &Listen {})).await;
    let served_as = tab.state.borrow().hop.media_type.clone();
    let media_type =
        activity.as_ref().map_or(served_as.as_deref(), |shown| Some(&shown.content_type));
    if media_type == Some(PDF) {
        return Err(Failure::File { url: top.url, media_type: PDF.to_owned() });
    }
    let activity = activity?;
    let info = info(&top.url, &activity.title, activity.http_status);
    Ok(Page { info, top, frames, withheld, activity })
}

pub fn info(url: &str, title: &str, http_status: Option<u16>) -> PageInfo {
    PageInfo {
        url: shorten(&redact(url), 4000),
        title: shorten(&printable(title), 500),
        http_status,
        unsettled: false,
    }
}

/// Drops the frames that are out of reach, and those inside them.
fn keep_readable(frames: &mut Vec<FrameInfo>, reach: &Reach) {
    frames.retain(|frame| {
        // A document with no address of its own is checked again by its origin, once read.
        frame.frame_id == 0 || reach.reads_frame(frame.url.trim_start_matches("blob:"))
    });
    let is_orphan = |frame: &FrameInfo, frames: &[FrameInfo]| {
        let parent = frame.parent_document_id.as_ref();
        parent.is_some_and(|parent| frames.iter().all(|other| other.document_id != *parent))
    };
    while let Some(orphan) = frames.iter().position(|frame| is_orphan(frame, frames)) {
        frames.swap_remove(orphan);
    }
}

/// What the top document's probe answers, or why it does not.
pub async fn answered<T>(question: impl Future<Output = chrome::Result<T>>) -> Result<T, Refusal> {
    answered_within(READ_LIMIT, question).await
}

async fn answered_within<T>(
    limit: f64,
    question: impl Future<Output = chrome::Result<T>>,
) -> Result<T, Refusal> {
    match within(limit, question).await {
        Some(Ok(answer)) => Ok(answer),
        Some(Err(error)) => {
            let message = "the tab shows an error page, has crashed, or moved on while it was read";
            Err(Refusal::new(Code::NavigationFailed, message, "Open the URL again.")
                .with_untrusted("detail", &redact(&error.0)))
        }
        None => Err(Refusal::new(
            Code::Timeout,
            "the page does not respond; a script may be keeping it busy",
            "Close this tab, and go on in a new one.",
        )),
    }
}

/// Starts a navigation, without waiting for it.
async fn start(tab: &Tab, to: &Destination) -> chrome::Result<()> {
    let offset = match to {
        Destination::History(History::Back) => -1,
        Destination::History(History::Forward) => 1,
        _ => return tabs::go(tab.id, to).await,
    };
    match devtools::traverse(tab, offset).await {
        Ok(true) => Ok(()),
        Ok(false) => Err(chrome::Error("the tab's history ends here".to_owned())),
        Err(_) => tabs::go(tab.id, to).await,
    }
}

/// Gives up a navigation that has brought no document yet. One that has is left to finish.
pub async fn abandon(tab: &Tab) {
    if matches!(tab.state.borrow().phase, Phase::Requested | Phase::Started) {
        stop(tab).await;
    }
}

async fn stop(tab: &Tab) {
    within(1000.0, devtools::undo(tab.id, "Page.stopLoading")).await;
    Tab::update(tab.id, |state| (state.phase, state.error) = (Phase::Idle, None));
}

/// Waits out any navigation, and says whether there was one.
pub async fn parsed(tab: &Tab, deadline: f64) -> Result<bool, Failure> {
    let mut navigated = false;
    loop {
        {
            let mut state = tab.state.borrow_mut();
            if state.closed {
                return Err(Failure::TabGone);
            }
            if let Some(error) = state.error.take() {
                return Err(load_failure(error, &state.hop));
            }
            if state.phase == Phase::Idle {
                return Ok(navigated);
            }
            if state.phase == Phase::Started && state.awaits_approval() {
                return Err(waits_for_person().into());
            }
        }
        if now() >= deadline {
            stop(tab).await;
            let message = format!("the page did not load within {} seconds", LOAD_LIMIT / 1000.0);
            let hint = "Try again later, or try another source.";
            return Err(Failure::Silent(Refusal::new(Code::Timeout, message, hint)));
        }
        navigated = true;
        tab.changed(deadline - now()).await;
    }
}

fn load_failure(error: String, hop: &Hop) -> Failure {
    match (error.as_str(), hop.status) {
        ("net::ERR_ABORTED", Some(200)) => Failure::File {
            url: hop.url.clone(),
            media_type: hop.media_type.clone().unwrap_or_default(),
        },
        _ => Failure::Load { origin: hop.url.parse().ok(), error, http_status: hop.status },
    }
}

fn no_page() -> Refusal {
    Refusal::new(Code::NotFound, "the tab shows no web page", "Give a url to open.")
}
