//! The desk: the whole catalogue over WebMCP, for an agent inside the browser.
//!
//! That agent can read this page and press its buttons. So it shows the desk's own session and
//! nothing else, and has no control that gives authority.

mod registry;
pub(super) mod webmcp;

use maud::{Markup, html};
use waybill_shared::catalogue::Tool;
use waybill_shared::person::{Overview, SessionView};
use waybill_shared::request::State;
use waybill_shared::session::{Surface, Workspace};

use self::registry::Registry;
use super::screen::{Controls, Page, Screen};
use super::view::{connection, masthead, request, session, text};
use crate::chrome::windows;
use crate::message::{Board, ToWorker};

#[derive(Default)]
struct Desk {
    board: Board,
    /// What the browser said when it would not register a tool.
    failure: Option<String>,
}

#[derive(Clone)]
enum Intent {
    Connect,
    OpenFlag,
}

pub fn start() {
    let screen = Screen::show(Desk::default());
    screen.each_second(|_| ());
    let failed = screen.clone();
    let registry = Registry::start(move |error| failed.update(|desk| desk.failure = Some(error.0)));
    Board::watch(move |board| {
        registry.mirror(&board);
        screen.update(|desk| desk.board = board);
    });
}

impl Page for Desk {
    type Intent = Intent;

    fn view(&self, controls: &Controls<Intent>) -> Markup {
        html! {
            (masthead("Waybill desk", &connection::state(&self.board)))
            main {
                p.lead { "While this tab is open, an agent in your browser can use Waybill's tools on the sites that you allow." }
                (connection::trouble(&self.board, controls.on(Intent::Connect)))
                @if !webmcp::is_on() {
                    section #webmcp .card.bad role="alert" {
                        h2 { "WebMCP is off in this browser" }
                        (connection::webmcp_fix(controls.on(Intent::OpenFlag)))
                    }
                } @else if let Some(failure) = &self.failure {
                    section #webmcp .card.bad role="alert" {
                        h2 { "The browser did not take Waybill's tools" }
                        pre { (failure) }
                        p { "Reload this page. If that does not help, update the browser." }
                    }
                }
                @if let Board::Connected(overview) = &self.board { (own_work(overview)) }
                (tools(registry::is_granted(&self.board)))
            }
        }
    }

    async fn handle(_: Screen<Self>, intent: Intent) {
        match intent {
            Intent::Connect => drop(ToWorker::Connect.send::<()>().await),
            Intent::OpenFlag => drop(windows::show(connection::WEBMCP_FLAG).await),
        }
    }
}

fn own_work(overview: &Overview) -> Markup {
    let desk = Workspace::desk();
    let own = overview.sessions.iter().find(|session| session.workspace == desk);
    html! {
        @for asked in overview.requests.iter().filter(|asked| asked.workspace == desk) {
            (request::card(asked, &html! {
                @if asked.state == State::Pending { p { strong { "Waiting for an answer in Waybill's popup." } } }
            }))
        }
        section #session {
            h2.label { "This session" }
            @match own {
                Some(own) => (progress(own)),
                None => p.empty { "No agent has called yet. Ask yours to capture a page with Waybill." },
            }
        }
    }
}

fn progress(own: &SessionView) -> Markup {
    html! {
        div.card {
            (session::budget(own))
            @if !own.tabs.is_empty() {
                h3 { "Tabs" }
                ul.rows { @for tab in &own.tabs { li.row { (session::tab(tab)) } } }
            }
            @if !own.recent.is_empty() {
                h3 { "Latest calls" }
                (session::calls(&own.recent))
            }
        }
    }
}

fn tools(is_granted: bool) -> Markup {
    html! {
        section #tools {
            h2.label { "Tools" }
            ul.card.rows {
                @for tool in Tool::all(Surface::Desk).filter(|tool| is_granted || !tool.once) {
                    li id=(tool.name) {
                        p { strong { (tool.title) } " " code.soft { (tool.name) }
                            @if tool.once { " " span.tag.good { "Approved for one use" } } }
                        p.soft { (text::sentence(tool.description)) }
                    }
                }
            }
        }
    }
}
