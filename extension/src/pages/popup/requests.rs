//! The controls that answer a request. Each is guarded by the digest of what is shown.

use maud::{Markup, html};
use waybill_shared::person::{Action, Overview};
use waybill_shared::request::{Ask, Choice, Request, State};

use super::{Controls, Intent, Popup};
use crate::pages::view::request::card;

pub fn list(popup: &Popup, overview: &Overview, controls: &Controls) -> Markup {
    let that_are = |state| overview.requests.iter().filter(move |request| request.state == state);
    html! {
        @for request in that_are(State::Pending) { (card(request, &answer(popup, request, controls))) }
        @for request in that_are(State::Granted) {
            (card(request, &html! {
                div.row {
                    span.grow { span.tag.good { "Approved, not used yet" } }
                    button data-do=(controls.on(deny(request))) { "Revoke" }
                }
            }))
        }
    }
}

fn answer(popup: &Popup, request: &Request, controls: &Controls) -> Markup {
    let (options, choice) = options(popup, request, controls);
    let approve = Action::Approve { request: request.id.clone(), digest: request.digest, choice };
    html! {
        (options)
        div.answers {
            button data-guard=(request.digest) data-do=(controls.on(deny(request))) { "Deny" }
            button.primary data-guard=(request.digest) data-do=(controls.on(Intent::Act(approve))) { "Approve" }
        }
    }
}

/// What the person can adjust before approving, and the choice as it stands.
fn options(popup: &Popup, request: &Request, controls: &Controls) -> (Markup, Choice) {
    match request.ask {
        Ask::Origin { .. } => {
            let always = popup.always.contains(&request.id);
            let toggle = controls.on(Intent::ToggleAlways(request.id.clone()));
            let options = html! {
                label.check {
                    input type="checkbox" checked[always] data-guard=(request.digest) data-do=(toggle);
                    "Always allow it, not just for this session"
                }
            };
            (options, if always { Choice::Always } else { Choice::AsAsked })
        }
    }
}

fn deny(request: &Request) -> Intent {
    Intent::Act(Action::Deny { request: request.id.clone() })
}
