//! What the person can do, from the command line and the extension's pages alike. No tool reaches it.

mod editing;
mod library;
mod wallet;

use serde_json::{Value, json};
use waybill_ledger::{Ledger, RequestRow, Tx};
use waybill_shared::act::{Attachment, Kind};
use waybill_shared::digest::Sha256;
use waybill_shared::id::{RequestId, SessionId};
use waybill_shared::net::{Origin, Pattern};
use waybill_shared::person::{LogLine, Review, Site};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::request::Choice;
use waybill_shared::session::Surface;
use waybill_system::home::Home;

use crate::audit;
use crate::config::Config;
use crate::consent::{attachments, requests, sessions, sites};

/// Each change that it makes is logged, with the place where the person made it.
pub struct Person {
    pub home: Home,
    pub ledger: Ledger,
    pub surface: Surface,
}

impl Person {
    /// At the command line.
    pub fn open(home: Home) -> Result<Self, Refusal> {
        Ok(Self { ledger: Ledger::open(&home)?, home, surface: Surface::Cli })
    }

    /// Adds a site to the standing list, or changes it.
    pub fn allow(&self, site: &Site) -> Result<(), Refusal> {
        let arguments =
            json!({ "pattern": site.pattern, "access": site.access, "wallet": site.wallet });
        self.act("allow", &arguments, |tx| requests::allow(tx, site))
    }

    /// A mistake in `config.toml` does not stand in its way.
    pub fn disallow(&self, pattern: &Pattern) -> Result<(), Refusal> {
        let config = Config::load(&self.home).unwrap_or_default();
        self.act("disallow", &json!({ "pattern": pattern }), |tx| {
            sites::disallow(tx, &config, pattern)
        })
    }

    pub fn review(&self, request: &RequestId, choice: &Choice) -> Result<Review, Refusal> {
        requests::review(&self.ledger, &self.home, request, choice)
    }

    /// `shown` is the digest of what the person saw.
    pub fn approve(
        &self,
        request: &RequestId,
        shown: Sha256,
        choice: &Choice,
    ) -> Result<(), Refusal> {
        let due = requests::digest(&self.ledger, &self.home, request, choice);
        let arguments = json!({ "request": request, "digest": shown, "choice": choice });
        self.answer("approve", request, &arguments, |tx| {
            requests::approve(tx, request, (shown, due?), choice)
        })
    }

    /// Turns a request down, or revokes its grant.
    pub fn deny(&self, request: &RequestId) -> Result<(), Refusal> {
        self.answer("deny", request, &json!({ "request": request }), |tx| {
            requests::deny(tx, request)
        })
    }

    /// Takes back an origin that one session was let read.
    pub fn ungrant(&self, session: &SessionId, origin: &Origin) -> Result<(), Refusal> {
        self.act("ungrant", &json!({ "session": session, "origin": origin }), |tx| {
            Ok(tx.remove_session_origin(session, origin)?)
        })
    }

    /// Takes back an allowance, and says what it was for.
    pub fn ask_again(&self, allowance: i64) -> Result<Kind, Refusal> {
        let found = self
            .ledger
            .read(|tx| Ok(tx.allowances()?))?
            .into_iter()
            .find(|one| one.id == allowance);
        let kind = found.map(|found| found.kind).ok_or_else(|| {
            Refusal::new(
                Code::NotFound,
                format!("there is no allowance {allowance}"),
                "`waybill allowances` lists them.",
            )
        })?;
        self.act("ask_again", &json!({ "origin": kind.site, "kind": kind.to_string() }), |tx| {
            Ok(tx.remove_allowance(allowance)?)
        })?;
        Ok(kind)
    }

    pub fn attach(&self, session: &SessionId, file: &Attachment) -> Result<(), Refusal> {
        self.act("attach", &json!({ "session": session, "file": file }), |tx| {
            attachments::add(tx, session, file)
        })
    }

    pub fn detach(&self, session: &SessionId, name: &str) -> Result<(), Refusal> {
        self.act("detach", &json!({ "session": session, "name": name }), |tx| {
            Ok(tx.detach(session, name)?)
        })
    }

    pub fn stop(&self, session: &SessionId) -> Result<(), Refusal> {
        self.act("stop", &json!({ "session": session }), |tx| {
            Ok(tx.stop_session(&sessions::find(tx, session)?.id)?)
        })
    }

    pub fn renew(&self, session: &SessionId) -> Result<(), Refusal> {
        self.act("renew", &json!({ "session": session }), |tx| {
            Ok(tx.renew_session(
                &sessions::find(tx, session)?.id,
                Config::load(&self.home)?.budget(),
            )?)
        })
    }

    /// Does something short, and logs it in the same commit.
    pub fn act<T>(
        &self,
        name: &str,
        arguments: &Value,
        work: impl FnOnce(&Tx) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        self.commit(audit::line(self.surface, name, arguments), work)
    }

    /// The log says whose request it was, and about which site.
    fn answer(
        &self,
        name: &str,
        request: &RequestId,
        arguments: &Value,
        work: impl FnOnce(&Tx) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let mut line = audit::line(self.surface, name, arguments);
        if let Some(RequestRow { request, .. }) = self.ledger.read(|tx| Ok(tx.request(request)?))? {
            line.arguments["asked_by"] = json!(request.session);
            line.origin = request.ask.site().map(Origin::to_string);
        }
        self.commit(line, work)
    }

    fn commit<T>(
        &self,
        line: LogLine,
        work: impl FnOnce(&Tx) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        self.ledger.write(|tx| {
            let outcome = tx.attempt(|| work(tx))?;
            tx.log(&audit::ended(line, &outcome), None)?;
            Ok(outcome)
        })?
    }

    /// Does something that is no single commit, and logs it before and after.
    pub fn announce<T>(
        &self,
        name: &str,
        arguments: &Value,
        work: impl FnOnce() -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let line = audit::line(self.surface, name, arguments);
        let seq = self.ledger.write(|tx| Ok(tx.log(&line, None)?))?;
        let outcome = work();
        self.ledger.write(|tx| Ok(tx.log(&audit::ended(line, &outcome), Some(seq))?))?;
        outcome
    }
}
