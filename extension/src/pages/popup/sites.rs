//! The person's standing list of sites.

use maud::{Markup, html};
use waybill_shared::net::Pattern;
use waybill_shared::person::{Action, Overview, Site};
use waybill_shared::session::Access;

use super::intent::{KEEP_BUTTON, SITE_FIELD};
use super::{Controls, Intent, Popup};
use crate::pages::view::text::address;

pub fn all(popup: &Popup, overview: &Overview, controls: &Controls) -> Markup {
    html! {
        details #sites {
            summary { span.grow { "Allowed sites" } span.soft { (overview.sites.len()) } }
            @for site in &overview.sites {
                details.site id={ "site-" (site.pattern) } {
                    summary {
                        span.grow { (address(&site.pattern)) }
                        @if site.pattern.is_sweeping() { span.tag.bad { "Very wide" } }
                        @if site.wallet { span.tag { "Wallet" } }
                        span.tag { (name(site.access)) }
                    }
                    (terms(popup, site, controls))
                }
            }
            form data-do=(controls.on(Intent::AddSite)) {
                label for=(SITE_FIELD) { "Allow another site" }
                div.row {
                    input.grow id=(SITE_FIELD) placeholder="example.com or *.example.com" required
                        autocomplete="off" spellcheck="false";
                    button { "Add" }
                }
            }
        }
    }
}

/// What agents may do on a site, with the controls that change it.
pub fn terms(popup: &Popup, site: &Site, controls: &Controls) -> Markup {
    let pattern = &site.pattern;
    if site.in_config {
        return html! {
            (sweep(pattern))
            p { (meaning(site.access)) @if site.wallet { " It may ask your wallet for proofs." } }
            p.soft { "This is set in " code { "config.toml" } ". Change it there." }
        };
    }
    let allow = |access, wallet| {
        controls.on(Intent::Act(Action::Allow { pattern: pattern.clone(), access, wallet }))
    };
    // Submitting unasked is only for origins named one by one.
    let most = if matches!(pattern, Pattern::Origin(_)) { Access::Submit } else { Access::Act };
    let levels =
        [Access::Read, Access::Act, Access::Submit].into_iter().filter(|level| *level <= most);
    let choose = |level| match level > site.access {
        true => controls.on(Intent::Raise(Some((pattern.clone(), level)))),
        false => allow(level, site.wallet),
    };
    let raised =
        popup.raising.as_ref().filter(|(which, level)| which == pattern && *level > site.access);
    html! {
        (sweep(pattern))
        div.row {
            div.levels.grow role="group" aria-label="What agents may do" {
                @for level in levels {
                    button aria-pressed=(level == site.access) title=(meaning(level))
                        data-guard=(pattern) data-do=(choose(level)) { (name(level)) }
                }
            }
            button.quiet data-guard=(pattern) data-do=(controls.on(Intent::Act(Action::Disallow { pattern: pattern.clone() }))) { "Remove" }
        }
        @if let Some((_, level)) = raised {
            div.warning.raising role="alertdialog" aria-label="Raise this site's level?" {
                p { "Give " (address(pattern)) " the level " (name(*level)) "? " (meaning(*level)) }
                div.answers {
                    button id=(KEEP_BUTTON) data-do=(controls.on(Intent::Raise(None))) { "Keep " (name(site.access)) }
                    button data-guard={ (pattern) " " (level) } data-do=(allow(*level, site.wallet)) { "Raise to " (name(*level)) }
                }
            }
        } @else {
            p.soft { (meaning(site.access)) }
        }
        label.check {
            input type="checkbox" checked[site.wallet] data-guard=(pattern) data-do=(allow(site.access, !site.wallet));
            "This site may ask my wallet for proofs"
        }
    }
}

pub fn sweep(pattern: &Pattern) -> Markup {
    html! {
        @if pattern.is_sweeping() {
            p.warning { (address(pattern)) " takes in the sites of countless owners, each with your login. Name those that you mean." }
        }
    }
}

fn name(access: Access) -> &'static str {
    match access {
        Access::Read => "Read",
        Access::Act => "Act",
        Access::Submit => "Submit",
    }
}

pub fn meaning(access: Access) -> &'static str {
    match access {
        Access::Read => "Agents may open and read its pages.",
        Access::Act => "Agents may also click and type. What the page would send asks you.",
        Access::Submit => "Agents may also send and change things without asking you.",
    }
}
