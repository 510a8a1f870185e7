//! Loads pages into a run, several at a time. Each has a session of its own that may only read, so
//! the caller's tabs stay where they are.

use std::sync::{Mutex, mpsc};

use serde_json::json;
use waybill_browser::egress::Rules;
use waybill_shared::catalogue::capture::{Capture, Captured};
use waybill_shared::catalogue::{Declared, Runs};
use waybill_shared::id::RunId;
use waybill_shared::record::Warning;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::session::{Access, Surface, Terms};
use waybill_system::presence::Presence;
use waybill_system::sync::{interruptible, lock};

use crate::call::{Arrival, Call};
use crate::session::admit::{Cost, charge};
use crate::{Caller, Control, Engine, Event};

const AT_ONCE: usize = 4;

pub struct Loader<'a> {
    pub call: &'a Call<'a>,
    pub run: &'a RunId,
    /// For a browser that has no logins.
    pub rules: Rules,
}

pub struct Wanted {
    pub input: Capture,
    /// In the caller's own browser, with whatever logins that has. Otherwise in a fresh one.
    pub with_logins: bool,
    /// It is loaded once more, with `expand`, if the first capture lacks text.
    pub may_expand: bool,
}

pub type Loaded = Result<Captured, Refusal>;

/// Whether `expand` would give more of a page with these warnings.
pub fn is_folded(warnings: &[Warning]) -> bool {
    let codes = ["sections_closed", "not_scrolled", "refresh_pending"];
    warnings.iter().any(|warning| codes.contains(&warning.code.as_str()))
}

impl Loader<'_> {
    /// What became of each page, in their order.
    pub fn load(&self, pages: Vec<Wanted>) -> Result<Vec<Loaded>, Refusal> {
        let (call, total) = (self.call, pages.len());
        let (own, fresh): (Vec<_>, _) =
            pages.into_iter().enumerate().partition(|(_, it)| it.with_logins);
        let mut loaded = Vec::new();
        if !own.is_empty() {
            self.load_in(call.engine, true, own, total, &mut loaded)?;
        }
        if !fresh.is_empty() {
            let engine = call.engine.with_fresh_browser(self.rules.clone());
            self.load_in(&engine, false, fresh, total, &mut loaded)?;
        }
        loaded.sort_by_key(|(position, _)| *position);
        Ok(loaded.into_iter().map(|(_, page)| page).collect())
    }

    fn load_in(
        &self,
        engine: &Engine,
        is_own: bool,
        pages: Vec<(usize, Wanted)>,
        total: usize,
        loaded: &mut Vec<(usize, Loaded)>,
    ) -> Result<(), Refusal> {
        let (call, control) = (self.call, Control::default());
        let lanes = (0..AT_ONCE.min(pages.len())).map(|_| Lane::open(self, engine, is_own));
        let lanes = lanes.collect::<Result<Vec<_>, _>>()?;
        let (waiting, (sender, results)) = (Mutex::new(pages.into_iter()), mpsc::channel());
        let next = || lock(&waiting).next().filter(|_| !control.is_cancelled());
        let tell = |done: usize| {
            call.control.tell(Event::Progress(format!(
                "Loading source {} of {total}",
                total.min(done + 1)
            )));
        };
        tell(loaded.len());
        let work = || {
            std::thread::scope(|scope| {
                for lane in lanes {
                    let (sender, control) = (sender.clone(), &control);
                    scope.spawn(move || {
                        while let Some((position, page)) = next() {
                            let _ = sender.send((position, lane.load(page, control)));
                        }
                    });
                }
                drop(sender);
                for result in results {
                    loaded.push(result);
                    tell(loaded.len());
                }
            });
        };
        interruptible(call.halted(), || control.cancel(), work);
        call.proceed()?;
        // These are about Waybill, and not about a page.
        let refusals = loaded.iter().filter_map(|(_, page)| page.as_ref().err());
        let mut fatal = refusals.filter(|refusal| {
            matches!(refusal.code, Code::StorageFailed | Code::InvalidConfig | Code::RunSealed)
        });
        fatal.next().map_or(Ok(()), |refusal| Err(refusal.clone()))
    }
}

struct Lane<'a> {
    engine: &'a Engine,
    caller: Caller,
    /// Whose budget pays.
    principal: &'a Caller,
    run: &'a RunId,
    _presence: Presence,
}

impl<'a> Lane<'a> {
    fn open(loader: &'a Loader, engine: &'a Engine, is_own: bool) -> Result<Self, Refusal> {
        let principal = loader.call.caller;
        let caller = Caller::new(Terms {
            surface: Surface::Cli,
            workspace: principal.terms.workspace.clone(),
            access: Access::Read,
            allow: if is_own { principal.terms.allow.clone() } else { loader.rules.allow.clone() },
        });
        let _presence = Presence::hold(&engine.home, &caller.holder)?;
        let lane = Self { engine, caller, principal, run: loader.run, _presence };
        engine.greet(&lane.caller)?;
        engine.ledger.jot(|tx| {
            for origin in tx.session_origins(&principal.session)? {
                tx.add_session_origin(&lane.caller.session, &origin, None)?;
            }
            Ok(())
        })?;
        Ok(lane)
    }

    fn load(&self, Wanted { input, may_expand, .. }: Wanted, control: &Control) -> Loaded {
        let input = Capture { run: Some(self.run.clone()), ..input };
        let first = self.capture(input.clone(), control)?;
        if may_expand && first.excerpt.warnings.as_deref().is_some_and(is_folded) {
            return Ok(self
                .capture(Capture { expand: Some(true), ..input }, control)
                .unwrap_or(first));
        }
        Ok(first)
    }

    fn capture(&self, input: Capture, control: &Control) -> Loaded {
        let session = &self.principal.session;
        self.engine.ledger.jot(|tx| charge(tx, session, Cost::Navigation))?;
        let mut arguments = json!(input);
        arguments["for"] = json!(session);
        let arrival =
            Arrival::new(self.engine, &self.caller, Capture::TOOL.name, &arguments, control);
        // The page may have hung its tab.
        arrival.run(input).inspect_err(|_| self.engine.close_tab(&self.caller))
    }
}

impl Drop for Lane<'_> {
    fn drop(&mut self) {
        self.engine.leave(&self.caller);
    }
}
