//! A session's tabs: `waybill_open`, `waybill_close`, and what every tool that uses one needs.

use std::sync::Arc;

use serde_json::json;
use waybill_browser::Link;
use waybill_ledger::TabRow;
use waybill_shared::catalogue::input::{Close, NEW, Open};
use waybill_shared::id::TabId;
use waybill_shared::net::Origin;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::tab::PageInfo;
use waybill_shared::wire::{Command, Destination, Failure, Outcome, Powers, Reach, Tenure};
use waybill_system::sync::Turn;

use super::paging::abridge;
use super::{Dispatcher, Finish, Session};

pub(super) const MAX_TABS: usize = 30;

/// A tab that no other call is using.
pub(super) struct Held<'a> {
    /// None for the tab of a calling page, or one that the person captures by hand.
    pub id: Option<TabId>,
    pub reach: Reach,
    pub link: Arc<Link>,
    _turn: Turn<'a>,
}

impl Dispatcher {
    pub(super) fn open(&self, session: &Session, input: Open) -> Result<Finish<'_>, Refusal> {
        let (tab, page) = match (input.url, input.history) {
            (Some(url), None) => self.go(session, input.tab.as_ref(), &Destination::Url(url))?,
            (None, Some(step)) => {
                self.go(session, input.tab.as_ref(), &Destination::History(step))?
            }
            (None, None) if input.tab.as_ref().is_some_and(|tab| tab.as_str() != NEW) => {
                let tab = self.hold(session, input.tab.as_ref(), false)?;
                let described =
                    self.ask(session, &tab, Command::Describe { reach: tab.reach.clone() })?;
                (tab, page_of(described)?)
            }
            _ => {
                let hint = "Send exactly one of the two.";
                return Err(Refusal::new(Code::InvalidInput, "give either url or history", hint));
            }
        };
        let id = tab.id;
        Ok(Box::new(move |tx, session| {
            id.iter().try_for_each(|id| tx.used_tab(id, &page))?;
            session.touch(&page.url);
            let untrusted = json!({ "url": abridge(&page.url, 4000), "title": page.title });
            Ok(json!({ "tab": id, "http_status": page.http_status, "untrusted": untrusted }))
        }))
    }

    pub(super) fn close(&self, session: &Session, input: &Close) -> Result<Finish<'_>, Refusal> {
        let tab = self.hold(session, input.tab.as_ref(), false)?;
        // The person's own tab is only given back. One that has gone is as closed as it can be.
        if tab.reach.tenure != Tenure::Shared
            && let Err(Failure::Refused(refusal)) =
                tab.link.ask(Command::Close { tab: tab.reach.tab })
        {
            return Err(refusal);
        }
        let id = tab.id;
        Ok(Box::new(move |tx, _| {
            id.iter().try_for_each(|id| tx.remove_tab(id))?;
            Ok(json!({ "closed": id }))
        }))
    }

    /// Navigates a tab, and keeps holding it.
    pub(super) fn go(
        &self,
        session: &Session,
        wanted: Option<&TabId>,
        to: &Destination,
    ) -> Result<(Held<'_>, PageInfo), Refusal> {
        self.go_recording(session, wanted, to, false)
    }

    /// With `record`, the extension keeps the load's requests for the next capture.
    pub(super) fn go_recording(
        &self,
        session: &Session,
        wanted: Option<&TabId>,
        to: &Destination,
        record: bool,
    ) -> Result<(Held<'_>, PageInfo), Refusal> {
        let origin = if let Destination::Url(url) = to { Some(url.origin()) } else { None };
        if let Some(origin) = origin.filter(|origin| !session.allowed().admits(origin)) {
            return Err(self.not_allowed(session, origin, None));
        }
        loop {
            let tab = self.hold(session, wanted, origin.is_some())?;
            match tab.link.ask(Command::Navigate {
                reach: tab.reach.clone(),
                to: to.clone(),
                record,
            }) {
                // The caller named no tab, so any will do in place of one that was closed earlier.
                Err(Failure::TabGone) if wanted.is_none() && origin.is_some() => {
                    self.forget(tab.id.as_ref())?
                }
                Err(failure) => return Err(self.explain(session, &tab, failure, origin)),
                Ok(outcome) => {
                    let anew = tab.id.iter().filter(|_| origin.is_some());
                    anew.for_each(|id| self.memories.note_opened(session, id));
                    return Ok((tab, page_of(outcome)?));
                }
            }
        }
    }

    /// The tab named, or the last one used; or, if `may_open`, a new one.
    pub(super) fn hold(
        &self,
        session: &Session,
        wanted: Option<&TabId>,
        may_open: bool,
    ) -> Result<Held<'_>, Refusal> {
        let choosing = self.turns.take(session.id.as_str());
        let allow = session.allowed();
        if let Some(spot) = &session.spot {
            let link = self.browser.link(&allow)?;
            let reach = Reach {
                tab: spot.tab,
                allow,
                tenure: spot.tenure.clone(),
                powers: Powers::default(),
            };
            return Ok(Held { id: None, reach, link, _turn: choosing });
        }
        let tabs = self.ledger.read(|tx| Ok(tx.tabs(&session.id)?))?;
        if tabs.is_empty() && !may_open {
            return Err(no_tab(wanted));
        }
        let link = self.browser.link(&allow)?;
        let (tabs, lost): (Vec<_>, Vec<_>) =
            tabs.into_iter().partition(|tab| tab.browser == link.hello.run);
        lost.iter().try_for_each(|tab| self.forget(Some(&tab.id)))?;

        let count = tabs.len();
        // A URL takes the person's own tab away from its page only if that tab is named.
        let fits =
            |tab: &TabRow| wanted.map_or(!(may_open && tab.shared), |wanted| *wanted == tab.id);
        let tab = match tabs.into_iter().find(fits) {
            Some(tab) => tab,
            None if may_open && wanted.is_none_or(|wanted| wanted.as_str() == NEW) => {
                self.new_tab(session, &link, count)?
            }
            None => return Err(no_tab(wanted)),
        };
        drop(choosing);
        session.touch(if may_open { "" } else { &tab.url });
        let tenure = match (&session.profile, tab.shared) {
            (None, _) => Tenure::Isolated,
            (_, false) => Tenure::Opened,
            (_, true) => Tenure::Shared,
        };
        let reach = Reach { tab: tab.number, allow, tenure, powers: session.powers() };
        Ok(Held { _turn: self.turns.take(tab.id.as_str()), id: Some(tab.id), reach, link })
    }

    pub(super) fn ask(
        &self,
        session: &Session,
        tab: &Held,
        command: Command,
    ) -> Result<Outcome, Refusal> {
        tab.link.ask(command).map_err(|failure| self.explain(session, tab, failure, None))
    }

    fn new_tab(&self, session: &Session, link: &Link, open: usize) -> Result<TabRow, Refusal> {
        if open >= MAX_TABS {
            let message = format!("this session has {MAX_TABS} tabs open");
            return Err(Refusal::new(Code::BudgetExhausted, message, "Close one first."));
        }
        match link.ask(Command::NewTab) {
            Ok(Outcome::Tab(number)) => self
                .ledger
                .write(|tx| Ok(tx.add_tab(&session.id, &link.hello.run, number, false)?)),
            Err(Failure::Refused(refusal)) => Err(refusal),
            _ => Err(unexpected()),
        }
    }

    fn forget(&self, tab: Option<&TabId>) -> Result<(), Refusal> {
        tab.map_or(Ok(()), |tab| self.ledger.write(|tx| Ok(tx.remove_tab(tab)?)))
    }

    /// `opened` is the origin that the caller asked for.
    pub(super) fn explain(
        &self,
        session: &Session,
        tab: &Held,
        failure: Failure,
        opened: Option<&Origin>,
    ) -> Refusal {
        match failure {
            Failure::Refused(refusal) => refusal,
            Failure::TabGone => {
                self.forget(tab.id.as_ref()).err().unwrap_or_else(|| no_tab(tab.id.as_ref()))
            }
            // Where the person has taken their own tab is not the agent's to know.
            Failure::NotAllowed(_) if tab.reach.tenure == Tenure::Shared && opened.is_none() => {
                Refusal::new(
                    Code::OriginNotAllowed,
                    "the tab has moved on to an origin that is not allowed",
                    "Ask the person to share it again.",
                )
            }
            Failure::NotAllowed(origin) | Failure::LeadsOut(origin) => {
                self.not_allowed(session, &origin, opened)
            }
            Failure::ReadOnly(origin) => {
                let hint = match session.profile {
                    Some(_) => {
                        "Ask the person to give the site `act` in the popup, and `waybill mcp` --access act."
                    }
                    None => {
                        "Ask the person to start Waybill with --access act, and --allow for this origin."
                    }
                };
                Refusal::new(
                    Code::AccessDenied,
                    format!("this session may only read {origin}"),
                    hint,
                )
            }
            Failure::Submission(_) => unexpected(),
            Failure::Load { origin: Some(origin), .. } if !tab.reach.allow.admits(&origin) => {
                self.explain(session, tab, Failure::NotAllowed(origin), opened)
            }
            Failure::Load { origin, error, http_status } => {
                let by_proxy = self
                    .browser
                    .isolated()
                    .zip(origin)
                    .and_then(|(isolated, origin)| isolated.network_refusal(&origin));
                by_proxy.unwrap_or_else(|| {
                    let status = http_status
                        .map(|status| format!(", HTTP status {status}"))
                        .unwrap_or_default();
                    let message = format!("the page did not load ({error}{status})");
                    Refusal::new(
                        Code::NavigationFailed,
                        message,
                        "Check the URL, or try again later.",
                    )
                })
            }
        }
    }
}

pub(super) fn unexpected() -> Refusal {
    let message = "the extension gave an answer that does not fit the question";
    Refusal::new(Code::BrowserUnavailable, message, "Try again.")
}

fn page_of(outcome: Outcome) -> Result<PageInfo, Refusal> {
    if let Outcome::Page(page) = outcome { Ok(page) } else { Err(unexpected()) }
}

fn no_tab(wanted: Option<&TabId>) -> Refusal {
    let message = wanted.map_or_else(
        || "this session has no tab open".to_owned(),
        |id| format!("this session has no tab {id}"),
    );
    Refusal::new(Code::NotFound, message, "Give a url to open. waybill_status lists the open tabs.")
}
