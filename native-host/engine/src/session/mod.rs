//! Who is calling, and what they may reach just now.

pub mod admit;
pub mod flood;
pub mod scope;

use std::cell::RefCell;
use std::ops::Deref;

use serde_json::{Map, Value};
use waybill_ledger::{SessionRow, Tx};
use waybill_shared::id::SessionId;
use waybill_shared::net::{AllowList, Origin};
use waybill_shared::person::{LogLine, Site};
use waybill_shared::record::Provenance;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::session::{Surface, Terms};
use waybill_shared::tab::BrowserTab;
use waybill_shared::wire::{Powers, Tenure};
use waybill_system::random;

use crate::audit;
use crate::config::Config;

/// The transport vouches for this; nothing in a call's input can change it.
#[derive(Clone)]
pub struct Caller {
    pub session: SessionId,
    pub terms: Terms,
    /// The name of the [`Presence`](waybill_system::presence::Presence) that the session lives by.
    pub holder: String,
    /// For a page, or the person by hand: the one tab that the call is about.
    pub spot: Option<Spot>,
}

#[derive(Clone)]
pub struct Spot {
    pub origin: Origin,
    /// That of a frame in which the person has selected something.
    pub frame: Option<Origin>,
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
    pub(crate) fn page(&self) -> Option<&Origin> {
        self.spot.as_ref().filter(|_| self.terms.surface == Surface::Page).map(|spot| &spot.origin)
    }

    pub(crate) fn line(&self, tool: &str, input: &Value) -> LogLine {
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
pub struct Session {
    row: SessionRow,
    pub config: Config,
    /// Its terms and the person's choices, taken together.
    pub sites: Vec<Site>,
    pub powers: Powers,
    pub spot: Option<Spot>,
    notes: RefCell<Notes>,
}

/// What the log is to say of a call, beyond its input and its outcome.
#[derive(Default)]
struct Notes {
    touched: Option<Origin>,
    remark: Option<String>,
    outcome: Option<&'static str>,
    facts: Map<String, Value>,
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

    /// Notes for the log that the call is about this URL's origin.
    pub fn touch(&self, url: &str) {
        if let Ok(origin) = url.parse() {
            self.notes.borrow_mut().touched = Some(origin);
        }
    }

    /// Notes for the log why a call that was not refused came to nothing.
    pub fn remark(&self, remark: String) {
        self.notes.borrow_mut().remark = Some(remark);
    }

    /// The same, for a result that is to be found among the refusals, under this name.
    pub fn turn_away(&self, outcome: &'static str, remark: String) {
        self.notes.borrow_mut().outcome = Some(outcome);
        self.remark(remark);
    }

    /// Adds to the call's arguments in the log what they came to mean.
    pub fn record(&self, name: &str, fact: Value) {
        self.notes.borrow_mut().facts.insert(name.to_owned(), fact);
    }

    pub fn annotate(&self, line: &mut LogLine) {
        let Notes { touched, remark, outcome, facts } = self.notes.take();
        // A page's call is about the page, whatever it names.
        let touched = touched.filter(|_| !self.is_page());
        line.origin = touched.map(String::from).or(line.origin.take());
        line.message = line.message.take().or(remark);
        if let Some(outcome) = outcome.filter(|_| !line.is_refusal()) {
            outcome.clone_into(&mut line.outcome);
        }
        if let Some(arguments) = line.arguments.as_object_mut() {
            arguments.extend(facts);
        }
    }

    /// Stop also takes effect on a call that is under way.
    pub fn ensure_not_stopped(&self, tx: &Tx) -> Result<(), Refusal> {
        if tx.is_session_live(&self.id)? { Ok(()) } else { Err(stopped(&self.id)) }
    }
}

fn stopped(id: &SessionId) -> Refusal {
    Refusal::new(Code::SessionExpired, "the person stopped this session", renewal(id))
}

fn renewal(id: &SessionId) -> String {
    format!(
        "Only the person can renew it, in the popup or with `waybill sessions renew {id}`. Its runs are kept."
    )
}
