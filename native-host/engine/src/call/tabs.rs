//! What every tool that uses a tab needs.

use std::sync::Arc;

use waybill_browser::Link;
use waybill_capture::echo;
use waybill_capture::obtain::wayback;
use waybill_ledger::TabRow;
use waybill_shared::catalogue::NEW;
use waybill_shared::id::TabId;
use waybill_shared::net::{Origin, WebUrl};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::tab::PageInfo;
use waybill_shared::wire::{
    Command, Destination, Failure, Outcome, Powers, Purpose, Reach, Tenure,
};
use waybill_system::sync::{GLANCE, Turn};

use super::ask::not_allowed;
use super::{Call, handover, own_words};
use crate::wallet::Vault;

pub const MAX_TABS: usize = 30;

/// A tab that no other call is using.
pub struct Held<'a> {
    /// None for the tab of a calling page, or one that the person captures by hand.
    pub id: Option<TabId>,
    pub reach: Reach,
    pub link: Arc<Link>,
    /// As last seen.
    pub url: String,
    pub typed_on: Vec<String>,
    _turn: Turn<'a>,
}

/// The session's tabs, the one used last first.
pub fn all(call: &Call) -> Result<Vec<TabRow>, Refusal> {
    call.read(|tx| Ok(tx.tabs(&call.session.id)?))
}

/// Navigates a tab, and keeps holding it.
pub fn go<'a>(
    call: &Call<'a>,
    wanted: Option<&TabId>,
    to: &Destination,
    purpose: Purpose,
) -> Result<(Held<'a>, PageInfo), Refusal> {
    let url = if let Destination::Url(url) = to { Some(url) } else { None };
    let origin = url.map(WebUrl::origin);
    if let Some(origin) = origin.filter(|origin| !call.session.allowed().admits(origin)) {
        return Err(not_allowed(call, origin, None));
    }
    call.step("Loading the page")?;
    url.iter().try_for_each(|url| own_words::note_url(call, url, url.as_str()))?;
    loop {
        let mut tab = hold(call, wanted, origin.is_some())?;
        let command = Command::Navigate { reach: tab.reach.clone(), to: to.clone(), purpose };
        let page = match send(call, &tab.link, command) {
            // The caller named no tab, so any will do in place of one that was closed earlier.
            Err(Failure::TabGone) if wanted.is_none() && origin.is_some() => {
                forget(call, tab.id.as_ref())?;
                continue;
            }
            Err(failure) => return Err(explain(call, &tab, failure, origin)),
            Ok(Outcome::Page(page)) => page,
            Ok(_) => return Err(unexpected()),
        };
        if let Some(url) = url.filter(|url| echo::site(url.as_str()) != echo::site(&page.url)) {
            own_words::note_url(call, url, &page.url)?;
        }
        if let Some(id) = tab.id.as_ref().filter(|_| url.is_some() && !tab.typed_on.is_empty()) {
            tab.typed_on.clear();
            call.jot(|tx| tx.set_typed_on(id, &[]))?;
        }
        return Ok((tab, page));
    }
}

/// The tab named, or the last one used; or, if `may_open`, a new one.
pub fn hold<'a>(
    call: &Call<'a>,
    wanted: Option<&TabId>,
    may_open: bool,
) -> Result<Held<'a>, Refusal> {
    let choosing = call.engine.turns.take(call.session.id.as_str());
    let allow = call.session.allowed();
    if let Some(spot) = &call.session.spot {
        let link = call.engine.browser.link(&allow)?;
        handover::keep_page_out(call, &link, spot.tab)?;
        // A page could try its guesses at another site's secret by what is covered.
        let veil = Vault::open(&call.engine.home)
            .veil(|bound| *bound == spot.origin || Some(bound) == spot.frame.as_ref())?;
        let reach = Reach {
            tab: spot.tab,
            allow,
            tenure: spot.tenure.clone(),
            powers: Powers::default(),
            veil,
        };
        return Ok(Held {
            id: None,
            reach,
            link,
            url: String::new(),
            typed_on: Vec::new(),
            _turn: choosing,
        });
    }
    let tabs = all(call)?;
    if tabs.is_empty() && !may_open {
        return Err(no_tab(wanted));
    }
    let link = call.engine.browser.link(&allow)?;
    let (tabs, lost): (Vec<_>, Vec<_>) =
        tabs.into_iter().partition(|tab| tab.browser == link.hello.run);
    lost.iter().try_for_each(|tab| forget(call, Some(&tab.id)))?;

    let count = tabs.len();
    // A URL takes the person's own tab away from its page only if that tab is named.
    let handed = if may_open && wanted.is_none() { handover::tabs(call)? } else { Vec::new() };
    let is_persons = |tab: &TabRow| (may_open && tab.shared) || handed.contains(&tab.id);
    let fits = |tab: &TabRow| wanted.map_or(!is_persons(tab), |wanted| *wanted == tab.id);
    let tab = match tabs.into_iter().find(fits) {
        Some(tab) => tab,
        None if may_open && wanted.is_none_or(|wanted| wanted.as_str() == NEW) => {
            new_tab(call, &link, count)?
        }
        None => return Err(no_tab(wanted)),
    };
    drop(choosing);
    call.session.touch(if may_open { "" } else { &tab.url });
    let tenure = match (&call.session.profile, tab.shared) {
        (None, _) => Tenure::Isolated,
        (_, false) => Tenure::Opened,
        (_, true) => Tenure::Shared,
    };
    let veil = Vault::open(&call.engine.home).veil(|origin| allow.admits(origin))?;
    let reach = Reach { tab: tab.number, allow, tenure, powers: call.session.powers.clone(), veil };
    let _turn = call.engine.turns.take(tab.id.as_str());
    handover::keep_out(call, &tab.id)?;
    while call.engine.writes.is_releasing(&tab.id)? {
        call.proceed().map(|()| std::thread::sleep(GLANCE))?;
    }
    // The call that had it meanwhile may have typed into it, or moved it on.
    let now = all(call)?.into_iter().find(|now| now.id == tab.id);
    let TabRow { id, url, typed_on, .. } = now.unwrap_or(tab);
    Ok(Held { id: Some(id), reach, link, url, typed_on, _turn })
}

/// Every command of a call goes this way, so none follows a cancellation or a Stop.
pub fn send(call: &Call, link: &Link, command: Command) -> Result<Outcome, Failure> {
    call.proceed()?;
    link.ask_until(command, call.halted())
}

pub fn ask(call: &Call, tab: &Held, command: Command) -> Result<Outcome, Refusal> {
    send(call, &tab.link, command).map_err(|failure| explain(call, tab, failure, None))
}

/// Notes where a tab is now. That makes it the one used last.
pub fn seen(call: &Call, tab: Option<&TabId>, page: &PageInfo) -> Result<(), Refusal> {
    call.session.touch(&page.url);
    tab.map_or(Ok(()), |tab| call.jot(|tx| tx.used_tab(tab, page)))
}

/// For a command that only looks. If no tab is named and the last one has closed itself, the one before it is used.
pub fn look<'a>(
    call: &Call<'a>,
    wanted: Option<&TabId>,
    command: impl Fn(Reach) -> Command,
) -> Result<(Held<'a>, Outcome), Refusal> {
    loop {
        let held = hold(call, wanted, false)?;
        match send(call, &held.link, command(held.reach.clone())) {
            Err(Failure::TabGone) if wanted.is_none() && held.id.is_some() => {
                forget(call, held.id.as_ref())?
            }
            Err(failure) => return Err(explain(call, &held, failure, None)),
            Ok(outcome) => return Ok((held, outcome)),
        }
    }
}

fn new_tab(call: &Call, link: &Link, open: usize) -> Result<TabRow, Refusal> {
    if open >= MAX_TABS {
        let message = format!("this session has {MAX_TABS} tabs open");
        return Err(Refusal::new(Code::BudgetExhausted, message, "Close one first."));
    }
    match send(call, link, Command::NewTab) {
        Ok(Outcome::Tab(number)) => {
            call.jot(|tx| tx.add_tab(&call.session.id, &link.hello.run, number, false))
        }
        Err(Failure::Refused(refusal)) => Err(refusal),
        _ => Err(unexpected()),
    }
}

pub fn forget(call: &Call, tab: Option<&TabId>) -> Result<(), Refusal> {
    let Some(tab) = tab else { return Ok(()) };
    call.engine.memories.forget_tab(&call.session, tab);
    call.jot(|tx| tx.remove_tab(tab))
}

/// `opened` is the origin that the caller asked for.
pub fn explain(call: &Call, tab: &Held, failure: Failure, opened: Option<&Origin>) -> Refusal {
    match failure {
        Failure::Refused(refusal) => refusal,
        Failure::Silent(refusal) => Refusal { is_outage: true, ..refusal },
        Failure::TabGone => {
            forget(call, tab.id.as_ref()).err().unwrap_or_else(|| no_tab(tab.id.as_ref()))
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
            not_allowed(call, &origin, opened)
        }
        Failure::ReadOnly(origin) => {
            let hint = match call.session.profile {
                Some(_) => {
                    "Ask the person to give the site Act in the popup. This session's card there says if its own flags allow less."
                }
                None => {
                    "Ask the person to start Waybill with --access act, and --allow for this origin."
                }
            };
            Refusal::new(Code::AccessDenied, format!("this session may only read {origin}"), hint)
        }
        Failure::File { media_type, .. } => not_a_page(&media_type),
        Failure::Submission(_) => unexpected(),
        Failure::Load { origin: Some(origin), .. } if !tab.reach.allow.admits(&origin) => {
            explain(call, tab, Failure::NotAllowed(origin), opened)
        }
        Failure::Load { origin, error, http_status } => {
            let by_proxy = call
                .engine
                .browser
                .isolated()
                .zip(origin)
                .and_then(|(isolated, origin)| isolated.network_refusal(&origin));
            by_proxy.unwrap_or_else(|| {
                let status =
                    http_status.map(|status| format!(", HTTP status {status}")).unwrap_or_default();
                let message = format!("the page did not load ({error}{status})");
                let hint = "Check the URL, or try again later.";
                Refusal {
                    is_outage: wayback::is_outage(&error, http_status),
                    ..Refusal::new(Code::NavigationFailed, message, hint)
                }
            })
        }
    }
}

pub fn not_a_page(media_type: &str) -> Refusal {
    let message = match media_type {
        "application/pdf" => "the URL is a PDF, not a page",
        _ => "the URL is a download, not a page, and downloads are denied",
    };
    let hint = "Given its url, waybill_capture reads a PDF, CSV, DOCX or XLSX file. Look for an HTML version \
        of a file that cannot be read. Or get its text another way, and add it with waybill_register.";
    Refusal::new(Code::UnsupportedContent, message, hint).with_untrusted("media_type", media_type)
}

pub fn unexpected() -> Refusal {
    let message = "the extension gave an answer that does not fit the question";
    Refusal::new(Code::BrowserUnavailable, message, "Try again.")
}

fn no_tab(wanted: Option<&TabId>) -> Refusal {
    let message = wanted.map_or_else(
        || "this session has no tab open".to_owned(),
        |id| format!("this session has no tab {id}"),
    );
    Refusal::new(Code::NotFound, message, "Give a url to open. waybill_status lists the open tabs.")
}
