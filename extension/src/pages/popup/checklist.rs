//! The first steps. They tick themselves, and the list goes once an agent has captured a page.

use maud::{Markup, html};
use waybill_shared::person::Overview;

use super::{Controls, Intent};
use crate::pages::desk::webmcp;
use crate::pages::view::connection;

pub fn is_done(overview: &Overview) -> bool {
    overview.has_been_called && overview.has_captured
}

pub fn section(overview: &Overview, controls: &Controls) -> Markup {
    if is_done(overview) {
        return html! {};
    }
    let steps = [
        ("Install the Waybill program", true, html! {}),
        (
            "Allow a site",
            !overview.sites.is_empty(),
            html! { p { "Go to one, open this popup, and choose “Allow this site”." } },
        ),
        (
            "Connect an agent",
            overview.has_been_called,
            html! {
                p { "Run " code { "waybill install --agent claude" } " (or " code { "codex" } ", " code { "cursor" }
                    "). For an agent inside the browser, open " a href="desk.html" target="_blank" { "the desk" } "." }
            },
        ),
        (
            "Capture a page",
            overview.has_captured,
            html! { p { "Ask the agent to capture a page and cite it." } },
        ),
        (
            "Turn on WebMCP (optional)",
            webmcp::is_on(),
            connection::webmcp_fix(controls.on(Intent::OpenFlag)),
        ),
    ];
    html! {
        section #checklist {
            h2.label { "Getting started" }
            ol.card.steps {
                @for (step, is_done, how) in steps {
                    li.done[is_done] {
                        span.tick role="img" aria-label=(if is_done { "Done:" } else { "To do:" }) {}
                        div.grow { p { strong { (step) } } @if !is_done { div.soft { (how) } } }
                    }
                }
            }
        }
    }
}
