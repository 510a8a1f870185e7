//! Who is calling, whether they may, and what they may reach just now.

use std::cell::RefCell;
use std::ops::Deref;

use serde_json::Value;
use waybill_ledger::{SessionRow, Tx};
use waybill_shared::catalogue::Call;
use waybill_shared::id::SessionId;
use waybill_shared::net::{AllowList, Origin, Pattern};
use waybill_shared::person::{LogLine, Site};
use waybill_shared::record::Provenance;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::session::{Access, Budget, Surface, Terms};
use waybill_shared::tab::BrowserTab;
use waybill_shared::wire::{Powers, Tenure};
use waybill_system::presence::Presence;
use waybill_system::random;

use super::Dispatcher;
use crate::audit;
use crate::config::Config;
use crate::consent::sites;

/// How many sites can have called their page tools in one run of a browser.
const MAX_PAGE_SESSIONS: usize = 100;

/// The transport vouches for this; nothing in a call's input can change it.
#[derive(Clone)]
pub struct Caller {
    pub session: SessionId,
    pub terms: Terms,
    /// The name of the [`Presence`] that the session lives by.
    pub holder: String,
    /// For a page, or the person by hand: the one tab that the call is about.
    pub spot: Option<Spot>,
}

#[derive(Clone)]
pub struct Spot {
    pub origin: Origin,
    pub tab: BrowserTab,
    pub tenure: Tenure,
}

impl Caller {
    /// A new session, which lives by a presence of its own name.
    pub fn new(terms: Terms) -> Self {
        Self::of(SessionId::from_random(random::bytes()), terms)
    }

    pub fn of(session: SessionId, terms: Terms) -> Self {
        Self { holder: session.to_string(), session, terms, spot: None }
    }

    /// The origin, if the caller is a page.
    pub(super) fn page(&self) -> Option<&Origin> {
        self.spot.as_ref().filter(|_| self.terms.surface == Surface::Page).map(|spot| &spot.origin)
    }

    pub(super) fn line(&self, tool: &str, input: &Value) -> LogLine {
        let line = audit::line(self.terms.surface, tool, input);
        LogLine {
            identity: self.page().map_or(line.identity, Origin::to_string),
            session: Some(self.session.clone()),
            workspace: Some(self.terms.workspace.clone()),
            origin: self.spot.as_ref().map(|spot| spot.origin.to_string()).or(line.origin),
            ..line
        }
    }
}

/// A session during one call.
pub(super) struct Session {
    row: SessionRow,
    pub config: Config,
    /// Its terms and the person's choices, taken together.
    pub sites: Vec<Site>,
    pub spot: Option<Spot>,
    touched: RefCell<Option<Origin>>,
    remark: RefCell<Option<String>>,
}

impl Deref for Session {
    type Target = SessionRow;

    fn deref(&self) -> &SessionRow {
        &self.row
    }
}

impl Session {
    pub fn is_page(&self) -> bool {
        self.terms.surface == Surface::Page
    }

    /// What the captures from its browser record as their source.
    pub fn source(&self) -> &'static str {
        if self.profile.is_some() { Provenance::PERSONAL } else { Provenance::ISOLATED }
    }

    pub fn allowed(&self) -> AllowList {
        AllowList(self.sites.iter().map(|site| site.pattern.clone()).collect())
    }

    pub fn powers(&self) -> Powers {
        let with = |access| {
            let sites = self.sites.iter().filter(|site| site.access >= access);
            AllowList(sites.map(|site| site.pattern.clone()).collect())
        };
        Powers {
            acts: with(Access::Act),
            submits: with(Access::Submit),
            has_navigations: self.left.navigations > 0,
        }
    }

    /// Notes for the log that the call is about this URL's origin.
    pub fn touch(&self, url: &str) {
        if let Ok(origin) = url.parse() {
            self.touched.replace(Some(origin));
        }
    }

    /// Notes for the log why a call that was not refused came to nothing.
    pub fn remark(&self, remark: String) {
        self.remark.replace(Some(remark));
    }

    pub fn annotate(&self, line: &mut LogLine) {
        // A page's call is about the page, whatever it names.
        let touched = self.touched.take().filter(|_| !self.is_page());
        line.origin = touched.map(String::from).or(line.origin.take());
        line.message = line.message.take().or(self.remark.take());
    }

    /// Stop also takes effect on a call that is under way.
    pub fn ensure_not_stopped(&self, tx: &Tx) -> Result<(), Refusal> {
        if tx.session(&self.id)?.is_some_and(|now| !now.stopped) {
            Ok(())
        } else {
            Err(stopped(&self.id))
        }
    }
}

/// What a call takes from the budget.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cost {
    /// An agent can always learn why it is being refused.
    Nothing,
    Call,
    Navigation,
}

impl Cost {
    /// A call that could not be parsed costs like any other.
    pub fn of(caller: &Caller, call: Option<&Call>) -> Self {
        match call {
            Some(Call::Status(_)) if caller.page().is_none() => Self::Nothing,
            Some(Call::Open(open)) if open.url.is_some() || open.history.is_some() => {
                Self::Navigation
            }
            Some(Call::Capture(capture)) if capture.url.is_some() => Self::Navigation,
            _ => Self::Call,
        }
    }
}

impl Dispatcher {
    /// Starts the caller's session before its first call, so that the person can see it.
    pub fn greet(&self, caller: &Caller) -> Result<(), Refusal> {
        self.ledger.write(|tx| self.admit(tx, caller, Cost::Nothing).map(drop))
    }

    /// Ends the caller's session, and an isolated browser with it.
    pub fn end(&self, caller: &Caller) {
        self.stop_browser();
        // A session that is left behind is swept up by the next.
        let _ = self.ledger.write(|tx| Ok(tx.end_session(&caller.session)?));
    }

    /// Destroys an isolated browser. Another is launched when one is needed.
    pub fn stop_browser(&self) {
        self.browser.isolated().inspect(|isolated| isolated.stop());
    }

    pub(super) fn admit(&self, tx: &Tx, caller: &Caller, cost: Cost) -> Result<Session, Refusal> {
        let config = Config::load(&self.home)?;
        let sites = self.sites(tx, &config, caller)?;
        if let Some(origin) = caller.page().filter(|_| sites.is_empty()) {
            let hint = "Ask the person to allow it in the popup.";
            return Err(Refusal::new(
                Code::OriginNotAllowed,
                format!("origin {origin} is not allowed"),
                hint,
            ));
        }
        let row =
            tx.session(&caller.session)?.map_or_else(|| self.start(tx, &config, caller), Ok)?;
        if cost != Cost::Nothing {
            check_budget(&row, cost)?;
            tx.spend(&row.id, cost == Cost::Navigation)?;
        }
        Ok(Session {
            row,
            config,
            sites,
            spot: caller.spot.clone(),
            touched: RefCell::default(),
            remark: RefCell::default(),
        })
    }

    fn start(&self, tx: &Tx, config: &Config, caller: &Caller) -> Result<SessionRow, Refusal> {
        let mut pages = 0;
        for other in tx.sessions()? {
            pages +=
                usize::from(other.terms.surface == Surface::Page && other.holder == caller.holder);
            // The personal browser's host sweeps its own, since it has their tabs to close.
            if other.profile.is_none() && !Presence::is_held(&self.home, &other.holder) {
                tx.end_session(&other.id)?;
                Presence::clear(&self.home, &other.holder);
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
            self.browser.profile(),
            &caller.holder,
            budget,
        )?)
    }

    fn sites(&self, tx: &Tx, config: &Config, caller: &Caller) -> Result<Vec<Site>, Refusal> {
        let Terms { access, allow, .. } = &caller.terms;
        let is_isolated = self.browser.isolated().is_some();
        let mut sites = Vec::new();
        if is_isolated {
            sites.extend(allow.0.iter().map(|pattern| {
                let access = if pattern.is_one_site() { *access } else { Access::Act.min(*access) };
                Site { access, ..sites::readable(pattern.clone()) }
            }));
        } else {
            for site in sites::standing(tx, config)? {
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
            .chain(by_hand.map(|spot| spot.origin.clone()));
        for pattern in given.map(Pattern::Origin) {
            if sites.iter().all(|site| site.pattern != pattern) {
                sites.push(sites::readable(pattern));
            }
        }
        Ok(sites)
    }
}

fn check_budget(session: &SessionRow, cost: Cost) -> Result<(), Refusal> {
    let (code, message) = match session.left {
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

fn stopped(id: &SessionId) -> Refusal {
    Refusal::new(Code::SessionExpired, "the person stopped this session", renewal(id))
}

fn renewal(id: &SessionId) -> String {
    format!(
        "Only the person can renew it, in the popup or with `waybill sessions renew {id}`. Its runs are kept."
    )
}
