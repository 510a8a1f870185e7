//! The files that the person gives a session to upload.

use maud::{Markup, html};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use waybill_shared::id::SessionId;
use waybill_shared::person::{Action, Overview, SessionView};
use web_sys::Element;

use super::Controls;
use super::intent::{Intent, file_field};
use crate::chrome::attention::Window;
use crate::chrome::tabs;
use crate::pages::screen::dom;
use crate::pages::view::session::caller;
use crate::pages::view::text::foreign;

const QUERY: &str = "?attach=";
const SESSION: &str = "data-session";

/// The session that a window with this query is for.
pub fn session_in(query: &str) -> Option<SessionId> {
    query.strip_prefix(QUERY)?.parse().ok()
}

/// The toolbar's popup closes when a file chooser opens, so there the field opens a window instead.
pub async fn leave_the_toolbar() {
    if tabs::is_in_one().await {
        return;
    }
    dom::listen("click", |event| {
        let field = event.target().and_then(|target| target.dyn_into::<Element>().ok());
        if let Some(session) = field.and_then(|field| field.get_attribute(SESSION)) {
            event.prevent_default();
            spawn_local(async move {
                drop(Window::open(&format!("popup.html{QUERY}{session}"), true).await)
            });
        }
    });
}

pub fn alone(overview: Option<&Overview>, session: &SessionId, controls: &Controls) -> Markup {
    let agent = overview
        .into_iter()
        .flat_map(|all| &all.sessions)
        .find(|agent| agent.id == *session && !agent.stopped);
    html! {
        @if let Some(agent) = agent {
            section.card {
                h2 { "Files that an agent may upload" }
                p { (caller(agent.surface, &agent.workspace, &agent.id)) }
                (files(agent, controls))
            }
        } @else if overview.is_some() {
            p.empty { "That session has ended." }
        }
    }
}

pub fn section(agent: &SessionView, controls: &Controls) -> Markup {
    html! {
        details.part id={ "files-" (agent.id) } {
            summary { span.grow { "Files it may upload" } span.soft { (agent.attachments.len()) } }
            (files(agent, controls))
        }
    }
}

fn files(agent: &SessionView, controls: &Controls) -> Markup {
    let detach = |name: &String| Action::Detach { session: agent.id.clone(), name: name.clone() };
    html! {
        @for name in &agent.attachments {
            div.row {
                span.grow { (foreign(name)) }
                button.quiet data-do=(controls.on(Intent::Act(detach(name)))) { "Take back" }
            }
        }
        input type="file" id=(file_field(&agent.id)) aria-label="Attach a file" data-session=(agent.id)
            data-do=(controls.on(Intent::Attach(agent.id.clone())));
        p.soft { "It can give them to any site where it may act, until the session ends." }
    }
}
