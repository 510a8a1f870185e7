//! The one way for every call: parse, admit, do, and commit before answering.

mod capture;
mod claim;
mod paging;
mod read;
mod scope;
mod seal;
mod status;
mod tabs;

use serde_json::Value;
use waybill_shared::catalogue::{Call, Tool};
use waybill_shared::id::SessionId;
use waybill_shared::refusal::{Code, Refusal};

use crate::browser::Isolated;
use crate::evidence::texts::Texts;
use crate::home::Home;
use crate::ledger::{Ledger, Session, Terms, Tx};
use crate::random;
use crate::sync::Turns;

/// A tool's result.
pub type Answer = Result<Value, Refusal>;

/// The part of a call that touches only the ledger. It runs in the transaction that ends the call.
type Finish<'a> = Box<dyn FnOnce(&Tx, &Session) -> Answer + 'a>;

/// The part of a call that waits for a browser or a file. No transaction is open meanwhile.
type Work<'a> = Box<dyn FnOnce(&Session) -> Result<Finish<'a>, Refusal> + 'a>;

/// Who is calling. The transport vouches for it; nothing in a call's input can change it.
#[derive(Clone)]
pub struct Caller {
    pub session: SessionId,
    pub terms: Terms,
}

impl Caller {
    pub fn new(terms: Terms) -> Self {
        Self { session: SessionId::from_random(random::bytes()), terms }
    }
}

/// One for each browser, in the process that owns it.
pub struct Dispatcher {
    pub home: Home,
    pub ledger: Ledger,
    pub texts: Texts,
    browser: Isolated,
    turns: Turns,
}

/// How much of a call happens outside the ledger.
enum Plan<'a> {
    /// None of it, so that one commit serves for the whole call.
    Ledger(Finish<'a>),
    /// This comes first, after the call has been admitted and that is on disk.
    Outside(Work<'a>),
}

impl Dispatcher {
    pub fn new(home: Home, browser: Isolated) -> Result<Self, Refusal> {
        Ok(Self {
            ledger: Ledger::open(&home)?,
            home,
            texts: Texts::default(),
            browser,
            turns: Turns::default(),
        })
    }

    /// Carries out one call. Whatever it changed is on disk by the time it answers.
    pub fn call(&self, caller: &Caller, tool: &str, input: &Value) -> Answer {
        let call = Tool::named(caller.terms.surface, tool)?.parse(input)?;
        let cost = Cost::of(&call);
        match self.plan(call) {
            Plan::Ledger(finish) => self.ledger.write(|tx| {
                let session = admit(tx, caller, cost)?;
                Ok(tx.attempt(|| finish(tx, &session))?)
            })?,
            Plan::Outside(work) => {
                let session = self.ledger.write(|tx| admit(tx, caller, cost))?;
                let finish = work(&session)?;
                self.ledger.write(|tx| finish(tx, &session))
            }
        }
    }

    /// Ends the caller's session, and its browser with it.
    pub fn end(&self, caller: &Caller) {
        self.browser.stop();
        // A session that is left behind expires by itself.
        let _ = self.ledger.write(|tx| Ok(tx.end_session(&caller.session)?));
    }

    fn plan(&self, call: Call) -> Plan<'_> {
        match call {
            Call::Status(_) => Plan::Ledger(Box::new(status::status)),
            Call::Read(input) => {
                Plan::Ledger(Box::new(|tx, session| self.read(tx, session, input)))
            }
            Call::Register(input) => {
                Plan::Ledger(Box::new(|tx, session| capture::register(tx, session, input)))
            }
            Call::Claim(input) => {
                Plan::Ledger(Box::new(|tx, session| self.claim(tx, session, input)))
            }
            Call::Withdraw(input) => {
                Plan::Ledger(Box::new(move |tx, session| claim::withdraw(tx, session, &input)))
            }
            Call::Open(input) => Plan::Outside(Box::new(|session| self.open(session, input))),
            Call::Close(input) => {
                Plan::Outside(Box::new(move |session| self.close(session, &input)))
            }
            Call::Capture(input) => Plan::Outside(Box::new(|session| self.capture(session, input))),
            Call::Seal(input) => {
                Plan::Outside(Box::new(move |session| self.seal(session, &input).map(answered)))
            }
            Call::Verify(input) => {
                Plan::Outside(Box::new(move |_| seal::verify(&input).map(answered)))
            }
        }
    }
}

fn answered<'a>(value: Value) -> Finish<'a> {
    Box::new(|_, _| Ok(value))
}

/// What a call takes from the budget.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cost {
    /// A session can always learn why it is being refused.
    Nothing,
    Call,
    Navigation,
}

impl Cost {
    fn of(call: &Call) -> Self {
        match call {
            Call::Status(_) => Self::Nothing,
            Call::Open(open) if open.url.is_some() || open.history.is_some() => Self::Navigation,
            Call::Capture(capture) if capture.url.is_some() => Self::Navigation,
            _ => Self::Call,
        }
    }
}

fn admit(tx: &Tx, caller: &Caller, cost: Cost) -> Result<Session, Refusal> {
    let session = tx.session_or_start(&caller.session, &caller.terms)?;
    let hint = "Ask the person to start a new session. This one's runs are kept.";
    if cost == Cost::Nothing {
        return Ok(session);
    } else if session.left.seconds == 0 {
        return Err(Refusal::new(Code::SessionExpired, "this session's time is up", hint));
    } else if session.left.calls == 0 {
        return Err(Refusal::new(
            Code::BudgetExhausted,
            "this session has used all its calls",
            hint,
        ));
    } else if session.left.navigations == 0 && cost == Cost::Navigation {
        return Err(Refusal::new(
            Code::BudgetExhausted,
            "this session has used all its navigations",
            hint,
        ));
    }
    tx.spend(&session.id, cost == Cost::Navigation)?;
    Ok(session)
}
