//! The audit log.

use maud::{Markup, html};
use waybill_shared::person::LogLine;
use waybill_shared::text::shorten;

use super::intent::WORDS_FIELD;
use super::{Controls, Intent, Library, runs};
use crate::pages::view::session;
use crate::pages::view::text::quotation;

pub fn section(library: &Library, lines: &[LogLine], controls: &Controls) -> Markup {
    let (read, more) = library.page_of(lines, "Show older lines", controls);
    html! {
        section #lines {
            div.row.wrap.heading {
                h2.grow { "Log" }
                label.check {
                    input type="checkbox" checked[library.query.refused_only] data-do=(controls.on(Intent::ToggleRefused));
                    "Refusals only"
                }
                input id=(WORDS_FIELD) type="search" aria-label="Filter the log" placeholder="Filter by tool, site or word"
                    value=(library.query.words) data-do=(controls.on(Intent::Search(WORDS_FIELD)));
            }
            @if read.is_empty() && !library.query.words.is_empty() {
                p.empty { "No match in the whole log." }
            } @else if read.is_empty() && library.query.refused_only {
                p.empty { "Nothing has been refused." }
            } @else if read.is_empty() {
                p.empty { "Nothing yet. Every call that an agent makes is written here before it runs." }
            } @else {
                div.card.folds.log { @for line in read { (entry(line)) } }
            }
            (more)
        }
    }
}

fn entry(line: &LogLine) -> Markup {
    let has_input =
        line.arguments.as_object().map_or(!line.arguments.is_null(), |map| !map.is_empty());
    html! {
        details.refused[line.is_refusal()] id={ "line-" (line.seq) } {
            summary { (session::call(line)) }
            dl {
                dt { "Caller" }
                dd {
                    "The " (line.actor()) ": " bdi { (line.identity) } " (" (line.surface) ")"
                    @if let Some(workspace) = &line.workspace { ", " (runs::owner(workspace)) }
                }
                @if let Some(session) = &line.session { dt { "Session" } dd { code { (session) } } }
                @if let Some(milliseconds) = line.milliseconds { dt { "Took" } dd { (milliseconds) " ms" } }
                // A refusal can repeat the caller's words.
                @if let Some(message) = &line.message { dt { @if line.is_refusal() { "Why" } @else { "Note" } } dd { (quotation(message)) } }
                @if has_input { dt { "Input" } dd { (quotation(&shorten(&line.arguments.to_string(), 4000))) } }
            }
        }
    }
}
