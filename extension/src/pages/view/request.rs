//! A request in words. The controls that answer it belong to the popup alone.

use maud::{Markup, html};
use waybill_shared::request::{Ask, Request, State};

use super::session::caller;
use super::text::{address, seconds_until};

pub fn card(request: &Request, answer: &Markup) -> Markup {
    let (is_pending, left) = (request.state == State::Pending, seconds_until(request.expires_at));
    html! {
        article.card.request.pending[is_pending] id=(request.id) {
            (question(&request.ask))
            dl {
                dt { "Asked by" }
                dd { (caller(request.surface, &request.workspace, &request.session)) }
                dt { "Time left" }
                dd.nowrap {
                    (format!("{}:{:02}", left / 60, left % 60))
                    span.soft { @if is_pending { ", then it is denied" } @else { " to use your approval" } }
                }
            }
            (answer)
        }
    }
}

fn question(ask: &Ask) -> Markup {
    match ask {
        Ask::Origin { origin, via } => html! {
            h2 { "Let an agent read a new site?" }
            p.subject { (address(origin)) }
            p {
                @if let Some(via) = via { "It opened " (address(via)) ", which sent it here. " }
                "It would see the site as you do, with your logins."
            }
        },
    }
}
