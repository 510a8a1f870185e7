//! `waybill_request_export` and `waybill_export`: the only way that a proof, or a bundle of the
//! personal browser's pages, reaches an agent.

use waybill_browser::Browser;
use waybill_ledger::{RequestRow, Tx};
use waybill_shared::catalogue::export::{Export, Exported, RequestProof, Screened};
use waybill_shared::credential::Binding;
use waybill_shared::firewall;
use waybill_shared::firewall::{Decision, RequestExport, Situation};
use waybill_shared::id::RequestId;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::request::{Ask, State};
use waybill_shared::wire::{Command, Failure, Outcome};
use waybill_system::clock;
use waybill_system::keys::SigningKey;

use super::seal::deliver;
use crate::Engine;
use crate::call::ask::how_to_wait;
use crate::call::tabs::unexpected;
use crate::call::{Call, Work, tabs};
use crate::consent::{requests, review};
use crate::evidence::damaged;
use crate::evidence::seal::{Demands, seal};
use crate::session::scope;
use crate::wallet::Wallet;

impl Work for RequestExport {
    fn run(self, call: &Call) -> Result<Screened, Refusal> {
        self.validate()?;
        let situation = call.read(|tx| situation(tx, call, &self))?;
        let decision = match &call.engine.browser {
            Browser::Isolated(_) if self.bundle.is_some() => {
                let hint = "Here waybill_seal returns the bundle. One that has pages of the person's own browser is asked for there.";
                return Err(Refusal::new(
                    Code::AccessDenied,
                    "an isolated browser grants no exports",
                    hint,
                ));
            }
            Browser::Isolated(_) => firewall::screen(&self, &situation),
            Browser::Personal(link, _) => {
                match tabs::send(
                    call,
                    link,
                    Command::Screen {
                        request: Box::new(self.clone()),
                        situation: Box::new(situation),
                    },
                ) {
                    Ok(Outcome::Screened(decision)) => decision,
                    Err(Failure::Refused(refusal)) => return Err(refusal),
                    _ => return Err(unexpected()),
                }
            }
        };
        let session = &call.session;
        let reasons: Vec<_> =
            decision.reasons().iter().map(|reason| reason.code.to_string()).collect();
        if !reasons.is_empty() {
            let outcome = if matches!(decision, Decision::Blocked { .. }) {
                "blocked"
            } else {
                "counterproposal"
            };
            session.turn_away(outcome, format!("not put to the person: {}", reasons.join(", ")));
        }
        let credential = match decision {
            Decision::Pass { credential } => credential,
            Decision::Blocked { reasons } => return Ok(Screened::Blocked { reasons }),
            Decision::Counterproposal { reasons, counterproposal } => {
                return Ok(Screened::Counterproposal { reasons, counterproposal });
            }
        };
        let RequestExport { purpose, proof, bundle } = self;
        let ask = match (proof.and_then(|proof| Some((proof.origin()?, proof))), credential, bundle)
        {
            (Some((audience, proof)), Some(credential), _) => {
                Ask::Proof { purpose, audience, credential, proof: Box::new(proof) }
            }
            (.., Some(bundle)) => {
                // What the person reviews must not change under them. If they cannot be asked, it stays open.
                call.read(|tx| match scope::run(tx, session, Some(&bundle.run))?.sealed {
                    Some(_) => Ok(None),
                    None => requests::waiting(tx, session, |_| false),
                })?;
                let (key, pace) =
                    (SigningKey::load(&call.engine.home)?, |next: &str| call.step(next));
                let sealed =
                    seal(&call.engine.ledger, &key, &bundle.run, Demands::default(), &pace)?;
                Ask::Bundle { purpose, root: sealed.seal.root, bundle }
            }
            _ => return Err(unexpected()),
        };
        let request = call.commit(|tx| requests::ask(tx, &session.config, session, &ask))?;
        Ok(Screened::Pending { request, reasons: Vec::new() })
    }
}

impl Work for RequestProof {
    fn run(self, call: &Call) -> Result<Screened, Refusal> {
        RequestExport { purpose: self.purpose, proof: Some(self.proof), bundle: None }.run(call)
    }
}

impl Work for Export {
    fn run(self, call: &Call) -> Result<Exported, Refusal> {
        let id = &self.request;
        let RequestRow { request, decided_at, shown, .. } = spend(call, id)?;
        match request.ask {
            Ask::Proof { purpose, audience, credential, proof } => {
                let (approved_at, review) = decided_at.zip(shown).ok_or_else(|| damaged(id))?;
                let (nonce, expires_at) = (proof.nonce, request.expires_at);
                let binding = Binding {
                    audience,
                    purpose,
                    nonce,
                    approved_at,
                    expires_at,
                    request: id.to_string(),
                    review,
                };
                Ok(Exported::Proof {
                    proof: Wallet::open(&call.engine.home).present(
                        &credential,
                        &proof.claims,
                        &binding,
                    )?,
                })
            }
            Ask::Bundle { bundle, .. } => {
                let sealed =
                    call.read(|tx| scope::run(tx, &call.session, Some(&bundle.run)))?.sealed;
                let sealed = sealed.ok_or_else(|| damaged(&bundle.run))?;
                deliver(call, &sealed, Some(bundle.disclose), Some(id)).map(Exported::Bundle)
            }
            Ask::Origin { .. } | Ask::Submission(_) | Ask::Handover { .. } => Err(damaged(id)),
        }
    }
}

/// The grant is spent, and that is on disk, before anything is signed.
fn spend(call: &Call, id: &RequestId) -> Result<RequestRow, Refusal> {
    let Engine { home, ledger, .. } = call.engine;
    let not_granted =
        |why: String| Refusal::new(Code::NotGranted, why, "Ask again with waybill_request_export.");
    let row =
        call.read(|tx| Ok(tx.request(id)?))?.filter(|row| row.request.session == call.session.id);
    let asked = row.as_ref().and_then(|row| as_input(&row.request.ask));
    let (row, asked) = row
        .zip(asked)
        .ok_or_else(|| not_granted(format!("this session has not asked for an export as {id}")))?;
    let RequestRow { request, shown, .. } = &row;
    match request.state {
        State::Granted => {}
        State::Pending => {
            let refusal = Refusal::new(
                Code::NotGranted,
                "the person has not answered yet",
                how_to_wait(call),
            );
            return Err(Refusal { request: Some(id.clone()), ..refusal });
        }
        state => return Err(not_granted(format!("the request is {state}"))),
    }
    // Why it changed may be private, so a failed review says no more than a different one.
    let digest = review::of(ledger, home, &request.ask, &|next| call.step(next))
        .ok()
        .map(|review| review.digest);
    call.proceed()?;
    ledger.write(|tx| {
        let mut situation = situation(tx, call, &asked)?;
        if let Ask::Proof { credential, .. } = &request.ask {
            situation.holdings.retain(|holding| holding.id == *credential);
        }
        if let Some(reason) = firewall::screen(&asked, &situation).reasons().first() {
            return Err(not_granted(format!(
                "the firewall no longer passes it: {} [{}]",
                reason.message, reason.code
            )));
        }
        if digest != *shown || !tx.spend_grant(id)? {
            return Err(not_granted("what the person approved has changed since".to_owned()));
        }
        if let Ask::Proof { audience, proof, .. } = &request.ask {
            tx.use_nonce(audience, &proof.nonce)?;
        }
        Ok(())
    })?;
    Ok(row)
}

fn situation(tx: &Tx, call: &Call, request: &RequestExport) -> Result<Situation, Refusal> {
    let session = &call.session;
    let page = session.spot.as_ref().filter(|_| session.is_page()).map(|spot| spot.origin.clone());
    let mut situation = Situation { now: clock::seconds(), page, ..Situation::default() };
    if let Some(bundle) = &request.bundle {
        situation.policy = session.config.policy(&bundle.recipient);
        situation.personal_captures = scope::run(tx, session, Some(&bundle.run))?.personal;
    }
    if let Some((audience, proof)) =
        request.proof.as_ref().and_then(|proof| Some((proof.origin()?, proof)))
    {
        session.touch(&audience.to_string());
        situation.may_ask_wallet =
            session.sites.iter().any(|site| site.wallet && site.pattern.names(&audience));
        if situation.may_ask_wallet {
            situation.policy = session.config.policy(&audience.to_string());
            situation.nonce_used = tx.is_nonce_used(&audience, &proof.nonce)?;
            situation.holdings = Wallet::open(&call.engine.home).holdings(situation.now)?;
        }
    }
    Ok(situation)
}

/// The input that asks for just this, if it is an export.
fn as_input(ask: &Ask) -> Option<RequestExport> {
    match ask.clone() {
        Ask::Proof { purpose, proof, .. } => {
            Some(RequestExport { purpose, proof: Some(*proof), bundle: None })
        }
        Ask::Bundle { purpose, bundle, .. } => {
            Some(RequestExport { purpose, proof: None, bundle: Some(bundle) })
        }
        Ask::Origin { .. } | Ask::Submission(_) | Ask::Handover { .. } => None,
    }
}
