//! What the popup's controls do.

use base64::prelude::*;
use js_sys::Uint8Array;
use maud::{Markup, html};
use waybill_shared::act::Attachment;
use waybill_shared::id::{RequestId, SessionId};
use waybill_shared::net::Pattern;
use waybill_shared::person::{Action, Cited, Destinations};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::request::Choice;
use waybill_shared::session::Access;

use super::{CHOICES, Popup, review};
use crate::chrome::storage;
use crate::chrome::windows::{self, WebTab};
use crate::message::{Selected, ToWorker};
use crate::pages::act;
use crate::pages::screen::{Screen, dom};
use crate::pages::view::{connection, text};

pub const SITE_FIELD: &str = "new-site";
pub const KEEP_BUTTON: &str = "keep-level";
pub const PROFILE_FIELD: &str = "profile-name";
pub const RUN_FIELD: &str = "destination";
pub const STATEMENT_FIELD: &str = "statement";

#[derive(Clone)]
pub enum Intent {
    /// Its result shows on the board.
    Act(Action),
    Choose(RequestId, Choice),
    Attach(SessionId),
    AddSite,
    /// Asks whether a site is to get a higher level, or with None, stops asking.
    Raise(Option<(Pattern, Access)>),
    Rename,
    Capture {
        tab: WebTab,
        quote: Option<Selected>,
    },
    /// Forgets the selection, so that the page alone can be captured.
    Unselect,
    ChooseRun,
    Connect,
    OpenFlag,
    Dismiss,
}

impl Intent {
    /// Returns what to tell the person, if the board will not.
    pub(super) async fn carry_out(self, screen: &Screen<Popup>) -> Result<Option<Markup>, Refusal> {
        match self {
            Self::Act(action) => {
                screen.update(|popup| popup.raising = None);
                act(action).await?
            }
            Self::Raise(raising) => {
                screen.update(|popup| popup.raising = raising);
                dom::focus(KEEP_BUTTON);
            }
            Self::Choose(request, choice) => {
                screen.update(|popup| {
                    popup.drafts.entry(request.clone()).or_default().choice = choice.clone()
                });
                let choices = screen.page().choices();
                storage::set(storage::SESSION, CHOICES, &choices).await;
                if screen.page().pending_exports().contains(&request) {
                    review::fetch(screen.clone(), request, choice).await;
                }
            }
            Self::Attach(session) => attach(session).await?,
            Self::AddSite => return add_site(screen).await,
            Self::Rename => act(Action::RenameProfile { name: dom::typed(PROFILE_FIELD) }).await?,
            Self::Capture { tab, quote } => return capture(screen, tab, quote).await,
            Self::Unselect => screen.update(|popup| popup.selection = None),
            Self::ChooseRun => {
                let chosen =
                    act::<()>(Action::CaptureInto { run: dom::typed(RUN_FIELD).parse().ok() })
                        .await;
                load_destinations(screen.clone()).await;
                chosen?
            }
            Self::Connect => ToWorker::Connect.send().await?,
            Self::OpenFlag => drop(windows::show(connection::WEBMCP_FLAG).await),
            Self::Dismiss => {}
        }
        Ok(None)
    }
}

pub async fn load_destinations(screen: Screen<Popup>) {
    let destinations: Destinations = act(Action::Destinations).await.unwrap_or_default();
    let next = destinations.next.as_ref().map(ToString::to_string).unwrap_or_default();
    screen.update(|popup| popup.destinations = destinations);
    // Once it has been used, a list no longer follows its markup.
    dom::set(RUN_FIELD, &next);
}

async fn attach(session: SessionId) -> Result<(), Refusal> {
    let Some(file) = dom::chosen_file(&file_field(&session)) else { return Ok(()) };
    Attachment::ensure_fits(&file.name(), file.size() as u64)?;
    let content = file.array_buffer().await.map_err(|_| {
        Refusal::new(Code::InvalidInput, "that file cannot be read", "Choose it again.")
    })?;
    let base64 = BASE64_STANDARD.encode(Uint8Array::new(&content).to_vec());
    let file = Attachment { name: file.name(), media_type: file.type_(), base64 };
    act(Action::Attach { session, file }).await
}

pub fn file_field(session: &SessionId) -> String {
    format!("attach-{session}")
}

async fn add_site(screen: &Screen<Popup>) -> Result<Option<Markup>, Refusal> {
    let typed = dom::typed(SITE_FIELD).parse().ok().filter(|pattern| *pattern != Pattern::Public);
    let pattern: Pattern = typed.ok_or_else(|| {
        let hint = "Write it like `https://example.com`, `example.com` or `*.example.com`.";
        Refusal::new(Code::InvalidInput, "that is not a site's address", hint)
    })?;
    let is_listed =
        screen.page().board.overview().is_some_and(|all| all.allowed().0.contains(&pattern));
    // Allowing it again would take away what else it had been given.
    let notice =
        is_listed.then(|| html! { p { (text::address(&pattern)) " is already allowed." } });
    if !is_listed {
        act::<()>(Action::Allow { pattern, access: Access::Read, wallet: false }).await?;
    }
    dom::clear(SITE_FIELD);
    Ok(notice)
}

async fn capture(
    screen: &Screen<Popup>,
    tab: WebTab,
    quote: Option<Selected>,
) -> Result<Option<Markup>, Refusal> {
    if screen.update(|popup| std::mem::replace(&mut popup.is_capturing, true)) {
        return Ok(None);
    }
    let statement =
        Some(dom::typed(STATEMENT_FIELD)).filter(|typed| quote.is_some() && !typed.is_empty());
    let (quote, frame) =
        quote.map_or((None, None), |Selected { words, frame }| (Some(words), frame));
    let cited =
        act(Action::Cite { tab: tab.id, origin: tab.origin, frame, quote, statement }).await;
    load_destinations(screen.clone()).await;
    screen.update(|popup| popup.is_capturing = false);
    let cited: Cited = cited?;
    if cited.claim.is_some() {
        dom::clear(STATEMENT_FIELD);
    }
    Ok(Some(html! {
        p {
            strong { @if cited.claim.is_some() { "Captured and cited." } @else { "Captured." } } " "
            a href={ "library.html#" (cited.run) } target="_blank" { "See it in the library" }
        }
        (text::warnings(&cited.warnings))
    }))
}
