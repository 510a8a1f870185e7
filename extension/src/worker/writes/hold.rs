//! What is known of each tab that an agent has given input.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use waybill_shared::act::{Submission, Write};
use waybill_shared::digest::Sha256;
use waybill_shared::net::{Access, Origin, redact};
use waybill_shared::tab::BrowserTab;
use waybill_shared::text::{printable, shorten};
use waybill_shared::veil::Veil;
use waybill_shared::wire::{Powers, ToHost};
use waybill_shared::write::{Cover, Entered, Fate, Line, Moment, News, Outgoing, WriteId};

use crate::chrome::interception::{Pause, Paused};
use crate::worker::outbox;

thread_local! {
    static HOLDS: RefCell<HashMap<BrowserTab, Hold>> = RefCell::default();
}

/// It looks at the answers to the tab's navigations, and decides what becomes of each.
pub type Catcher = Rc<dyn Fn(Pause, Paused)>;

#[derive(Default)]
pub struct Hold {
    pub touched: Option<Touched>,
    /// The document before, for as long as it may still send something.
    pub left: Option<Touched>,
    pub powers: Powers,
    pub veil: Veil,
    /// The agent's latest.
    pub deed: Option<Submission>,
    pub moment: Moment,
    pub cover: Option<Cover>,
    /// The covered writes that have had no answer yet.
    pub in_flight: Vec<Pause>,
    pub parked: Vec<Parked>,
    /// Those that were given up while they were being recalled.
    pub forsaken: Vec<Pause>,
    /// Writes that were approved but could not be sent, each with the time until which it passes once.
    pub passes: Vec<(Sha256, f64)>,
    pub catcher: Option<Catcher>,
    /// The browser's ids for the service workers whose requests pause too.
    pub service_workers: Vec<String>,
    /// How many frames and workers are not yet watched.
    pub unready: u32,
    pub has_socket: bool,
    pub has_shared_worker: bool,
    last_id: WriteId,
}

#[derive(Default)]
pub struct Touched {
    pub top: String,
    pub page: String,
    pub documents: Vec<String>,
    /// Those that were given input.
    pub origins: Vec<Origin>,
    pub entered: Entered,
    /// Nobody can be asked, so its writes fail.
    pub is_abandoned: bool,
}

pub struct Parked {
    pub id: WriteId,
    pub pause: Pause,
    pub request: Rc<Outgoing>,
    pub headers: BTreeMap<String, String>,
    pub shown: Write,
    /// Its id among the tab's traffic.
    pub reported: Option<String>,
    pub stage: Stage,
    pub at: f64,
    pub is_checkout: bool,
    /// The host has been asked about it.
    pub is_told: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Parking,
    Parked,
    Recalled(Fate),
}

pub fn with<T>(tab: BrowserTab, work: impl FnOnce(&mut Hold) -> T) -> Option<T> {
    HOLDS.with_borrow_mut(|holds| holds.get_mut(&tab).map(work))
}

pub fn open<T>(tab: BrowserTab, work: impl FnOnce(&mut Hold) -> T) -> T {
    HOLDS.with_borrow_mut(|holds| work(holds.entry(tab).or_default()))
}

pub fn forget(tab: BrowserTab) {
    HOLDS.with_borrow_mut(|holds| holds.remove(&tab));
}

/// Each with its top document, if that has been given input.
pub fn all() -> Vec<(BrowserTab, Option<String>)> {
    let top = |hold: &Hold| Some(hold.touched.as_ref()?.top.clone());
    HOLDS.with_borrow(|holds| holds.iter().map(|(tab, hold)| (*tab, top(hold))).collect())
}

pub fn tell(tab: BrowserTab, news: News) {
    outbox::tell(&ToHost::News { tab, news });
}

impl Hold {
    pub fn next_id(&mut self) -> WriteId {
        self.last_id += 1;
        self.last_id
    }

    pub fn report(&self, tab: BrowserTab, write: WriteId, request: &Outgoing, fate: Fate) {
        let mut url = request.url.to_string();
        self.veil.cover(&mut url);
        let (method, url) = (shorten(&printable(&request.method), 20), shorten(&redact(&url), 200));
        tell(tab, News::Befell { write, line: Line { method, url, fate } });
    }

    pub fn take(&mut self, which: impl Fn(&Parked) -> bool) -> Vec<Parked> {
        self.parked.extract_if(.., |parked| which(parked)).collect()
    }

    pub fn may_submit(&self, touched: &Touched) -> bool {
        touched.origins.iter().all(|origin| self.powers.levels.of(origin) == Access::Submit)
    }
}
