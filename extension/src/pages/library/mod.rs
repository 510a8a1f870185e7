//! The library: the person's view of every run, the wallet and the log. It registers no tools.

mod activity;
mod check;
mod intent;
mod load;
mod log;
mod offer;
mod place;
mod run;
mod runs;
mod saving;
mod search;
mod sharing;
mod text;
mod wallet;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use maud::{Markup, html};
use waybill_shared::id::{CaptureId, CredentialId, RunId};
use waybill_shared::openid::Offered;
use waybill_shared::person::{BundlePreview, Copies, Saved};
use waybill_shared::record::Extent;
use waybill_shared::refusal::Refusal;
use web_sys::ScrollRestoration;

use self::intent::{Intent, Question};
use self::load::{Content, Picture, Preview, Query};
use self::place::Place;
use super::screen::{self, Page, Screen, dom};
use super::view::notice::{self, Notice};
use super::view::{connection, masthead};
use crate::message::Board;

type Controls = screen::Controls<Intent>;

#[derive(Default)]
struct Library {
    board: Board,
    query: Query,
    content: Option<Result<Content, Refusal>>,
    is_loading: bool,
    /// Something changed while loading.
    is_stale: bool,
    /// With the place where it is shown.
    notice: Option<(Notice, Place)>,
    chosen: BTreeSet<RunId>,
    /// How the person left each place, and how far down. They find it so when they come back.
    left: Vec<(Query, f64)>,
    scrolled: Cell<f64>,
    /// Where to scroll to, once the content is there.
    arrival: Option<f64>,
    /// A check, a save, a join or a deletion is under way.
    is_busy: bool,
    visit: Visit,
}

/// What is forgotten on going elsewhere.
#[derive(Default)]
struct Visit {
    question: Option<Question>,
    copies: Copies,
    whole_pages: bool,
    omits_withdrawn: bool,
    /// The words last selected in a capture's text, and their offset.
    selected: RefCell<Option<(String, usize)>>,
    with_logins: bool,
    preview: Option<Preview>,
    saved: Option<Saved>,
    pictures: BTreeMap<CaptureId, Result<Picture, Refusal>>,
    holder_key: Option<String>,
    offered: Option<Offered>,
    removing: Option<CredentialId>,
}

impl Visit {
    fn extent(&self) -> Extent {
        match (self.whole_pages, self.omits_withdrawn) {
            (true, _) => Extent::Full,
            (_, true) => Extent::Standing,
            _ => Extent::Cited,
        }
    }

    /// Of the extent that is chosen now.
    fn preview(&self) -> Option<&Result<BundlePreview, Refusal>> {
        let preview = self.preview.as_ref();
        Some(&preview.filter(|preview| preview.of.extent == self.extent())?.bundle)
    }
}

pub fn start() {
    let screen = Screen::show(Library {
        query: Query::at(Place::now()),
        arrival: Some(0.0),
        ..Library::default()
    });
    let moved = screen.clone();
    dom::listen("hashchange", move |_| {
        moved.update(|library| library.go_to(Place::now()));
        dom::focus("content");
        load::refresh(&moved);
    });
    // The browser would scroll before the content is there.
    let _ = dom::window()
        .history()
        .and_then(|history| history.set_scroll_restoration(ScrollRestoration::Manual));
    let (scrolled, selecting) = (screen.clone(), screen.clone());
    dom::listen("scroll", move |_| {
        let library = scrolled.page();
        if library.arrival.is_none() && library.query.place == Place::now() {
            library.scrolled.set(dom::window().scroll_y().unwrap_or_default());
        }
    });
    dom::listen("selectionchange", move |_| text::follow_selection(&selecting.page()));
    // The command line and isolated browsers change the ledger without changing the board.
    let focused = screen.clone();
    dom::listen("focus", move |_| load::refresh(&focused));
    Board::watch(move |board| {
        screen.update(|library| library.board = board);
        load::refresh(&screen);
    });
}

impl Page for Library {
    type Intent = Intent;

    fn view(&self, controls: &Controls) -> Markup {
        let place = &self.query.place;
        let links = html! {
            (connection::state(&self.board))
            nav aria-label="Library" {
                a href="#runs" aria-current=(matches!(place, Place::Runs | Place::Run(_) | Place::Capture(..))) { "Runs" }
                a href="#check" aria-current=(*place == Place::Check) { "Check" }
                a href="#search" aria-current=(*place == Place::Search) { "Search" }
                a href="#sharing" aria-current=(*place == Place::Sharing) { "Sharing" }
                a href="#wallet" aria-current=(*place == Place::Wallet) { "Wallet" }
                a href="#activity" aria-current=(*place == Place::Activity) { "Activity" }
                a href="#log" aria-current=(*place == Place::Log) { "Log" }
            }
        };
        html! {
            (masthead("Waybill library", &links))
            main #content tabindex="-1" {
                (connection::trouble(&self.board, controls.on(Intent::Connect)))
                @match self.board.overview().and(self.content.as_ref()) {
                    Some(Ok(Content::Runs(list))) => (runs::section(self, list, controls)),
                    Some(Ok(Content::Run(detail))) => (run::section(self, detail, controls)),
                    Some(Ok(Content::Text(capture, marked))) => (text::section(self, capture, marked, controls)),
                    Some(Ok(Content::Sharing(key))) => (sharing::section(key, controls)),
                    Some(Ok(Content::Check)) => (check::section(self, controls)),
                    Some(Ok(Content::Search(hits))) => (search::section(self, hits, controls)),
                    Some(Ok(Content::Activity(stats))) => (activity::section(stats)),
                    Some(Ok(Content::Log(lines))) => (log::section(self, lines, controls)),
                    Some(Ok(Content::Wallet(listing))) => {
                        (wallet::section(self, listing, &offer::section(self, |step| controls.on(Intent::Offer(step))), |step| controls.on(Intent::Wallet(step))))
                    },
                    Some(Err(refusal)) => section.card.bad role="alert" {
                        (notice::refusal(refusal))
                        p { a href="#runs" { "All runs" } }
                    },
                    None => {},
                }
            }
            (notice::bar(self.notice.as_ref().map(|(notice, _)| notice), controls.on(Intent::Dismiss)))
        }
    }

    async fn handle(screen: Screen<Self>, intent: Intent) {
        screen.update(|library| library.notice = None);
        let notice = intent.carry_out(&screen).await.transpose();
        screen.update(|library| library.notice = notice.map(|notice| (notice, Place::now())));
    }
}

impl Library {
    fn go_to(&mut self, place: Place) {
        self.left.retain(|(query, _)| query.place != self.query.place);
        self.left.push((self.query.clone(), self.scrolled.take()));
        self.notice.take_if(|(_, shown_at)| *shown_at != place);
        let earlier = self.left.iter().find(|(query, _)| query.place == place).cloned();
        let (query, scrolled) = earlier.unwrap_or((Query::at(place), 0.0));
        (self.query, self.arrival, self.content, self.visit) =
            (query, Some(scrolled), None, Visit::default());
    }

    /// The part of a list that is shown, and the button for the rest.
    fn page_of<'a, T>(&self, all: &'a [T], label: &str, controls: &Controls) -> (&'a [T], Markup) {
        let (shown, rest) = all.split_at(all.len().min(self.query.length()));
        let more = html! {
            @if !rest.is_empty() { button #more .wide data-do=(controls.on(Intent::More)) { (label) } }
        };
        (shown, more)
    }
}
