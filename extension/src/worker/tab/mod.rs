//! The tabs that sessions use.

mod state;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use futures::channel::oneshot;
use wasm_bindgen_futures::spawn_local;
use waybill_shared::net::{AllowList, Levels};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::tab::BrowserTab;
use waybill_shared::wire::{Failure, Tenure};

pub use self::state::{Hop, Instead, Phase, State, Trace};
use super::probe;
use crate::chrome::navigation::{Request, Step, on_request, on_sending, on_step};
use crate::chrome::{Listener, tabs};
use crate::time::{sleep, within};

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
    /// How many have used it.
    pub uses: Cell<u32>,
    /// It is as any tab in the background, until the next command.
    pub is_dozing: Cell<bool>,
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
            uses: Cell::new(0),
            is_dozing: Cell::new(false),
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

/// The refusal for a tab whose navigation is held.
pub fn waits_for_person() -> Refusal {
    let message = "the tab is on its way to a page, by a request that waits for the person";
    let hint = "waybill_status lists it. Wait with waybill_receipt, or open another URL.";
    Refusal::new(Code::ApprovalRequired, message, hint)
}
