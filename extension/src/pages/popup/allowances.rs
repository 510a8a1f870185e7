//! The kinds of request that the person lets pass without a question.

use maud::{Markup, html};
use waybill_shared::id::SessionId;
use waybill_shared::person::{Action, Allowance, Overview};

use super::{Controls, Intent};
use crate::pages::view::text::{address, whole};

/// Those for every session.
pub fn standing(overview: &Overview, controls: &Controls) -> Markup {
    let all = of(overview, None);
    html! {
        @if !all.is_empty() {
            details #allowances {
                summary { span.grow { "Sent without asking" } span.soft { (all.len()) } }
                (rows(&all, controls))
            }
        }
    }
}

pub fn of_session(overview: &Overview, session: &SessionId, controls: &Controls) -> Markup {
    let own = of(overview, Some(session));
    html! { @if !own.is_empty() { div.part { h4.label { "Sent without asking" } (rows(&own, controls)) } } }
}

fn of<'a>(overview: &'a Overview, session: Option<&SessionId>) -> Vec<&'a Allowance> {
    overview.allowances.iter().filter(|one| one.session.as_ref() == session).collect()
}

fn rows(allowances: &[&Allowance], controls: &Controls) -> Markup {
    html! {
        ul.rows {
            @for Allowance { id, kind, .. } in allowances {
                li.row id={ "allowance-" (id) } {
                    div.grow { p.soft { "On " (address(&kind.site)) } (whole(&kind.to_string())) }
                    button.quiet data-do=(controls.on(Intent::Act(Action::AskAgain { allowance: *id }))) { "Ask again" }
                }
            }
        }
    }
}
