//! The page that the person is looking at: what agents may do there, and capturing it by hand.

use std::cmp::Reverse;

use maud::{Markup, html};
use waybill_shared::net::{Origin, Pattern};
use waybill_shared::person::{Action, Overview};
use waybill_shared::session::Access;
use waybill_shared::text::shorten;

use super::intent::STATEMENT_FIELD;
use super::{Controls, Intent, Popup, sites};
use crate::chrome::windows::WebTab;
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
    let page_button = html! {
        button type="button" aria-disabled=(popup.is_capturing) data-do=(capture(None)) {
            @if popup.is_capturing { "Capturing…" } @else { "Capture this page" }
        }
    };
    html! {
        @if popup.selection.is_empty() {
            div.row { span.soft.grow { "Select text to cite it." } (page_button) }
        } @else {
            form data-do=(capture(Some(popup.selection.clone()))) {
                (quotation(&shorten(&popup.selection, 240)))
                label for=(STATEMENT_FIELD) { "What it shows (optional)" }
                input id=(STATEMENT_FIELD) autocomplete="off";
                div.answers {
                    (page_button)
                    button.primary aria-disabled=(popup.is_capturing) { "Cite selection" }
                }
            }
        }
    }
}
