//! The agents at work in this browser.

use maud::{Markup, html};
use waybill_shared::person::{Action, Overview, SessionView};
use waybill_shared::session::{Access, Surface};
use waybill_shared::wording::count;

use super::{Controls, Intent, allowances, attachments};
use crate::chrome::windows::WebTab;
use crate::pages::view::session;
use crate::pages::view::text::{address, duration};

pub fn section(overview: &Overview, front: Option<&WebTab>, controls: &Controls) -> Markup {
    let agents: Vec<_> = (overview.sessions.iter())
        .filter(|session| !matches!(session.surface, Surface::Popup | Surface::Library))
        .collect();
    let is_free = |front: &&WebTab| {
        agents.iter().flat_map(|session| &session.tabs).all(|tab| tab.number != front.id)
    };
    html! {
        @if !agents.is_empty() {
            section #sessions {
                h2.label { "Sessions" }
                @for agent in &agents { (card(overview, agent, front.filter(is_free), controls)) }
            }
        }
    }
}

fn card(
    overview: &Overview,
    agent: &SessionView,
    front: Option<&WebTab>,
    controls: &Controls,
) -> Markup {
    let (act, id) = (|action| controls.on(Intent::Act(action)), || agent.id.clone());
    // A page's tools see that page and no other.
    let front = front.filter(|_| agent.surface != Surface::Page && session::halt(agent).is_none());
    let renewal = format!(
        "Back to {}, {} and {}",
        count(agent.budget.calls, "call"),
        count(agent.budget.navigations, "page load"),
        duration(agent.budget.seconds.into())
    );
    html! {
        article.card id=(agent.id) {
            h3 { (session::caller(agent.surface, &agent.workspace, &agent.id)) }
            (session::budget(agent))
            (limits(agent))
            div.row.wrap {
                @if !agent.stopped {
                    button.danger id={ "stop-" (agent.id) } data-do=(act(Action::Stop { session: id() })) { "Stop" }
                }
                button id={ "renew-" (agent.id) } title=(renewal) data-guard=(agent.id)
                    data-do=(act(Action::Renew { session: id() })) { "Renew" }
                @if let Some(tab) = front {
                    button id={ "share-" (agent.id) } title="It will see this tab as you do, and may read every page of its site"
                        data-guard={ (tab.id.0) " " (tab.origin) }
                        data-do=(act(Action::Share { session: id(), tab: tab.id, origin: tab.origin.clone() })) {
                        "Share this tab"
                    }
                }
            }
            @if let Some(tab) = front { p.soft { "Sharing lets it read all of " (address(&tab.origin)) ", with your login." } }
            @if !agent.granted.is_empty() {
                div.part {
                    h4.label { "It may also read" }
                    ul.rows {
                        @for origin in &agent.granted {
                            li.row {
                                span.grow { (address(origin)) }
                                button.quiet data-do=(act(Action::Ungrant { session: id(), origin: origin.clone() })) { "End" }
                            }
                        }
                    }
                }
            }
            (allowances::of_session(overview, &agent.id, controls))
            @if !agent.tabs.is_empty() {
                ul.rows.part aria-label="Its tabs" {
                    @for tab in &agent.tabs {
                        li.row id={ "tab-" (tab.number.0) } {
                            (session::tab(tab))
                            @if tab.shared {
                                button.quiet data-do=(act(Action::Unshare { tab: tab.number })) { "Take back" }
                            }
                        }
                    }
                }
            }
            @if agent.surface != Surface::Page && !agent.stopped { (attachments::section(agent, controls)) }
            @if !agent.recent.is_empty() {
                details.part {
                    summary { span.grow { "Latest calls" } }
                    (session::calls(&agent.recent))
                }
            }
        }
    }
}

/// What the agent's own flags take away from the person's settings.
fn limits(agent: &SessionView) -> Markup {
    html! {
        @if let Some(limit) = agent.access_limit {
            p.warning {
                @if limit == Access::Read { "It may only read" } @else { "It must ask before it sends anything" }
                ", whatever a site's level. To lift that, start it with " code.nowrap { "--access submit" } "."
            }
        }
        @if let Some(limit) = &agent.site_limit {
            p.soft {
                "Of your allowed sites, its " code.nowrap { "--allow" } " keeps it to"
                @for pattern in &limit.0 { " " (address(pattern)) }
            }
        }
    }
}
