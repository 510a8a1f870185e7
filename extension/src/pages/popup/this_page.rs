//! The page that the person is looking at: what agents may do there, and capturing it by hand.

use std::cmp::Reverse;

use maud::{Markup, html};
use waybill_shared::net::{Origin, Pattern};
use waybill_shared::person::{Action, Destinations, Overview};
use waybill_shared::session::Access;
use waybill_shared::text::shorten;
use waybill_shared::wording::count;

use super::intent::{RUN_FIELD, STATEMENT_FIELD};
use super::{Controls, Intent, Popup, sites};
use crate::chrome::windows::WebTab;
use crate::pages::view::run;
use crate::pages::view::session::caller;
use crate::pages::view::text::{address, foreign, quotation};

pub fn section(popup: &Popup, overview: &Overview, controls: &Controls) -> Markup {
    html! {
        section #this-page {
            h2.label { "This site" }
            @if let Some(tab) = &popup.tab {
                div.card {
                    p.subject { (address(&tab.origin)) }
                    @if !tab.title.is_empty() { p { (foreign(&tab.title)) } }
                    div #standing { (standing(popup, &tab.origin, overview, controls)) }
                    div #by-hand .part { (by_hand(popup, tab, controls)) }
                }
            } @else {
                p.empty { "Go to a web page to allow it, share it or capture it." }
            }
        }
    }
}

fn standing(popup: &Popup, origin: &Origin, overview: &Overview, controls: &Controls) -> Markup {
    let pattern = Pattern::Origin(origin.clone());
    let covering = || overview.sites.iter().filter(|site| site.pattern.names(origin));
    let own = covering().find(|site| site.pattern == pattern);
    let wider = covering()
        .filter(|site| site.pattern != pattern)
        .min_by_key(|site| (Reverse(site.pattern.narrowness()), site.access));
    let given: Vec<_> = overview.sessions.iter().filter(|agent| agent.was_given(origin)).collect();
    html! {
        @if let Some(own) = own { (sites::terms(popup, own, controls)) }
        @if let Some(wider) = wider {
            p.soft {
                @if own.is_some() {
                    "This counts here, and not the wider entry " (address(&wider.pattern)) "."
                } @else {
                    "Allowed as part of " (address(&wider.pattern)) ". " (sites::meaning(wider.access))
                }
            }
            (sites::sweep(&wider.pattern))
        }
        @if covering().next().is_none() {
            @for agent in &given {
                p.warning { (caller(agent.surface, &agent.workspace, &agent.id)) " may read this site now. Its card below can end that." }
            }
        }
        @if own.is_none() {
            @let (access, wallet) = wider.map_or((Access::Read, false), |site| (site.access, site.wallet));
            @let allow = controls.on(Intent::Act(Action::Allow { pattern, access, wallet }));
            div #not-listed .row {
                @if wider.is_some() {
                    button data-guard=(origin) data-do=(allow) { "Give it its own settings" }
                } @else {
                    span.soft.grow { @if given.is_empty() { "Agents must ask first." } @else { "Other agents must ask first." } }
                    button.primary data-guard=(origin) data-do=(allow) { "Allow this site" }
                }
            }
        }
    }
}

fn by_hand(popup: &Popup, tab: &WebTab, controls: &Controls) -> Markup {
    let capture = |quote| controls.on(Intent::Capture { tab: tab.clone(), quote });
    let label = |idle| if popup.is_capturing { "Capturing…" } else { idle };
    let Destinations { runs, next } = &popup.destinations;
    html! {
        @if let Some(selected) = &popup.selection {
            form data-do=(capture(Some(selected.clone()))) {
                (quotation(&shorten(&selected.words, 240)))
                @if let Some(frame) = selected.frame.as_ref().filter(|frame| **frame != tab.origin) {
                    p.soft { "This is in a frame of " (address(frame)) ", which is captured too." }
                }
                label for=(STATEMENT_FIELD) { "What it shows (optional)" }
                input id=(STATEMENT_FIELD) autocomplete="off";
                div.answers {
                    button.primary aria-disabled=(popup.is_capturing) { (label("Cite selection")) }
                    button type="button" data-do=(controls.on(Intent::Unselect)) { "Drop the selection" }
                }
            }
        } @else {
            div.row {
                span.soft.grow { "Select text to cite it." }
                button aria-disabled=(popup.is_capturing) data-do=(capture(None)) { (label("Capture this page")) }
            }
        }
        @if !runs.is_empty() {
            div #into .row {
                label.nowrap for=(RUN_FIELD) { "Into" }
                select.grow id=(RUN_FIELD) data-do=(controls.on(Intent::ChooseRun)) {
                    option #new-run value="" { "A new run" }
                    @for run in runs {
                        option id={ "into-" (run.run) } value=(run.run) selected[next.as_ref() == Some(&run.run)] {
                            (shorten(&run::title(run), 60)) " (" (count(run.captures, "capture")) ")"
                        }
                    }
                }
            }
        }
    }
}
