//! The writes of one tab.

use std::collections::BTreeMap;
use std::sync::Arc;

use waybill_browser::Link;
use waybill_ledger::{Ledger, Tx};
use waybill_shared::act::{Acted, Deed, Kind, Object, Submission, paying_write};
use waybill_shared::id::{RequestId, TabId};
use waybill_shared::refusal::Refusal;
use waybill_shared::request::{Ask, State};
use waybill_shared::wire::{Command, Failure, Reach};
use waybill_shared::write::{Fate, Line, News, Order, WriteId};
use waybill_system::clock;
use waybill_system::home::Home;

use super::Sequel;
use super::account::{Account, log_line};
use super::interrupted::{Interrupted, Release, Stage, Standing};
use crate::config::Config;
use crate::consent::{requests, sessions};
use crate::session::Caller;

/// How many addresses of dropped telemetry are remembered, so as to log each once.
const MAX_DROPPED: usize = 100;

pub struct Watch {
    pub tab: TabId,
    pub object: Option<Object>,
    caller: Caller,
    link: Arc<Link>,
    /// As of the latest deed, but for what is allowed, which is kept current.
    reach: Reach,
    /// Each with its request, once it has one.
    held: BTreeMap<WriteId, (Line, Option<RequestId>)>,
    waiting: Vec<Waiting>,
    /// Late writes of a kind that the person has yet to answer about. They are asked about together, after that.
    deferred: Vec<(Vec<WriteId>, Box<Submission>)>,
    interrupted: Vec<Interrupted>,
    untold: Account,
    dropped: Vec<String>,
    /// Of the deed under way.
    own: Option<Own>,
    /// The request of the latest deed, if that is the one that it interrupted.
    latest: Option<RequestId>,
}

struct Waiting {
    request: RequestId,
    writes: Vec<WriteId>,
    kinds: Vec<Kind>,
}

#[derive(Default)]
struct Own {
    asked: Option<Result<(RequestId, Vec<WriteId>), Refusal>>,
    has_paid: bool,
}

impl Watch {
    pub fn new(caller: Caller, tab: TabId, link: Arc<Link>, reach: Reach) -> Self {
        let (object, held, waiting, interrupted, untold, dropped, own, latest) = Default::default();
        Self {
            tab,
            object,
            caller,
            link,
            reach,
            held,
            waiting,
            deferred: Vec::new(),
            interrupted,
            untold,
            dropped,
            own,
            latest,
        }
    }

    pub fn before(&mut self, reach: &Reach, deed: &Deed) -> Standing {
        self.reach = reach.clone();
        if self.is_releasing() {
            return Standing::Busy;
        }
        match self.interrupted.iter().position(|earlier| earlier.is(deed)) {
            Some(at) if matches!(self.interrupted[at].stage, Stage::Asked) => {
                Standing::Held(self.interrupted[at].request.clone())
            }
            Some(at) => self.interrupted.remove(at).conclude(),
            None => {
                // The agent has gone on. If it does one of those again, it means to.
                self.interrupted.retain(|earlier| matches!(earlier.stage, Stage::Asked));
                (self.own, self.latest) = (Some(Own::default()), None);
                Standing::New
            }
        }
    }

    pub fn after(&mut self, deed: &Deed, outcome: Result<Acted, Failure>) -> Sequel {
        let Own { asked, has_paid } = self.own.take().unwrap_or_default();
        match asked {
            _ if has_paid => Sequel::Refused(paying_write()),
            None => Sequel::Clear(Box::new(outcome)),
            Some(Err(refusal)) => Sequel::Refused(refusal),
            Some(Ok((request, writes))) => {
                let mut interrupted = Interrupted::new(deed, request.clone(), writes, outcome.ok());
                if self.waiting.iter().all(|waiting| waiting.request != request) {
                    interrupted.stage = Stage::Refused;
                }
                self.interrupted.push(interrupted);
                self.latest = Some(request.clone());
                Sequel::Held(request)
            }
        }
    }

    pub fn account(&mut self) -> Account {
        let mut account = std::mem::take(&mut self.untold);
        self.held.values().for_each(|(line, _)| account.add(line.clone()));
        account.awaited = self.awaited();
        account
    }

    /// The lines of the writes that wait for `request`.
    pub fn lines_of(&self, request: &RequestId) -> Vec<Line> {
        let own = self.held.values().filter(|(_, own)| own.as_ref() == Some(request));
        own.map(|(line, _)| line.clone()).collect()
    }

    pub fn awaited(&self) -> Option<RequestId> {
        Some(self.waiting.first()?.request.clone())
    }

    pub fn is_releasing(&self) -> bool {
        self.interrupted.iter().any(Interrupted::is_under_way)
    }

    pub fn has_interrupted(&self, request: &RequestId) -> bool {
        self.interrupted.iter().any(|earlier| earlier.request == *request)
    }

    /// Takes in what the page has sent and the person has answered. False once there is nothing left to watch.
    pub fn tend(&mut self, home: &Home, ledger: &Ledger) -> Result<bool, Refusal> {
        let id = &self.caller.session;
        let (is_theirs, allowed) = ledger.read(|tx| {
            let is_theirs =
                tx.is_session_live(id)? && tx.tabs(id)?.iter().any(|tab| tab.id == self.tab);
            Ok((is_theirs, tx.allowed_kinds(id)?))
        })?;
        if allowed != self.reach.powers.allowed {
            self.order(Order::Allow(allowed.clone()));
            self.reach.powers.allowed = allowed;
        }
        let is_over = !is_theirs || !self.link.is_open();
        for news in self.link.take_news(self.reach.tab) {
            match news {
                News::Aimed(object) => self.object = Some(object),
                News::Befell { write, line } => self.note(ledger, write, line)?,
                News::Held { .. } if is_over => {}
                News::Held { writes, submission } if submission.is_late => {
                    self.defer(writes, submission)
                }
                News::Held { writes, submission } => self.ask(home, ledger, writes, submission),
            }
        }
        if is_over {
            self.order(Order::Abandon);
            for (write, (line, _)) in self.held.clone() {
                self.note(ledger, write, Line { fate: Fate::Lost, ..line })?;
            }
        }
        // The deed's own request is known as that only once the deed has been answered.
        if self.own.is_none() {
            self.pass_on_answers(ledger)?;
        }
        self.ask_deferred(home, ledger);
        Ok(!is_over)
    }

    fn defer(&mut self, writes: Vec<WriteId>, submission: Box<Submission>) {
        let kinds = &submission.kinds;
        match self.deferred.iter_mut().find(|(_, other)| !kinds.is_empty() && other.kinds == *kinds)
        {
            Some((earlier, other)) => {
                earlier.extend(writes);
                other.join(*submission);
            }
            None => self.deferred.push((writes, submission)),
        }
    }

    /// A page that saves by the clock must not use up the session's requests.
    fn ask_deferred(&mut self, home: &Home, ledger: &Ledger) {
        for (mut writes, submission) in std::mem::take(&mut self.deferred) {
            writes.retain(|write| self.held.contains_key(write));
            let is_among = |kinds: &[Kind]| are_among(&submission.kinds, kinds);
            if writes.is_empty() {
                continue;
            } else if self.waiting.iter().any(|waiting| is_among(&waiting.kinds)) {
                self.deferred.push((writes, submission));
            } else if is_among(&self.reach.powers.allowed) {
                self.order(Order::Send(writes, Fate::Allowed));
            } else {
                self.ask(home, ledger, writes, submission);
            }
        }
    }

    fn note(&mut self, ledger: &Ledger, write: WriteId, line: Line) -> Result<(), Refusal> {
        if line.fate == Fate::Dropped {
            let address = line.url.split('?').next().unwrap_or_default().to_owned();
            self.untold.add(line.clone());
            if self.dropped.len() >= MAX_DROPPED || self.dropped.contains(&address) {
                return Ok(());
            }
            self.dropped.push(address);
        }
        let request = self.held.remove(&write).and_then(|(_, request)| request);
        let logged = log_line(&self.caller, &line, request.as_ref());
        self.own.iter_mut().for_each(|own| own.has_paid |= line.fate == Fate::Blocked);
        for earlier in self.interrupted.iter_mut().filter(|earlier| earlier.writes.contains(&write))
        {
            earlier.has_lost |= line.fate == Fate::Lost;
        }
        match line.fate {
            Fate::Held => drop(self.held.insert(write, (line, None))),
            Fate::Dropped => {}
            _ => self.untold.add(line),
        }
        let held = &self.held;
        let moot: Vec<_> = self
            .waiting
            .extract_if(.., |waiting| !waiting.writes.iter().any(|id| held.contains_key(id)))
            .collect();
        moot.iter().for_each(|waiting| self.set_stage(&waiting.request, Stage::Refused));
        ledger.jot(|tx| {
            moot.iter().try_for_each(|waiting| requests::withdraw(tx, &waiting.request))?;
            Ok(tx.log(&logged, None).map(drop)?)
        })
    }

    fn ask(
        &mut self,
        home: &Home,
        ledger: &Ledger,
        writes: Vec<WriteId>,
        submission: Box<Submission>,
    ) {
        let (kinds, is_own) = (submission.kinds.clone(), !submission.is_late);
        let asked = ledger.write(|tx| {
            let session = sessions::find(tx, &self.caller.session)?;
            requests::ask(tx, &Config::load(home)?, &session, &Ask::Submission(submission))
        });
        match &asked {
            Ok(request) => {
                let own = self.held.iter_mut().filter(|(id, _)| writes.contains(id));
                own.for_each(|(_, (_, of))| *of = Some(request.clone()));
                self.waiting.push(Waiting {
                    request: request.clone(),
                    writes: writes.clone(),
                    kinds,
                });
            }
            Err(_) => self.order(Order::Drop(writes.clone(), Fate::Lost)),
        }
        if let Some(own) = self.own.as_mut().filter(|_| is_own) {
            let unasked = |refusal: Refusal| Refusal {
                message: format!(
                    "it was done in the page, but what the page wanted to send was not: {}",
                    refusal.message
                ),
                hint: format!(
                    "{} Calling again acts again, so look at the page first.",
                    refusal.hint
                ),
                ..refusal
            };
            own.asked = Some(asked.map(|request| (request, writes)).map_err(unasked));
        }
    }

    fn pass_on_answers(&mut self, ledger: &Ledger) -> Result<(), Refusal> {
        let mut approved = Vec::new();
        for at in (0..self.waiting.len()).rev() {
            let Waiting { request, kinds, .. } = &self.waiting[at];
            let is_allowed = are_among(kinds, &self.reach.powers.allowed);
            if !is_allowed && ledger.read(|tx| state(tx, request))? == State::Pending {
                continue;
            }
            let is_approved = ledger.write(|tx| match state(tx, request)? {
                State::Pending => {
                    Ok(tx.decide(request, State::Used, clock::seconds()).map(|()| true)?)
                }
                _ => Ok(tx.spend_grant(request)?),
            })?;
            let waiting = self.waiting.remove(at);
            if is_approved {
                approved.insert(0, waiting);
            } else {
                self.set_stage(&waiting.request, Stage::Refused);
                self.order(Order::Drop(waiting.writes, Fate::Denied));
            }
        }
        if !approved.is_empty() {
            self.release(&approved);
        }
        Ok(())
    }

    /// The latest deed is seen to its end. Other writes are only sent, since the page has moved on.
    fn release(&mut self, approved: &[Waiting]) {
        let (tab, writes) =
            (self.reach.tab, approved.iter().flat_map(|waiting| waiting.writes.clone()).collect());
        approved.iter().for_each(|waiting| self.set_stage(&waiting.request, Stage::Released(None)));
        let is_approved = |earlier: &&mut Interrupted| {
            approved.iter().any(|waiting| waiting.request == earlier.request)
        };
        let Some(last) = self.interrupted.iter_mut().rfind(is_approved) else {
            return self.order(Order::Send(writes, Fate::Approved));
        };
        let command = if self.latest.as_ref() == Some(&last.request) {
            let deed = Box::new(Deed::Release { writes, keeps_download: last.keeps_download });
            Command::Act { reach: self.reach.clone(), deed, approved: None }
        } else {
            Command::Writes { tab, order: Order::Send(writes, Fate::Approved) }
        };
        last.stage = Stage::Released(Some(Release::start(&self.link, command)));
    }

    fn set_stage(&mut self, request: &RequestId, stage: Stage) {
        if let Some(earlier) =
            self.interrupted.iter_mut().find(|earlier| earlier.request == *request)
        {
            earlier.stage = stage;
        }
    }

    fn order(&self, order: Order) {
        self.link.tell(Command::Writes { tab: self.reach.tab, order });
    }
}

/// False if they have no kind.
fn are_among(kinds: &[Kind], others: &[Kind]) -> bool {
    !kinds.is_empty() && kinds.iter().all(|kind| others.contains(kind))
}

fn state(tx: &Tx, request: &RequestId) -> Result<State, Refusal> {
    Ok(tx.request(request)?.map_or(State::Expired, |row| row.request.state))
}
