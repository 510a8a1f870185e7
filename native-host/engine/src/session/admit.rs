//! Whether a caller may make a call, and what that costs.

use waybill_browser::Browser;
use waybill_ledger::{SessionRow, Tx};
use waybill_shared::id::SessionId;
use waybill_shared::net::{Levels, Pattern};
use waybill_shared::person::Site;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::session::{Access, Budget, Surface, Terms};
use waybill_shared::wire::Powers;
use waybill_system::home::Home;
use waybill_system::presence::Presence;

use super::{Caller, Session, renewal, stopped};
use crate::config::Config;
use crate::consent::sites;

/// How many sites can have called their page tools in one run of a browser.
const MAX_PAGE_SESSIONS: usize = 100;

/// What a call takes from the budget.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cost {
    /// An agent can always learn why it is being refused.
    Nothing,
    Call,
    Navigation,
}

/// It writes only if this is the session's first call.
pub fn admit(
    tx: &Tx,
    home: &Home,
    browser: &Browser,
    caller: &Caller,
    cost: Cost,
) -> Result<Session, Refusal> {
    let config = Config::load(home)?;
    let (sites, levels) = sites(tx, browser, &config, caller)?;
    if let Some(origin) = caller.page().filter(|_| sites.is_empty()) {
        let hint = "Ask the person to allow it in the popup.";
        return Err(Refusal::new(
            Code::OriginNotAllowed,
            format!("origin {origin} is not allowed"),
            hint,
        ));
    }
    let row = tx
        .session(&caller.session)?
        .map_or_else(|| start(tx, home, browser, &config, caller), Ok)?;
    check_budget(&row, cost)?;
    let allowed = if levels.acts_anywhere() { tx.allowed_kinds(&row.id)? } else { Vec::new() };
    let powers = Powers { levels, allowed, has_navigations: row.left.navigations > 0 };
    Ok(Session { row, config, sites, powers, spot: caller.spot.clone(), notes: Default::default() })
}

/// The budget is read again, since other calls may have spent it.
pub fn charge(tx: &Tx, id: &SessionId, cost: Cost) -> Result<(), Refusal> {
    if cost == Cost::Nothing {
        return Ok(());
    }
    check_budget(&tx.session(id)?.ok_or_else(|| stopped(id))?, cost)?;
    Ok(tx.spend(id, cost == Cost::Navigation)?)
}

fn start(
    tx: &Tx,
    home: &Home,
    browser: &Browser,
    config: &Config,
    caller: &Caller,
) -> Result<SessionRow, Refusal> {
    let mut pages = 0;
    for other in tx.sessions()? {
        pages += usize::from(other.terms.surface == Surface::Page && other.holder == caller.holder);
        // The personal browser's host sweeps its own, since it has their tabs to close.
        if other.profile.is_none() && !Presence::is_held(home, &other.holder) {
            tx.end_session(&other.id)?;
            Presence::clear(home, &other.holder);
        }
    }
    if caller.page().is_some() && pages >= MAX_PAGE_SESSIONS {
        let message = format!("{MAX_PAGE_SESSIONS} sites have called their page tools");
        return Err(Refusal::new(
            Code::RateLimited,
            message,
            "Ask the person to restart the browser.",
        ));
    }
    let budget = match caller.terms.surface {
        // The person is the caller.
        Surface::Cli | Surface::Popup => {
            Budget { calls: u32::MAX, navigations: u32::MAX, seconds: u32::MAX }
        }
        _ => config.budget(),
    };
    Ok(tx.start_session(
        &caller.session,
        &caller.terms,
        browser.profile(),
        &caller.holder,
        budget,
    )?)
}

fn sites(
    tx: &Tx,
    browser: &Browser,
    config: &Config,
    caller: &Caller,
) -> Result<(Vec<Site>, Levels), Refusal> {
    let Terms { access, allow, .. } = &caller.terms;
    let is_isolated = browser.isolated().is_some();
    let (mut sites, mut entries) = (Vec::new(), Vec::new());
    if is_isolated {
        sites.extend(allow.0.iter().map(|pattern| {
            let access = if pattern.is_one_site() { *access } else { Access::Act.min(*access) };
            Site { access, ..sites::readable(pattern.clone()) }
        }));
        entries.extend(sites.iter().map(|site| (site.pattern.clone(), site.access)));
    } else {
        for site in sites::standing(tx, config)? {
            // Narrowing could make the wider of two entries the narrower.
            entries.push((site.pattern.clone(), site.access.min(*access)));
            let narrowed = allow.0.iter().filter_map(|limit| site.pattern.within(limit));
            sites.extend(narrowed.map(|pattern| Site {
                pattern,
                access: site.access.min(*access),
                ..site
            }));
        }
    }
    let by_hand = caller.spot.iter().filter(|_| caller.terms.surface == Surface::Popup);
    let given = tx
        .session_origins(&caller.session)?
        .into_iter()
        .chain(by_hand.flat_map(|spot| spot.frame.iter().chain([&spot.origin])).cloned());
    for pattern in given.map(Pattern::Origin) {
        if sites.iter().all(|site| site.pattern != pattern) {
            sites.push(sites::readable(pattern));
        }
    }
    Ok((sites, Levels { entries, limit: allow.clone() }))
}

fn check_budget(session: &SessionRow, cost: Cost) -> Result<(), Refusal> {
    let (code, message) = match session.left {
        _ if cost == Cost::Nothing => return Ok(()),
        _ if session.stopped => return Err(stopped(&session.id)),
        Budget { seconds: 0, .. } => (Code::SessionExpired, "this session's time is up"),
        Budget { calls: 0, .. } => (Code::BudgetExhausted, "this session has used all its calls"),
        Budget { navigations: 0, .. } if cost == Cost::Navigation => {
            (Code::BudgetExhausted, "this session has used all its navigations")
        }
        _ => return Ok(()),
    };
    Err(Refusal::new(code, message, renewal(&session.id)))
}
