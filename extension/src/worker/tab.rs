//! The tabs that sessions use, and what the browser's events say about each.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use futures::channel::oneshot;
use futures::future::LocalBoxFuture;
use wasm_bindgen_futures::spawn_local;
use waybill_shared::act::Dialog;
use waybill_shared::net::{AllowList, Levels, Origin};
use waybill_shared::record::Warning;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::tab::BrowserTab;
use waybill_shared::wire::{Failure, Tenure};

use super::probe;
use super::traffic::Traffic;
use crate::chrome::navigation::{Request, Step, on_request, on_sending, on_step};
use crate::chrome::{self, Listener, tabs};
use crate::time::{now, sleep, within};

/// How long a tab takes to close, in milliseconds.
const CLOSING: f64 = 1000.0;

thread_local! {
    static TABS: RefCell<HashMap<BrowserTab, Rc<Tab>>> = RefCell::default();
}

pub struct Tab {
    pub id: BrowserTab,
    pub state: RefCell<State>,
    pub debugger_attached: Cell<bool>,
    /// Its requests are to pause, whenever the debugger is attached.
    pub intercepts: Cell<bool>,
    /// Its writes are held, or made to fail.
    pub is_holding: Cell<bool>,
    /// When the agent's latest input had been taken, by the clock that pages share.
    /// Infinite while some is on its way.
    pub input_at: Cell<f64>,
    /// How many commands are using it.
    pub leases: Cell<u32>,
    /// If a session opened it: on which terms it was last used.
    pub owner: RefCell<Option<(Tenure, AllowList)>>,
    /// If a session opened it: where that session may act.
    pub acts: RefCell<Option<Levels>>,
    /// If a page opened it for the agent: that page's tab.
    pub opener: Cell<Option<BrowserTab>>,
    waiters: RefCell<Vec<oneshot::Sender<()>>>,
    _requests: [Listener; 4],
    observers: RefCell<Option<[Listener; 2]>>,
}

#[derive(Default)]
pub struct State {
    pub phase: Phase,
    /// The latest request for the top document, redirects included.
    pub hop: Hop,
    /// Why the latest navigation failed, until someone has been told.
    pub error: Option<String>,
    /// A document has been committed since Waybill last asked for a navigation.
    pub arrived: bool,
    pub requests: HashSet<String>,
    pub request_ended_at: f64,
    /// This document has already been waited for in vain.
    pub restless: bool,
    /// A command has timed out since Waybill last opened a URL here.
    pub has_timed_out: bool,
    pub closed: bool,
    /// How many navigations of the top frame have started.
    pub starts: u32,
    pub dialog: Option<Dialog>,
    /// How many dialogs have opened.
    pub dialogs: u32,
    /// The agent's latest deed.
    pub deed: Option<Trace>,
    /// The tabs that the page has opened for the agent, each with its URL, until it has been told.
    pub popups: Vec<(BrowserTab, String)>,
    /// Since that deed: the status with which the page's own server turned down a request of the page's.
    pub failed_request: Option<u16>,
    pub download_discarded: bool,
    /// What the latest navigation brought in place of a page, until it is captured.
    pub instead: Option<Instead>,
    /// That Waybill dismissed this document's consent overlay.
    pub consent: Option<Warning>,
    pub traffic: Traffic,
    /// What Waybill is about to read from the cache. Those requests are not the page's.
    pub supplies: HashSet<String>,
    /// The origin of the top document, if it was seen to arrive.
    origin: String,
    /// The navigation that has started is a write, which is held.
    pub awaits_approval: bool,
    /// What a tool of the site's will return, once its write has been let through.
    pub tool_call: Option<LocalBoxFuture<'static, chrome::Result<Result<String, String>>>>,
}

pub enum Instead {
    File {
        url: String,
    },
    /// An HTTP challenge, for which the browser has no page.
    Challenge {
        url: String,
    },
}

#[derive(Clone)]
pub struct Trace {
    /// Tabs that open soon after this are the agent's.
    pub at: f64,
    pub document: String,
    pub allow: AllowList,
    /// The person approved it, and it was cut short by the dialog that is now open.
    pub is_approved: bool,
    /// It went ahead on suspicion, and was cut short in the same way.
    pub is_suspect: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Phase {
    /// The top document is parsed, or its load has failed.
    #[default]
    Idle,
    /// Waybill asked for a navigation that the browser has not reported yet.
    Requested,
    Started,
    Committed,
}

#[derive(Clone, Default)]
pub struct Hop {
    pub url: String,
    pub status: Option<u16>,
    pub retry_after: Option<String>,
    pub media_type: Option<String>,
}

impl Tab {
    pub async fn create() -> Result<BrowserTab, Failure> {
        let mut info = tabs::create().await.map_err(|error| {
            let message = format!("the browser could not open a tab: {error}");
            Refusal::new(
                Code::BrowserUnavailable,
                message,
                "Check that the browser has a window open.",
            )
        })?;
        // The blank page's events must not be taken for those of the first navigation.
        while info.status.as_deref() == Some("loading") {
            sleep(2.0).await;
            info = tabs::get(info.id).await.map_err(|_| Failure::TabGone)?;
        }
        Ok(info.id)
    }

    /// The tab, which is watched from now on.
    pub async fn get(id: BrowserTab) -> Result<Rc<Self>, Failure> {
        if Self::watched(id).is_none() {
            tabs::get(id).await.map_err(|_| Failure::TabGone)?;
        }
        if let Some(tab) = Self::watched(id) {
            return Ok(tab);
        }
        let listen = |event, update: fn(&mut State, Request)| {
            on_request(event, id, move |request| Self::update(id, |state| update(state, request)))
        };
        let tab = Rc::new(Self {
            id,
            state: RefCell::default(),
            debugger_attached: Cell::new(false),
            intercepts: Cell::new(false),
            is_holding: Cell::new(false),
            input_at: Cell::new(f64::MIN),
            observers: RefCell::default(),
            leases: Cell::new(0),
            owner: RefCell::default(),
            acts: RefCell::default(),
            opener: Cell::new(None),
            waiters: RefCell::default(),
            _requests: [
                listen("onBeforeRequest", State::request_started),
                listen("onHeadersReceived", State::response_started),
                listen("onCompleted", |state, request| state.request_ended(&request)),
                listen("onErrorOccurred", |state, request| state.request_ended(&request)),
            ],
        });
        TABS.with_borrow_mut(|tabs| tabs.insert(id, Rc::clone(&tab)));
        Ok(tab)
    }

    /// Learns what its page sends by itself, for when an agent gives that input.
    pub fn observe(&self) {
        let id = self.id;
        self.observers.borrow_mut().get_or_insert_with(|| {
            let of_workers = on_sending(None, move |request| {
                Self::update(id, |state| {
                    if request.initiator.as_ref() == Some(&state.origin) {
                        state.traffic.note_poll(&request);
                    }
                })
            });
            [
                on_sending(Some(id), move |request| {
                    Self::update(id, |state| state.traffic.note(request))
                }),
                of_workers,
            ]
        });
    }

    pub fn is_observed(&self) -> bool {
        self.observers.borrow().is_some()
    }

    pub fn stop_observing(&self) {
        self.observers.take();
        self.state.borrow_mut().traffic.is_known = false;
    }

    pub fn watched(id: BrowserTab) -> Option<Rc<Self>> {
        TABS.with_borrow(|tabs| tabs.get(&id).cloned())
    }

    pub fn all() -> Vec<BrowserTab> {
        TABS.with_borrow(|tabs| tabs.keys().copied().collect())
    }

    pub fn forget(id: BrowserTab) {
        TABS.with_borrow_mut(|tabs| tabs.remove(&id));
    }

    /// Waits until the state changes, or for this many milliseconds.
    pub async fn changed(&self, milliseconds: f64) {
        let (sender, receiver) = oneshot::channel();
        self.waiters.borrow_mut().push(sender);
        within(milliseconds, receiver).await;
    }

    /// Waits until the state is such that `check` gives something.
    pub async fn until<T>(&self, check: impl Fn(&State) -> Option<T>) -> T {
        loop {
            if let Some(value) = check(&self.state.borrow()) {
                return value;
            }
            let (sender, receiver) = oneshot::channel();
            self.waiters.borrow_mut().retain(|waiter| !waiter.is_canceled());
            self.waiters.borrow_mut().push(sender);
            let _ = receiver.await;
        }
    }

    /// For a tab that has stopped answering. The browser says a moment later that it has gone.
    pub async fn has_closed_itself(&self) -> bool {
        let patience = if self.opener.get().is_some() { CLOSING } else { 0.0 };
        within(patience, self.until(|state| state.closed.then_some(()))).await.is_some()
    }

    pub fn update(id: BrowserTab, change: impl FnOnce(&mut State)) {
        if let Some(tab) = Self::watched(id) {
            change(&mut tab.state.borrow_mut());
            // Dropping a sender wakes its receiver.
            tab.waiters.take();
        }
    }
}

/// Follows navigations and closings in every watched tab.
pub fn watch_all() {
    let listen = |event, update: fn(&mut State, Step)| {
        let in_top_frame = move |step: Step| {
            if step.frame_id == 0 {
                Tab::update(step.tab_id, |state| update(state, step));
            }
        };
        on_step(event, in_top_frame);
    };
    listen("onBeforeNavigate", State::started);
    listen("onCommitted", |state, step| state.committed(&step));
    listen("onErrorOccurred", State::failed);
    listen("onDOMContentLoaded", |state, _| state.leave(Phase::Committed));
    // A page restored from the back-forward cache is not parsed again.
    listen("onCompleted", |state, _| state.leave(Phase::Committed));
    listen("onReferenceFragmentUpdated", |state, _| state.leave(Phase::Requested));
    listen("onHistoryStateUpdated", |state, _| state.leave(Phase::Requested));

    // The earlier the probe arrives, the sooner it knows that a document has been quiet.
    on_step("onCommitted", |step| {
        let is_welcome = |tab: Rc<Tab>| match &*tab.owner.borrow() {
            Some((Tenure::Isolated, _)) => true,
            Some((_, allow)) => step.url.parse().is_ok_and(|origin| allow.admits(&origin)),
            None => false,
        };
        if Tab::watched(step.tab_id).is_some_and(is_welcome)
            && let Some(document) = step.document_id
        {
            spawn_local(async move { drop(probe::install(step.tab_id, &document).await) });
        }
    });
    tabs::on_removed(|id| {
        Tab::update(id, |state| state.closed = true);
        Tab::forget(id);
    });
}

impl State {
    /// Whether `url` is that of the latest request for the top document.
    pub fn asked_for(&self, url: &str) -> bool {
        same_resource(&self.hop.url, url)
    }

    fn started(&mut self, step: Step) {
        (self.phase, self.error) = (Phase::Started, None);
        self.starts += 1;
        self.awaits_approval = false;
        self.instead = None;
        // Chrome may report the request before the navigation that made it.
        if !same_resource(&self.hop.url, &step.url) {
            self.hop = Hop { url: step.url, ..Hop::default() };
        }
    }

    fn committed(&mut self, step: &Step) {
        let is_observed = Tab::watched(step.tab_id).is_some_and(|tab| tab.is_observed());
        self.traffic.turn_to(step.document_id.as_ref(), is_observed);
        self.origin = step.url.parse::<Origin>().map(String::from).unwrap_or_default();
        (self.awaits_approval, self.tool_call) = (false, None);
        (self.phase, self.error, self.restless) = (Phase::Committed, None, false);
        self.arrived = true;
        self.consent = None;
        self.requests.clear();
        self.supplies.clear();
    }

    fn failed(&mut self, step: Step) {
        let error = step.error.unwrap_or_default();
        self.awaits_approval &= !self.asked_for(&step.url);
        match self.phase {
            // The page itself went for a download or an empty answer, and so is still on view.
            Phase::Started
                if self.arrived
                    && error == "net::ERR_ABORTED"
                    && same_resource(&step.url, &self.hop.url) =>
            {
                self.phase = Phase::Idle
            }
            // A newer navigation aborts the one before it, which is no failure.
            Phase::Started
                if error != "net::ERR_ABORTED" || same_resource(&step.url, &self.hop.url) =>
            {
                if !same_resource(&step.url, &self.hop.url) {
                    self.hop = Hop { url: step.url, ..Hop::default() };
                }
                (self.phase, self.error) = (Phase::Idle, Some(error));
            }
            Phase::Committed => self.phase = Phase::Idle,
            _ => {}
        }
    }

    fn leave(&mut self, phase: Phase) {
        if self.phase == phase {
            self.phase = Phase::Idle;
        }
    }

    fn request_started(&mut self, request: Request) {
        match request.kind.as_str() {
            "main_frame" => self.hop = Hop { url: request.url, ..Hop::default() },
            // These change nothing on the page, or never end.
            "ping" | "csp_report" | "media" => {}
            _ if request.url.ends_with("/favicon.ico") => {}
            "xmlhttprequest" if self.supplies.remove(&request.url) => {}
            _ => drop(self.requests.insert(request.request_id)),
        }
    }

    fn response_started(&mut self, request: Request) {
        let media_type = request.media_type();
        if request.kind == "main_frame" {
            let retry_after = request.header("retry-after").map(str::to_owned);
            self.hop =
                Hop { url: request.url, status: request.status_code, retry_after, media_type };
        } else if media_type.as_deref() == Some("text/event-stream") {
            self.request_ended(&request);
        } else if ["xmlhttprequest", "sub_frame"].contains(&request.kind.as_str())
            && request.is_to_own_origin()
        {
            self.failed_request =
                request.status_code.filter(|status| *status >= 400).or(self.failed_request);
        }
    }

    fn request_ended(&mut self, request: &Request) {
        self.traffic.note_end(&request.request_id);
        if self.requests.remove(&request.request_id) {
            self.request_ended_at = now();
        }
    }
}

/// The refusal for a tab whose navigation is held.
pub fn waits_for_person() -> Refusal {
    let message = "the tab is on its way to a page, by a request that waits for the person";
    let hint = "waybill_status lists it. Wait with waybill_receipt, or open another URL.";
    Refusal::new(Code::ApprovalRequired, message, hint)
}

fn same_resource(one: &str, other: &str) -> bool {
    one.split('#').next() == other.split('#').next()
}
