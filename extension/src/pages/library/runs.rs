//! The list of runs.

use maud::{Markup, html};
use waybill_shared::net::Origin;
use waybill_shared::person::RunSummary;
use waybill_shared::session::Workspace;
use waybill_shared::wording::count;

use super::intent::Change;
use super::{Controls, Intent, Library};
pub use crate::pages::view::run::{name_of_page, title};
use crate::pages::view::text::{address, foreign, moment};

pub fn section(library: &Library, runs: &[RunSummary], controls: &Controls) -> Markup {
    let (shown, more) = library.page_of(runs, "Show older runs", controls);
    let is_chosen = |run: &RunSummary| library.chosen.contains(&run.run);
    // Oldest first, the order in which they happened.
    let chosen: Vec<_> =
        runs.iter().rev().filter(|run| is_chosen(run)).map(|run| run.run.clone()).collect();
    let last = chosen.first().cloned();
    html! {
        section #list {
            div.row.heading {
                h2.grow { "Runs" }
                @if runs.len() >= 2 { span.soft { "Tick two or more to join them." } }
            }
            @if runs.is_empty() {
                p.empty { "No runs yet. When an agent captures a page, or you do from the popup, it is kept here." }
            } @else {
                ul.card.rows.runs {
                    @for run in shown {
                        li.row id={ "row-" (run.run) } {
                            input type="checkbox" checked[is_chosen(run)] aria-label={ "Choose " (title(run)) }
                                data-do=(controls.on(Intent::ToggleChosen(run.run.clone())));
                            div.grow {
                                a.title.line href={ "#" (run.run) } { bdi { (title(run)) } }
                                (facts(run))
                            }
                            (state(run))
                        }
                        // Below the last tick, or in view if that is further down.
                        @if chosen.len() >= 2 && last.as_ref() == Some(&run.run) {
                            li #joining .row {
                                span.grow { (chosen.len()) " ticked" }
                                button.primary aria-disabled=(library.is_busy) data-do=(controls.on(Intent::Change(Change::Join(chosen.clone())))) { "Join" }
                            }
                        }
                    }
                }
                (more)
            }
        }
    }
}

pub fn state(run: &RunSummary) -> Markup {
    html! { @if run.root.is_some() { span.tag.good { "Sealed" } } @else { span.tag { "Not sealed" } } }
}

pub fn facts(run: &RunSummary) -> Markup {
    html! {
        p.soft.facts {
            @if let Some(Ok(origin)) = run.url.as_deref().map(str::parse::<Origin>) { (address(&origin)) " · " }
            (count(run.claims, "claim")) " from " (count(run.captures, "capture")) " · "
            (owner(&run.workspace)) " · " span.nowrap { (moment(&run.created_at)) }
        }
    }
}

pub fn owner(workspace: &Workspace) -> Markup {
    html! {
        @if *workspace == Workspace::person() { "by you" }
        @else if *workspace == Workspace::desk() { "on the desk" }
        @else if workspace.as_str().contains("://") { "by the page at " (address(workspace)) }
        @else { "in " (foreign(workspace.as_str())) }
    }
}
