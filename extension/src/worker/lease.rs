//! A command's hold on a tab. Between commands, Waybill stays out of the person's way.

use std::rc::Rc;

use serde::de::IgnoredAny;
use wasm_bindgen_futures::spawn_local;
use waybill_shared::refusal::Code;
use waybill_shared::tab::BrowserTab;
use waybill_shared::wire::{Failure, Reach, Tenure};

use super::tab::Tab;
use super::{devtools, dialog, guard, watch};
use crate::chrome::{debugger, tabs};

pub struct Lease {
    pub tab: Rc<Tab>,
    pub reach: Reach,
}

impl Lease {
    /// For a command that may make the tab navigate.
    pub async fn to_steer(reach: Reach) -> Result<Self, Failure> {
        Self::take(reach, true).await
    }

    pub async fn to_read(reach: Reach) -> Result<Self, Failure> {
        Self::take(reach, false).await
    }

    /// For a tab that a page has just opened. It is guarded, but the debugger is not attached.
    pub async fn to_watch(reach: Reach) -> Result<Self, Failure> {
        let lease = Self::hold(reach).await?;
        guard::set(lease.tab.id, &lease.reach.allow).await?;
        Ok(lease)
    }

    /// Does `work`, which an open dialog would keep waiting for ever.
    pub async fn unless_dialog<T>(
        &self,
        work: impl Future<Output = Result<T, Failure>>,
    ) -> Result<T, Failure> {
        let done = dialog::interrupting(&self.tab, work).await;
        let done = done.map_err(|open| dialog::in_the_way(&open, &self.reach))?;
        done.inspect_err(|failure| self.note(failure))
    }

    pub fn note(&self, failure: &Failure) {
        if matches!(failure, Failure::Refused(refusal) if refusal.code == Code::Timeout) {
            self.tab.state.borrow_mut().has_timed_out = true;
        }
    }

    /// A script that never ends holds up the site's next page in the same tab too. So a session's
    /// own tab is closed if it has timed out and still does not answer, and the host opens another.
    pub async fn close_if_hung(&self) -> Result<(), Failure> {
        let has_timed_out = std::mem::take(&mut self.tab.state.borrow_mut().has_timed_out);
        if has_timed_out && self.is_own() && devtools::is_hung(&self.tab).await {
            let _ = tabs::remove(self.tab.id).await;
            return Err(Failure::TabGone);
        }
        Ok(())
    }

    pub fn is_own(&self) -> bool {
        matches!(self.reach.tenure, Tenure::Isolated | Tenure::Opened)
    }

    async fn hold(reach: Reach) -> Result<Self, Failure> {
        let tab = Tab::get(reach.tab).await?;
        tab.leases.set(tab.leases.get() + 1);
        let lease = Self { tab, reach };
        let Self { tab, reach } = &lease;
        let is_own = lease.is_own();
        if is_own {
            tab.owner.replace(Some((reach.tenure.clone(), reach.allow.clone())));
        }
        tab.acts.replace(is_own.then(|| reach.powers.acts.clone()));
        Ok(lease)
    }

    async fn take(reach: Reach, steers: bool) -> Result<Self, Failure> {
        let lease = Self::hold(reach).await?;
        let Self { tab, reach } = &lease;
        dialog::decline_if_unanswerable(tab).await;
        if lease.is_own() || steers {
            // Only the screenshot needs the debugger, and that reports its own failure.
            let (guarded, _) =
                futures::join!(guard::set(tab.id, &reach.allow), devtools::attach(tab));
            guarded?;
        }
        Ok(lease)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.tab.leases.set(self.tab.leases.get() - 1);
        spawn_local(rest(self.tab.id));
    }
}

pub fn listen() {
    tabs::on_activated(|| Tab::all().into_iter().for_each(|tab| spawn_local(rest(tab)))).forever();
    debugger::on_event("Page.javascriptDialogClosed", |id, _: IgnoredAny| {
        if let Some(tab) = Tab::watched(id).filter(|tab| tab.leases.get() == 0) {
            watch::release(&tab);
            spawn_local(rest(id));
        }
    })
    .forever();
}

/// What holds for a tab that no command is using.
async fn rest(id: BrowserTab) {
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
        None if tab.state.borrow().dialog.is_some() => guard::lift(id).await,
        None => {
            Tab::forget(id);
            futures::join!(guard::lift(id), devtools::detach(&tab));
        }
    }
}
