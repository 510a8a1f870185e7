//! The host's side of holding writes: it asks the person, passes on their answer, and keeps the account.
//!
//! A page may send at any time, and the person answer at any time, so this goes on between calls.

mod account;
mod interrupted;
mod watch;

use std::sync::{Arc, Mutex, Once};
use std::time::Duration;

use waybill_browser::Link;
use waybill_ledger::Ledger;
use waybill_shared::act::{Acted, Deed, Object};
use waybill_shared::id::{RequestId, TabId};
use waybill_shared::refusal::Refusal;
use waybill_shared::wire::{Failure, Reach};
use waybill_shared::write::Line;
use waybill_system::home::Home;
use waybill_system::sync::lock;

pub use self::account::Account;
pub use self::interrupted::Standing;
use self::watch::Watch;
use crate::session::Caller;

/// How often to look for what pages have sent, and other processes have changed.
const TICK: Duration = Duration::from_millis(100);

pub struct Writes {
    kept: Arc<Kept>,
    started: Once,
}

struct Kept {
    home: Home,
    ledger: Ledger,
    watches: Mutex<Vec<Watch>>,
}

/// What a deed's own writes have come to.
pub enum Sequel {
    /// None is held.
    Clear(Box<Result<Acted, Failure>>),
    Held(RequestId),
    Refused(Refusal),
}

impl Writes {
    pub fn new(home: Home, ledger: Ledger) -> Self {
        Self {
            kept: Arc::new(Kept { home, ledger, watches: Mutex::default() }),
            started: Once::new(),
        }
    }

    /// Passes on the person's answers, and says whether approved writes of the tab are still on their way.
    pub fn is_releasing(&self, tab: &TabId) -> Result<bool, Refusal> {
        Ok(self.kept.tend()?.iter().any(|watch| watch.tab == *tab && watch.is_releasing()))
    }

    /// Before a deed. If it repeats one whose writes were held: how that stands.
    pub fn before(
        &self,
        caller: &Caller,
        (tab, link, reach): (&TabId, &Arc<Link>, &Reach),
        deed: &Deed,
    ) -> Result<Standing, Refusal> {
        self.started.call_once(|| self.keep_tending());
        let mut watches = self.kept.tend()?;
        let at = watches.iter().position(|watch| watch.tab == *tab).unwrap_or(watches.len());
        if at == watches.len() {
            // Those are of whoever had the tab before.
            link.take_news(reach.tab);
            watches.push(Watch::new(caller.clone(), tab.clone(), Arc::clone(link), reach.clone()));
        }
        Ok(watches[at].before(reach, deed))
    }

    /// After a deed that [`Writes::before`] called new.
    pub fn after(
        &self,
        tab: &TabId,
        deed: &Deed,
        outcome: Result<Acted, Failure>,
    ) -> Result<Sequel, Refusal> {
        let mut watches = self.kept.tend()?;
        Ok(match watches.iter_mut().find(|watch| watch.tab == *tab) {
            Some(watch) => watch.after(deed, outcome),
            None => Sequel::Clear(Box::new(outcome)),
        })
    }

    /// What the latest deed was done to.
    pub fn object(&self, tab: &TabId) -> Option<Object> {
        self.with(tab, |watch| watch.object.take())?
    }

    /// What the tab's agent has not yet been told.
    pub fn account(&self, tab: &TabId) -> Account {
        self.with(tab, Watch::account).unwrap_or_default()
    }

    /// The oldest request that a write of the tab waits for.
    pub fn awaited(&self, tab: &TabId) -> Option<RequestId> {
        self.with(tab, |watch| watch.awaited())?
    }

    pub fn lines_of(&self, tab: &TabId, request: &RequestId) -> Vec<Line> {
        self.with(tab, |watch| watch.lines_of(request)).unwrap_or_default()
    }

    /// Whether the call that `request` interrupted has yet to be repeated.
    pub fn awaits_repeat(&self, request: &RequestId) -> bool {
        lock(&self.kept.watches).iter().any(|watch| watch.has_interrupted(request))
    }

    fn with<T>(&self, tab: &TabId, work: impl FnOnce(&mut Watch) -> T) -> Option<T> {
        lock(&self.kept.watches).iter_mut().find(|watch| watch.tab == *tab).map(work)
    }

    fn keep_tending(&self) {
        let (kept, mut news) = (Arc::downgrade(&self.kept), self.kept.ledger.news());
        std::thread::spawn(move || {
            // Whatever stops this will stop the next call too, which says why.
            while kept.upgrade().inspect(|kept| drop(kept.tend())).is_some() {
                news.wait(TICK);
            }
        });
    }
}

impl Kept {
    fn tend(&self) -> Result<std::sync::MutexGuard<'_, Vec<Watch>>, Refusal> {
        let mut watches = lock(&self.watches);
        let mut at = 0;
        while let Some(watch) = watches.get_mut(at) {
            if watch.tend(&self.home, &self.ledger)? {
                at += 1;
            } else {
                watches.remove(at);
            }
        }
        Ok(watches)
    }
}
