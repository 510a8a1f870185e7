//! The one way for every call: parse, admit, record, do, and record the outcome before answering.

mod act;
mod admit;
mod ask;
mod capture;
mod claim;
mod derived;
mod export;
mod find;
mod flood;
mod linked;
mod obtain;
mod paging;
mod plan;
mod queue;
mod read;
mod references;
mod scope;
mod seal;
mod search;
mod site;
mod snapshot;
mod status;
mod steps;
mod tabs;
mod timestamp;
mod verify;

use std::time::Instant;

use serde_json::Value;
use waybill_browser::Browser;
use waybill_ledger::{Ledger, Tx};
use waybill_models::Models;
use waybill_shared::catalogue::{Call, Tool};
use waybill_shared::net::WebUrl;
use waybill_shared::person::LogLine;
use waybill_shared::refusal::{Answer, Refusal};
use waybill_system::home::Home;
use waybill_system::sync::Turns;

pub use self::admit::{Caller, Spot};
use self::admit::{Cost, Session};
use self::flood::Floodgate;
use self::references::Memories;
use crate::audit;
use crate::evidence::texts::Texts;
use crate::links::Links;
use crate::queue::lease::Lease;

/// The part of a call that touches only the ledger. It runs in the transaction that ends the call.
type Finish<'a> = Box<dyn FnOnce(&Tx, &Session) -> Answer + 'a>;

/// The part of a call that waits for a browser or a file. No transaction is open meanwhile.
type Work<'a> = Box<dyn FnOnce(&Session) -> Result<Finish<'a>, Refusal> + 'a>;

/// One for each browser, in the process that owns it.
pub struct Dispatcher {
    pub home: Home,
    pub ledger: Ledger,
    pub texts: Texts,
    /// The authority of `--tsa`, in place of the one in `config.toml`.
    pub tsa: Option<WebUrl>,
    /// Over HTTP, files are handed over by these.
    pub links: Option<Links>,
    browser: Browser,
    turns: Turns,
    floodgate: Floodgate,
    memories: Memories,
    models: &'static Models,
}

/// How much of a call happens outside the ledger.
enum Plan<'a> {
    /// None of it, so that one commit serves for the whole call.
    Ledger(Finish<'a>),
    /// This comes first, after the call has been admitted and logged, and that is on disk.
    Outside(Work<'a>),
}

/// Where a call stands after its first commit.
enum Begun<'a> {
    Answered(Answer),
    Announced { session: Box<Session>, work: Work<'a>, seq: i64 },
}

impl Dispatcher {
    pub fn new(home: Home, browser: Browser) -> Result<Self, Refusal> {
        Ok(Self {
            ledger: Ledger::open(&home)?,
            home,
            texts: Texts::default(),
            tsa: None,
            links: None,
            browser,
            turns: Turns::default(),
            floodgate: Floodgate::default(),
            memories: Memories::default(),
            models: Models::shared(),
        })
    }

    /// Carries out one call. Whatever it changed is on disk, and in the log, by the time it answers.
    pub fn call(&self, caller: &Caller, tool: &str, input: &Value) -> Answer {
        let call = Tool::named(caller.terms.surface, tool).and_then(|tool| tool.parse(input));
        self.carry_out(caller, &caller.line(tool, input), call, None)
    }

    /// Refuses a call whose input could not be read, as any other is refused.
    pub fn refuse(&self, caller: &Caller, tool: &str, refusal: Refusal) -> Answer {
        self.carry_out(caller, &caller.line(tool, &Value::Null), Err(refusal), None)
    }

    fn carry_out(
        &self,
        caller: &Caller,
        line: &LogLine,
        call: Result<Call, Refusal>,
        lease: Option<&Lease>,
    ) -> Answer {
        let _turn = match self.floodgate.enter(caller) {
            Ok(turn) => turn,
            Err(refusal) => {
                if let Some(line) = self.floodgate.report(caller, line, &refusal) {
                    self.ledger.write(|tx| Ok(tx.log(&line, None)?))?;
                }
                return Err(refusal);
            }
        };
        let (started, cost) = (Instant::now(), Cost::of(caller, call.as_ref().ok()));
        let conclude = |tx: &Tx, session: &Session, finish: Finish, announced| {
            let answer = tx.attempt(|| finish(tx, session))?;
            let mut line = audit::ended(line.clone(), &answer);
            if answer.as_ref().is_ok_and(|result| result["status"] == LogLine::ESCALATED) {
                line.message = Some(LogLine::ESCALATED.to_owned());
            }
            session.annotate(&mut line);
            line.milliseconds = started.elapsed().as_millis().try_into().ok();
            tx.log(&line, announced)?;
            Ok(answer)
        };
        let begun = self.ledger.write(|tx| {
            let session = match self.admit(tx, caller, cost) {
                Ok(session) => session,
                Err(refusal) => {
                    if let Some(line) = self.floodgate.report(caller, line, &refusal) {
                        tx.log(&line, None)?;
                    }
                    return Ok(Begun::Answered(Err(refusal)));
                }
            };
            Ok(
                match call.map_or_else(
                    |refusal| Plan::Ledger(refused(refusal)),
                    |call| self.plan_for(caller, &session, call, lease),
                ) {
                    Plan::Ledger(finish) => Begun::Answered(conclude(tx, &session, finish, None)?),
                    Plan::Outside(work) => Begun::Announced {
                        session: Box::new(session),
                        work,
                        seq: tx.log(&audit::announced(line), None)?,
                    },
                },
            )
        })?;
        match begun {
            Begun::Answered(answer) => answer,
            Begun::Announced { session, work, seq } => {
                let finish = work(&session).unwrap_or_else(refused);
                self.ledger.write(|tx| {
                    let finish = session.ensure_not_stopped(tx).map_or_else(refused, |()| finish);
                    conclude(tx, &session, finish, Some(seq))
                })?
            }
        }
    }

    fn plan<'c>(&'c self, caller: &'c Caller, session: &Session, call: Call) -> Plan<'c> {
        fn inside<'a>(finish: impl FnOnce(&Tx, &Session) -> Answer + 'a) -> Plan<'a> {
            Plan::Ledger(Box::new(finish))
        }
        fn outside<'a>(
            work: impl FnOnce(&Session) -> Result<Finish<'a>, Refusal> + 'a,
        ) -> Plan<'a> {
            Plan::Outside(Box::new(work))
        }
        match call {
            Call::Status(_) => inside(|tx, session| status::status(tx, session, self.models)),
            Call::Read(input) => inside(|tx, session| self.read(tx, session, input)),
            Call::Search(input) => {
                outside(move |session| self.search(session, &input).map(answered))
            }
            Call::Queue(input) => outside(|session| self.queue(session, input)),
            Call::Register(input) => inside(|tx, session| capture::register(tx, session, input)),
            Call::Plan(input) => inside(|tx, session| self.start_run(tx, session, input)),
            Call::Claim(input) if self.models.has_cross_encoder(&session.config.models) => {
                outside(|session| self.judged_claim(session, input))
            }
            Call::Claim(input) => inside(|tx, session| self.claim(tx, session, input, None)),
            Call::Withdraw(input) => {
                inside(move |tx, session| claim::withdraw(tx, session, &input))
            }
            Call::Open(input) => outside(|session| self.open(session, input)),
            Call::Close(input) => outside(move |session| self.close(session, &input)),
            Call::Capture(input) => outside(|session| self.obtain(session, input)),
            Call::Snapshot(input) => outside(move |session| self.snapshot(session, &input)),
            Call::Click(input) => outside(move |session| self.click(session, &input)),
            Call::Fill(input) => outside(move |session| self.fill(session, input)),
            Call::Press(input) => outside(move |session| self.press(session, &input)),
            Call::Scroll(input) => outside(move |session| self.scroll(session, &input)),
            Call::Upload(input) => outside(move |session| self.upload(session, &input)),
            Call::Dialog(input) => outside(move |session| self.dialog(session, input)),
            Call::Find(input) => outside(move |session| self.find(session, &input)),
            Call::Steps(input) => {
                outside(move |session| self.steps(caller, session, &input).map(answered))
            }
            Call::SiteTools(input) => outside(move |session| self.site_tools(session, &input)),
            Call::SiteCall(input) => outside(move |session| self.site_call(session, input)),
            Call::Seal(input) => outside(move |session| self.seal(session, &input).map(answered)),
            Call::Verify(input) => outside(move |_| verify::verify(&input).map(answered)),
            Call::RequestExport(input) => outside(|session| self.request_export(session, *input)),
            Call::Export(input) => {
                outside(move |session| self.export(session, &input).map(answered))
            }
            Call::Receipt(input) => {
                outside(move |session| self.receipt(session, &input).map(answered))
            }
        }
    }
}

fn answered<'a>(value: Value) -> Finish<'a> {
    Box::new(|_, _| Ok(value))
}

fn refused<'a>(refusal: Refusal) -> Finish<'a> {
    Box::new(|_, _| Err(refusal))
}
