//! The one way for every call: parse, admit, record, do, and record the outcome before answering.

pub mod aftermath;
pub mod ask;
pub mod deed;
pub mod handover;
pub mod intake;
pub mod listing;
pub mod own_words;
pub mod tabs;

use std::cell::Cell;
use std::time::Instant;

use serde::Serialize;
use serde_json::{Value, json};
use waybill_browser::egress::Rules;
use waybill_ledger::Tx;
use waybill_shared::catalogue::session::Close;
use waybill_shared::catalogue::{self, Declared, Runs, Tool};
use waybill_shared::person::LogLine;
use waybill_shared::refusal::{Answer, Refusal};

use crate::session::Session;
use crate::session::admit::{Cost, admit, charge};
use crate::{Caller, Control, Engine, Event, audit};

/// What a tool does. It is implemented on the input that the catalogue declares.
pub trait Work: Declared {
    /// It reaches nothing outside the ledger, so one commit both pays for the call and logs it.
    /// Any other is announced in the log, and that is on disk, before it runs.
    const ONE_COMMIT: bool = false;

    fn cost(&self) -> Cost {
        Cost::Call
    }

    fn run(self, call: &Call) -> Result<Self::Output, Refusal>;
}

/// A call that has been admitted. No transaction is open while its tool runs.
pub struct Call<'a> {
    pub engine: &'a Engine,
    pub caller: &'a Caller,
    pub session: Session,
    pub control: &'a Control,
    line: &'a LogLine,
    cost: Cost,
    started: Instant,
    /// The row of the log that announced it.
    announced: Option<i64>,
    is_concluded: Cell<bool>,
    done: Cell<Option<String>>,
}

/// A call that has arrived.
pub struct Arrival<'a> {
    pub engine: &'a Engine,
    pub caller: &'a Caller,
    pub control: &'a Control,
    pub line: LogLine,
}

impl Engine {
    /// Carries out one call. Whatever it changed is on disk, and in the log, by the time it answers.
    pub fn call(&self, caller: &Caller, tool: &str, input: &Value, control: &Control) -> Answer {
        let (arrival, surface) =
            (Arrival::new(self, caller, tool, input, control), caller.terms.surface);
        catalogue::route(&arrival, surface, tool, input)
            .unwrap_or_else(|| Err(arrival.turn_down(Tool::unknown(surface, tool))))
    }

    /// Like [`Engine::call`], for a caller that has the tool's own types.
    pub fn run<T: Work + Serialize>(
        &self,
        caller: &Caller,
        input: T,
        control: &Control,
    ) -> Result<T::Output, Refusal> {
        Arrival::new(self, caller, T::TOOL.name, &json!(input), control).run(input)
    }

    /// Ends one of the sessions that share a browser.
    pub fn leave(&self, caller: &Caller) {
        self.close_tab(caller);
        // A session that is left behind is swept up by the next.
        let _ = self.ledger.write(|tx| Ok(tx.end_session(&caller.session)?));
    }

    /// For a session that has at most one.
    pub(crate) fn close_tab(&self, caller: &Caller) {
        if self.ledger.read(|tx| Ok(tx.tabs(&caller.session)?)).is_ok_and(|tabs| !tabs.is_empty()) {
            let _ = self.run(caller, Close::default(), &Control::default());
        }
    }

    /// Refuses a call whose input could not be read, as any other is refused.
    pub fn refuse(&self, caller: &Caller, tool: &str, refusal: Refusal) -> Refusal {
        Arrival::new(self, caller, tool, &Value::Null, &Control::default()).turn_down(refusal)
    }
}

impl<T: Work> Runs<T> for Arrival<'_> {
    fn run(&self, input: T) -> Result<T::Output, Refusal> {
        self.carry_out(input.cost(), !T::ONE_COMMIT, |call| input.run(call))
    }

    fn refuse(&self, refusal: Refusal) -> Refusal {
        self.turn_down(refusal)
    }
}

impl<'a> Arrival<'a> {
    pub fn new(
        engine: &'a Engine,
        caller: &'a Caller,
        tool: &str,
        input: &Value,
        control: &'a Control,
    ) -> Self {
        Self { engine, caller, control, line: caller.line(tool, input) }
    }

    pub fn carry_out<T>(
        &self,
        cost: Cost,
        announces: bool,
        work: impl FnOnce(&Call) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let (Self { engine, caller, control, line }, started) = (self, Instant::now());
        let entered = engine
            .floodgate
            .enter(caller)
            .and_then(|turn| Ok((turn, self.admit(cost, announces)?)));
        let (_turn, (session, announced)) = entered.or_else(|refusal| {
            if let Some(line) = engine.floodgate.report(caller, line, &refusal) {
                engine.ledger.write(|tx| Ok(tx.log(&line, None)?))?;
            }
            Err(refusal)
        })?;
        let (is_concluded, done) = Default::default();
        let call = Call {
            engine,
            caller,
            session,
            control,
            line,
            cost,
            started,
            announced,
            is_concluded,
            done,
        };
        match work(&call) {
            outcome if call.is_concluded.get() => outcome,
            outcome => call.commit(|_| outcome),
        }
    }

    /// A call that could not be parsed costs like any other.
    fn turn_down(&self, refusal: Refusal) -> Refusal {
        let Err(refusal) =
            self.carry_out::<std::convert::Infallible>(Cost::Call, false, |_| Err(refusal));
        refusal
    }

    fn admit(&self, cost: Cost, announces: bool) -> Result<(Session, Option<i64>), Refusal> {
        let Engine { home, ledger, browser, .. } = self.engine;
        let admit = |tx: &Tx| admit(tx, home, browser, self.caller, cost);
        if announces {
            return ledger.write(|tx| {
                let session = admit(tx)?;
                charge(tx, &session.id, cost)?;
                Ok((session, Some(tx.log(&audit::announced(&self.line), None)?)))
            });
        }
        let known =
            ledger.read(|tx| tx.session(&self.caller.session)?.map(|_| admit(tx)).transpose())?;
        Ok((known.map_or_else(|| ledger.jot(admit), Ok)?, None))
    }
}

impl Call<'_> {
    pub fn read<T>(&self, work: impl FnOnce(&Tx) -> Result<T, Refusal>) -> Result<T, Refusal> {
        self.engine.ledger.read(work)
    }

    /// The rules of the session's browser. In the personal one, every origin must be named.
    pub fn rules(&self) -> Rules {
        let strict = self.engine.browser.isolated().is_none_or(|isolated| isolated.is_strict());
        Rules { allow: self.session.allowed(), strict }
    }

    /// Notes something on the way. It is on disk by the time the call answers.
    pub fn jot<T>(
        &self,
        work: impl FnOnce(&Tx) -> Result<T, waybill_ledger::Error>,
    ) -> Result<T, Refusal> {
        self.engine.ledger.jot(|tx| Ok(work(tx)?))
    }

    /// Ends the call: `work` and the line that logs its outcome are one commit. A refusal undoes
    /// `work`. A tool that has nothing to store need not call it.
    pub fn commit<T>(&self, work: impl FnOnce(&Tx) -> Result<T, Refusal>) -> Result<T, Refusal> {
        let with_done = |refusal: Refusal| match self.done.take() {
            Some(done) => {
                Refusal { message: format!("{}, but {done}", refusal.message), ..refusal }
            }
            None => refusal,
        };
        let outcome = self.engine.ledger.write(|tx| {
            let standing = match self.announced {
                Some(_) => self.session.ensure_not_stopped(tx).map_err(with_done),
                None => charge(tx, &self.session.id, self.cost),
            };
            let outcome = tx.attempt(|| standing.and_then(|()| work(tx)))?;
            let mut line = audit::ended(self.line.clone(), &outcome);
            self.session.annotate(&mut line);
            line.milliseconds = self.started.elapsed().as_millis().try_into().ok();
            let id = &self.session.id;
            tracing::info!(line.tool, session = %id, line.outcome, line.milliseconds, "call");
            tx.log(&line, self.announced)?;
            Ok(outcome)
        })?;
        self.is_concluded.set(true);
        outcome
    }

    /// A stopped session gets no result, so its refusal and the log say this of what cannot be undone.
    pub fn has_done(&self, what: String) {
        self.done.set(Some(what));
    }

    /// Refuses if the caller has given up, or the person has stopped the session.
    pub fn proceed(&self) -> Result<(), Refusal> {
        if self.control.is_cancelled() {
            return Err(Refusal::cancelled());
        }
        self.read(|tx| self.session.ensure_not_stopped(tx))
    }

    /// Like [`Call::proceed`], and tells the caller what comes next.
    pub fn step(&self, next: &str) -> Result<(), Refusal> {
        self.proceed().map(|()| self.control.tell(Event::Progress(next.to_owned())))
    }

    /// Asks what [`Call::proceed`] does, from any thread.
    pub fn halted(&self) -> impl Fn() -> bool + Send {
        let (control, ledger, id) = (self.control, &self.engine.ledger, &self.session.id);
        let is_stopped = move |tx: &Tx| Ok(!tx.is_session_live(id)?);
        move || control.is_cancelled() || ledger.read(is_stopped).unwrap_or(false)
    }
}
