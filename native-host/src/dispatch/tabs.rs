//! A session's tabs: `waybill_open`, `waybill_close`, and what every tool that uses one needs.

use std::sync::Arc;

use serde_json::json;
use waybill_shared::catalogue::input::{Close, NEW, Open};
use waybill_shared::id::TabId;
use waybill_shared::net::Origin;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::wire::{BrowserTab, Command, Destination, Failure, Outcome, PageInfo};

use super::paging::abridge;
use super::{Dispatcher, Finish};
use crate::browser::Link;
use crate::ledger::{Session, TabRow};
use crate::sync::Turn;

const MAX_TABS: usize = 30;

/// A tab that no other call is using.
pub(super) struct Held<'a> {
    pub id: TabId,
    pub number: BrowserTab,
    link: Arc<Link>,
    _turn: Turn<'a>,
}

impl Dispatcher {
    pub(super) fn open(&self, session: &Session, input: Open) -> Result<Finish<'_>, Refusal> {
        let to = match (input.url, input.history) {
            (Some(url), None) => Some(Destination::Url(url)),
            (None, Some(step)) => Some(Destination::History(step)),
            (None, None) if input.tab.as_ref().is_some_and(|tab| tab.as_str() != NEW) => None,
            _ => {
                return Err(Refusal::new(
                    Code::InvalidInput,
                    "give either url or history",
                    "Send exactly one of the two.",
                ));
            }
        };
        let (tab, page) = match to {
            Some(to) => self.go(session, input.tab.as_ref(), &to)?,
            None => {
                let tab = self.hold(session, input.tab.as_ref(), false)?;
                let described = self.ask(
                    &tab,
                    Command::Describe { tab: tab.number, allow: session.terms.allow.clone() },
                )?;
                (tab, page_of(described)?)
            }
        };
        let id = tab.id;
        Ok(Box::new(move |tx, _| {
            tx.used_tab(&id, &page)?;
            Ok(
                json!({ "tab": id, "http_status": page.http_status, "untrusted": { "url": abridge(&page.url, 4000), "title": page.title } }),
            )
        }))
    }

    pub(super) fn close(&self, session: &Session, input: &Close) -> Result<Finish<'_>, Refusal> {
        let tab = self.hold(session, input.tab.as_ref(), false)?;
        // A tab that has gone already is as closed as it can be.
        if let Err(Failure::Refused(refusal)) = tab.link.ask(Command::Close { tab: tab.number }) {
            return Err(refusal);
        }
        let id = tab.id;
        Ok(Box::new(move |tx, _| Ok(tx.remove_tab(&id).map(|()| json!({ "closed": id }))?)))
    }

    /// Navigates a tab, and keeps holding it.
    pub(super) fn go(
        &self,
        session: &Session,
        wanted: Option<&TabId>,
        to: &Destination,
    ) -> Result<(Held<'_>, PageInfo), Refusal> {
        let allow = &session.terms.allow;
        let url = if let Destination::Url(url) = to { Some(url) } else { None };
        if let Some(url) = url.filter(|url| !allow.admits(url.origin())) {
            return Err(not_allowed(url.origin()));
        }
        loop {
            let tab = self.hold(session, wanted, url.is_some())?;
            match tab.link.ask(Command::Navigate {
                tab: tab.number,
                to: to.clone(),
                allow: allow.clone(),
            }) {
                // The caller named no tab, so any will do in place of one that was closed earlier.
                Err(Failure::TabGone) if wanted.is_none() && url.is_some() => {
                    self.forget(&tab.id)?
                }
                Err(failure) => return Err(self.explain(&tab, failure)),
                Ok(outcome) => return Ok((tab, page_of(outcome)?)),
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
        let tabs = self.ledger.read(|tx| Ok(tx.tabs(&session.id)?))?;
        if tabs.is_empty() && !may_open {
            return Err(no_tab(wanted));
        }
        let link = self.browser.link()?;
        let (tabs, lost): (Vec<_>, Vec<_>) =
            tabs.into_iter().partition(|tab| tab.browser == link.browser);
        lost.iter().try_for_each(|tab| self.forget(&tab.id))?;

        let count = tabs.len();
        let tab = match tabs.into_iter().find(|tab| wanted.is_none_or(|wanted| *wanted == tab.id)) {
            Some(tab) => tab,
            None if may_open && wanted.is_none_or(|wanted| wanted.as_str() == NEW) => {
                self.new_tab(session, &link, count)?
            }
            None => return Err(no_tab(wanted)),
        };
        drop(choosing);
        Ok(Held { _turn: self.turns.take(tab.id.as_str()), id: tab.id, number: tab.number, link })
    }

    pub(super) fn ask(&self, tab: &Held, command: Command) -> Result<Outcome, Refusal> {
        tab.link.ask(command).map_err(|failure| self.explain(tab, failure))
    }

    fn new_tab(&self, session: &Session, link: &Link, open: usize) -> Result<TabRow, Refusal> {
        if open >= MAX_TABS {
            return Err(Refusal::new(
                Code::BudgetExhausted,
                format!("this session has {MAX_TABS} tabs open"),
                "Close one first.",
            ));
        }
        match link.ask(Command::NewTab) {
            Ok(Outcome::Tab(number)) => {
                self.ledger.write(|tx| Ok(tx.add_tab(&session.id, &link.browser, number)?))
            }
            Err(Failure::Refused(refusal)) => Err(refusal),
            _ => Err(unexpected()),
        }
    }

    fn forget(&self, tab: &TabId) -> Result<(), Refusal> {
        self.ledger.write(|tx| Ok(tx.remove_tab(tab)?))
    }

    fn explain(&self, tab: &Held, failure: Failure) -> Refusal {
        match failure {
            Failure::Refused(refusal) => refusal,
            Failure::NotAllowed(origin) => not_allowed(&origin),
            Failure::TabGone => self.forget(&tab.id).err().unwrap_or_else(|| no_tab(Some(&tab.id))),
            Failure::Load { origin, error, http_status } => origin
                .and_then(|origin| self.browser.network_refusal(&origin))
                .unwrap_or_else(|| {
                    let status = http_status
                        .map(|status| format!(", HTTP status {status}"))
                        .unwrap_or_default();
                    let message = format!("the page did not load ({error}{status})");
                    Refusal::new(
                        Code::NavigationFailed,
                        message,
                        "Check the URL, or try again later.",
                    )
                }),
        }
    }
}

pub(super) fn unexpected() -> Refusal {
    Refusal::new(
        Code::BrowserUnavailable,
        "the extension gave an answer that does not fit the question",
        "Try again.",
    )
}

fn page_of(outcome: Outcome) -> Result<PageInfo, Refusal> {
    if let Outcome::Page(page) = outcome { Ok(page) } else { Err(unexpected()) }
}

fn not_allowed(origin: &Origin) -> Refusal {
    let hint = format!("Ask the person to start Waybill with --allow {origin}");
    Refusal::new(Code::OriginNotAllowed, format!("origin {origin} is not allowed"), hint)
}

fn no_tab(wanted: Option<&TabId>) -> Refusal {
    let message = wanted.map_or_else(
        || "this session has no tab open".to_owned(),
        |id| format!("this session has no tab {id}"),
    );
    Refusal::new(Code::NotFound, message, "Give a url to open. waybill_status lists the open tabs.")
}
