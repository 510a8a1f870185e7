//! The library: the person's view of every run, the wallet and the log. It registers no tools.

mod activity;
mod check;
mod intent;
mod load;
mod log;
mod run;
mod runs;
mod search;
mod wallet;

use std::collections::{BTreeMap, BTreeSet};

use maud::{Markup, html};
use waybill_shared::id::{CaptureId, CredentialId, RunId};
use waybill_shared::person::{BundlePreview, Saved};
use waybill_shared::record::Disclosure;
use waybill_shared::refusal::Refusal;

use self::intent::Intent;
use self::load::{Content, Picture, Preview, Query};
use super::screen::{self, Page, Screen, dom};
use super::view::notice::{self, Notice};
use super::view::{connection, masthead};
use crate::message::Board;

type Controls = screen::Controls<Intent>;

/// Where the person is. It is the URL's fragment, so links and the Back button work.
#[derive(Clone, Default, PartialEq)]
enum Place {
    #[default]
    Runs,
    Run(RunId),
    Check,
    Search,
    Activity,
    Log,
    Wallet,
}

#[derive(Default)]
struct Library {
    board: Board,
    query: Query,
    content: Option<Result<Content, Refusal>>,
    is_loading: bool,
    /// Something changed while loading.
    is_stale: bool,
    notice: Option<Notice>,
    /// A check, a save, a join or a deletion is under way.
    is_busy: bool,
    visit: Visit,
}

/// What is forgotten on going elsewhere.
#[derive(Default)]
struct Visit {
    chosen: BTreeSet<RunId>,
    is_confirming: bool,
    whole_pages: bool,
    with_logins: bool,
    preview: Option<Preview>,
    saved: Option<Saved>,
    pictures: BTreeMap<CaptureId, Result<Picture, Refusal>>,
    words: String,
    holder_key: Option<String>,
    removing: Option<CredentialId>,
}

impl Visit {
    fn disclosure(&self) -> Disclosure {
        if self.whole_pages { Disclosure::Full } else { Disclosure::Cited }
    }

    /// Of the disclosure that is chosen now.
    fn preview(&self) -> Option<&Result<BundlePreview, Refusal>> {
        let preview = self.preview.as_ref();
        Some(&preview.filter(|preview| preview.of.disclosure == self.disclosure())?.bundle)
    }
}

pub fn start() {
    let screen = Screen::show(Library { query: Query::at(Place::now()), ..Library::default() });
    let moved = screen.clone();
    dom::listen("hashchange", move |_| {
        moved.update(|library| {
            library.query = Query::at(Place::now());
            library.content = None;
            library.visit = Visit::default();
            library.notice.take_if(|notice| notice.is_err());
        });
        dom::focus("content");
        dom::window().scroll_to_with_x_and_y(0.0, 0.0);
        load::refresh(&moved);
    });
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
                a href="#runs" aria-current=(matches!(place, Place::Runs | Place::Run(_))) { "Runs" }
                a href="#check" aria-current=(*place == Place::Check) { "Check" }
                a href="#search" aria-current=(*place == Place::Search) { "Search" }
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
                    Some(Ok(Content::Check)) => (check::section(self, controls)),
                    Some(Ok(Content::Search(hits))) => (search::section(self, hits, controls)),
                    Some(Ok(Content::Activity(stats))) => (activity::section(stats)),
                    Some(Ok(Content::Log(lines))) => (log::section(self, lines, controls)),
                    Some(Ok(Content::Wallet(listing))) => (wallet::section(self, listing, |step| controls.on(Intent::Wallet(step)))),
                    Some(Err(refusal)) => section.card.bad role="alert" {
                        (notice::refusal(refusal))
                        p { a href="#runs" { "All runs" } }
                    },
                    None => {},
                }
            }
            (notice::bar(self.notice.as_ref(), controls.on(Intent::Dismiss)))
        }
    }

    async fn handle(screen: Screen<Self>, intent: Intent) {
        screen.update(|library| library.notice = None);
        let notice = intent.carry_out(&screen).await.transpose();
        screen.update(|library| library.notice = notice);
    }
}

impl Library {
    /// The part of a list that is shown, and the button for the rest.
    fn page_of<'a, T>(&self, all: &'a [T], label: &str, controls: &Controls) -> (&'a [T], Markup) {
        let (shown, rest) = all.split_at(all.len().min(self.query.length()));
        let more = html! {
            @if !rest.is_empty() { button #more .wide data-do=(controls.on(Intent::More)) { (label) } }
        };
        (shown, more)
    }
}

impl Place {
    fn now() -> Self {
        match dom::window().location().hash().unwrap_or_default().trim_start_matches('#') {
            "check" => Self::Check,
            "search" => Self::Search,
            "activity" => Self::Activity,
            "log" => Self::Log,
            "wallet" => Self::Wallet,
            "runs" => Self::Runs,
            other => other.parse().map_or(Self::Runs, Self::Run),
        }
    }
}
