//! A command's hold on a tab. Between commands, Waybill stays out of the person's way.

use std::cell::RefCell;
use std::rc::Rc;

use futures::FutureExt;
use futures::future::{LocalBoxFuture, Shared, join_all};
use futures::lock::Mutex;
use serde::de::IgnoredAny;
use wasm_bindgen_futures::spawn_local;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::tab::BrowserTab;
use waybill_shared::wire::{Failure, Reach, Tenure};

use super::cancel::Cancel;
use super::tab::Tab;
use super::{devtools, dialog, doze, guard, watch};
use crate::chrome::{debugger, tabs};
use crate::time::{begin, unless, within};

/// How long a command that was given up waits for the tab to be put back, in milliseconds.
const UNDO_LIMIT: f64 = 1000.0;

pub struct Lease {
    pub tab: Rc<Tab>,
    pub reach: Reach,
    pub cancel: Cancel,
    /// Held during the watch over a deed, which a cancel does not interrupt.
    pub watching: Mutex<()>,
    owed: RefCell<Vec<LocalBoxFuture<'static, ()>>>,
}

impl Lease {
    /// For a command that may make the tab navigate.
    pub async fn to_steer(reach: Reach, cancel: Cancel) -> Result<Self, Failure> {
        Self::take(reach, cancel, true).await
    }

    pub async fn to_read(reach: Reach, cancel: Cancel) -> Result<Self, Failure> {
        Self::take(reach, cancel, false).await
    }

    /// For a tab that a page has just opened. It is guarded, but the debugger is not attached.
    pub async fn to_watch(reach: Reach, cancel: Cancel) -> Result<Self, Failure> {
        let lease = Self::hold(Tab::get(reach.tab).await?, reach, cancel);
        guard::set(lease.tab.id, &lease.reach.allow).await?;
        Ok(lease)
    }

    /// For what outlasts the command.
    pub fn renewed(&self) -> Self {
        Self::hold(Rc::clone(&self.tab), self.reach.clone(), self.cancel.clone())
    }

    /// Does `work`, which a dialog or a cancel ends wherever it is. What it owes is then done.
    pub async fn attend<T>(
        &self,
        work: impl Future<Output = Result<T, Failure>>,
    ) -> Result<T, Failure> {
        let cancelled = self.cancel.arrival.clone().then(|()| self.watching.lock()).map(drop);
        let done = unless(cancelled, dialog::interrupting(&self.tab, work)).await;
        let undone = begin(join_all(self.owed.take()));
        within(UNDO_LIMIT, dialog::interrupting(&self.tab, undone)).await;
        let done = done.map_err(|()| Refusal::cancelled())?;
        let done = done.map_err(|open| dialog::in_the_way(&open, &self.reach))?;
        match done.inspect_err(|failure| self.note(failure)) {
            // A question to the page can fail before the browser says that its tab was closed.
            Err(Failure::Refused(Refusal { code: Code::NavigationFailed, .. }))
                if tabs::get(self.tab.id).await.is_err() =>
            {
                Err(Failure::TabGone)
            }
            done => done,
        }
    }

    /// Makes sure of `undo`, which puts back a change to the tab, even if nothing comes to await it.
    pub fn owe<F: Future<Output: Clone> + 'static>(&self, undo: F) -> Shared<F> {
        let undo = undo.shared();
        self.owed.borrow_mut().push(undo.clone().map(drop).boxed_local());
        undo
    }

    pub fn note(&self, failure: &Failure) {
        if matches!(failure, Failure::Refused(refusal) | Failure::Silent(refusal) if refusal.code == Code::Timeout)
        {
            self.tab.state.borrow_mut().has_timed_out = true;
        }
    }

    /// A script that never ends holds up the site's next page in the same tab too. So a session's
    /// own tab is closed if it has timed out and still does not answer, and the host opens another.
    pub async fn close_if_hung(&self) -> Result<(), Failure> {
        let is_suspect = self.tab.state.borrow().has_timed_out && self.is_own();
        if is_suspect && self.cancel.unless(devtools::is_hung(&self.tab)).await? {
            let _ = tabs::remove(self.tab.id).await;
            return Err(Failure::TabGone);
        }
        self.tab.state.borrow_mut().has_timed_out = false;
        Ok(())
    }

    pub fn is_own(&self) -> bool {
        matches!(self.reach.tenure, Tenure::Isolated | Tenure::Opened)
    }

    fn hold(tab: Rc<Tab>, reach: Reach, cancel: Cancel) -> Self {
        // The person's own failed load is nothing to the agent.
        if tab.leases.replace(tab.leases.get() + 1) == 0 && reach.tenure == Tenure::Shared {
            tab.state.borrow_mut().error = None;
        }
        if reach.powers.levels.acts_anywhere() {
            tab.observe();
        }
        let lease = Self { tab, reach, cancel, watching: Mutex::new(()), owed: RefCell::default() };
        let Self { tab, reach, .. } = &lease;
        if lease.is_own() {
            tab.owner.replace(Some((reach.tenure.clone(), reach.allow.clone())));
        }
        tab.acts.replace(lease.is_own().then(|| reach.powers.levels.clone()));
        lease
    }

    async fn take(reach: Reach, cancel: Cancel, steers: bool) -> Result<Self, Failure> {
        let lease = Self::hold(Tab::get(reach.tab).await?, reach, cancel);
        let Self { tab, reach, cancel, .. } = &lease;
        cancel.unless(dialog::decline_if_unanswerable(tab)).await?;
        if lease.is_own() || steers {
            // Whatever needs the debugger reports its own failure.
            let attached = cancel.unless(devtools::attach(tab));
            futures::join!(guard::set(tab.id, &reach.allow), attached).0?;
        }
        cancel.check()?;
        Ok(lease)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.tab.leases.set(self.tab.leases.get() - 1);
        self.tab.uses.update(|uses| uses + 1);
        spawn_local(rest(self.tab.id));
        spawn_local(doze::when_idle(self.tab.id, self.tab.uses.get()));
    }
}

pub fn listen() {
    tabs::on_activated(|| Tab::all().into_iter().for_each(|tab| spawn_local(rest(tab))));
    debugger::on_event("Page.javascriptDialogClosed", |id, _: IgnoredAny| {
        if let Some(tab) = Tab::watched(id).filter(|tab| tab.leases.get() == 0) {
            watch::release(&tab);
            spawn_local(rest(id));
        }
    })
    .forever();
}

/// Until the next command, a session's tab is as any of the person's: unguarded, and unwatched.
pub async fn give_up(tab: &Tab) {
    watch::release(tab);
    tab.owner.take();
    tab.acts.take();
    tab.stop_observing();
    rest(tab.id).await;
}

/// What holds for a tab that no command is using.
pub async fn rest(id: BrowserTab) {
    let is_in_front = tabs::get(id).await.is_ok_and(|info| info.active);
    let Some(tab) = Tab::watched(id).filter(|tab| tab.leases.get() == 0) else { return };
    let owner = tab.owner.borrow().clone();
    match owner {
        // The person has come to the agent's tab, perhaps to sign in. Their browsing is their own.
        Some((Tenure::Opened, _)) if is_in_front => {
            Tab::update(id, |state| state.deed.iter_mut().for_each(|deed| deed.at = f64::MIN));
            guard::lift(id).await
        }
        Some((_, allow)) => drop(guard::set(id, &allow).await),
        // Only the debugger that saw a dialog open can answer it.
        None if tab.state.borrow().dialog.is_some() || tab.intercepts.get() => {
            guard::lift(id).await
        }
        None => {
            if !tab.is_observed() && !tab.is_holding.get() {
                Tab::forget(id);
            }
            futures::join!(guard::lift(id), devtools::detach(&tab));
        }
    }
}
