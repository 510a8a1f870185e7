//! The popup: where the person answers requests, allows sites and stops sessions.

mod allowances;
mod attachments;
mod checklist;
mod intent;
mod requests;
mod review;
mod sessions;
mod sites;
mod this_page;

use std::collections::BTreeMap;

use maud::{Markup, html};
use wasm_bindgen_futures::spawn_local;
use waybill_shared::id::{RequestId, SessionId};
use waybill_shared::net::Pattern;
use waybill_shared::person::{Action, Destinations, Overview};
use waybill_shared::request::Choice;
use waybill_shared::session::Access;

use self::intent::Intent;
use super::desk::webmcp;
use super::screen::{self, Page, Screen, dom};
use super::view::notice::{self, Notice};
use super::view::text::{address, foreign};
use super::view::{connection, masthead};
use crate::chrome::storage;
use crate::chrome::windows::{self, WebTab};
use crate::message::{Board, Selected, ToWorker};

type Controls = screen::Controls<Intent>;

/// Where the choices on pending requests are kept, since the popup closes at a click beside it.
const CHOICES: &str = "choices";
/// How long the small window stays once it has nothing to ask.
const LINGER_SECONDS: u8 = 2;

#[derive(Default)]
struct Popup {
    board: Board,
    /// This is the small window that the worker opens for a request. It shows nothing else.
    is_window: bool,
    /// It is the window in which files are attached for this session, and shows nothing else.
    attaches_for: Option<SessionId>,
    /// The person is being asked whether they mean to give a site this higher level.
    raising: Option<(Pattern, Access)>,
    idle_seconds: u8,
    tab: Option<WebTab>,
    /// Counts the looks at the front tab, so that a slow answer cannot replace a newer one.
    looks: u32,
    selection: Option<Selected>,
    destinations: Destinations,
    is_capturing: bool,
    drafts: BTreeMap<RequestId, review::Draft>,
    notice: Option<Notice>,
}

pub fn start() {
    let query = dom::window().location().search().unwrap_or_default();
    let (is_window, attaches_for) = (query == "?window", attachments::session_in(&query));
    if attaches_for.is_none() {
        spawn_local(attachments::leave_the_toolbar());
    }
    let screen = Screen::show(Popup { is_window, attaches_for, ..Popup::default() });
    screen.each_second(Popup::close_if_idle);
    if !is_window {
        spawn_local(intent::load_destinations(screen.clone()));
        let looking = screen.clone();
        let look = move || spawn_local(look_at_front_tab(looking.clone()));
        look();
        windows::on_front_change(look);
    }
    spawn_local(async move {
        let chosen: BTreeMap<RequestId, Choice> =
            storage::get(storage::SESSION, CHOICES).await.unwrap_or_default();
        Board::watch(move |board| {
            let new =
                board.pending().filter(|request| !screen.page().drafts.contains_key(&request.id));
            for request in new.cloned().collect::<Vec<_>>() {
                let choice = chosen.get(&request.id).cloned().unwrap_or_default();
                screen.update(|popup| {
                    popup.drafts.insert(request.id.clone(), review::Draft::of(choice.clone()))
                });
                if request.ask.is_export() {
                    spawn_local(review::fetch(screen.clone(), request.id, choice));
                }
            }
            screen.update(|popup| popup.board = board);
        });
    });
}

async fn look_at_front_tab(screen: Screen<Popup>) {
    let look = screen.update(|popup| {
        popup.looks += 1;
        popup.looks
    });
    let tab = windows::front_tab().await.ok().flatten();
    if screen.page().looks != look {
        return;
    }
    let place = |tab: &Option<WebTab>| tab.as_ref().map(|tab| (tab.id, tab.origin.clone()));
    screen.update(|popup| {
        if place(&popup.tab) != place(&tab) {
            popup.selection = None;
        }
        popup.tab.clone_from(&tab);
    });
    let Some(tab) = tab else { return };
    // A page that cannot be read, such as an error page, has no selection.
    let selected = ToWorker::Selection { tab: tab.id }.send().await.unwrap_or_default();
    if screen.page().looks == look {
        screen.update(|popup| popup.selection = selected);
    }
}

impl Page for Popup {
    type Intent = Intent;

    fn view(&self, controls: &Controls) -> Markup {
        let links = html! {
            @if !self.is_window {
                nav aria-label="Waybill's pages" {
                    a href="desk.html" target="_blank" { "Desk" }
                    a href="library.html" target="_blank" { "Library" }
                }
            }
        };
        html! {
            (masthead("Waybill", &html! { (connection::state(&self.board)) (links) }))
            main {
                div #requests aria-live="polite" {
                    @if let Some(overview) = self.board.overview().filter(|_| self.attaches_for.is_none()) { (requests::list(self, overview, controls)) }
                }
                (connection::trouble(&self.board, controls.on(Intent::Connect)))
                @if self.is_window {
                    @if self.board.overview().is_some() && !self.is_asking() {
                        p.empty { "Nothing more to answer." }
                    }
                } @else if let Some(session) = &self.attaches_for {
                    (attachments::alone(self.board.overview(), session, controls))
                } @else if let Some(overview) = self.board.overview() {
                    (evictions(overview, controls))
                    (this_page::section(self, overview, controls))
                    (sessions::section(overview, self.tab.as_ref(), controls))
                    (checklist::section(overview, controls))
                    div #settings .card.folds {
                        (sites::all(self, overview, controls))
                        (allowances::standing(overview, controls))
                        (profile(overview, controls))
                        @if !webmcp::is_on() && checklist::is_done(overview) {
                            details #webmcp {
                                summary { span.grow { "WebMCP" } span.tag { "Off" } }
                                (connection::webmcp_fix(controls.on(Intent::OpenFlag)))
                            }
                        }
                    }
                }
            }
            (notice::bar(self.notice.as_ref(), controls.on(Intent::Dismiss)))
        }
    }

    async fn handle(screen: Screen<Self>, intent: Intent) {
        screen.update(|popup| popup.notice = None);
        let notice = intent.carry_out(&screen).await.transpose();
        screen.update(|popup| popup.notice = notice);
    }
}

impl Popup {
    fn pending_exports(&self) -> Vec<RequestId> {
        let exports = self.board.pending().filter(|request| request.ask.is_export());
        exports.map(|request| request.id.clone()).collect()
    }

    fn choices(&self) -> BTreeMap<RequestId, Choice> {
        let chosen = |id: &RequestId| Some((id.clone(), self.drafts.get(id)?.choice.clone()));
        self.board.pending().filter_map(|request| chosen(&request.id)).collect()
    }

    fn is_asking(&self) -> bool {
        self.board.pending().next().is_some()
    }

    fn close_if_idle(&mut self) {
        let has_failed = matches!(self.notice, Some(Err(_))) || self.board.overview().is_none();
        let is_idle = self.is_window && !self.is_asking() && !has_failed;
        self.idle_seconds = if is_idle { self.idle_seconds.saturating_add(1) } else { 0 };
        if self.idle_seconds >= LINGER_SECONDS {
            let _ = dom::window().close();
        }
    }
}

fn evictions(overview: &Overview, controls: &Controls) -> Markup {
    html! {
        @if !overview.evictions.is_empty() {
            section #evictions .card.bad {
                h2 { "A page replaced one of Waybill's tools" }
                @for eviction in &overview.evictions {
                    p { (address(&eviction.origin)) " took the name " (foreign(&eviction.tool)) }
                }
                p { "An agent in that tab may have been answered by the page itself. \
                    Only what is in the library was recorded by Waybill." }
                button data-do=(controls.on(Intent::Act(Action::DismissEvictions))) { "Got it" }
            }
        }
    }
}

fn profile(overview: &Overview, controls: &Controls) -> Markup {
    html! {
        details #profile {
            summary { span.grow { "This browser profile" } span.soft { bdi { (overview.profile) } } }
            form data-do=(controls.on(Intent::Rename)) {
                label for=(intent::PROFILE_FIELD) { "Its name, for " code { "waybill mcp --profile" } }
                div.row {
                    input.grow id=(intent::PROFILE_FIELD) value=(overview.profile) required
                        autocomplete="off" spellcheck="false";
                    button { "Rename" }
                }
            }
        }
    }
}
