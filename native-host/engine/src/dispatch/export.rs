//! `waybill_request_export` and `waybill_export`: the only way that a proof, or a bundle of the
//! personal browser's pages, reaches an agent.

use serde_json::{Value, json};
use waybill_browser::Browser;
use waybill_ledger::{RequestRow, Sealed, Tx};
use waybill_shared::catalogue::input::Export;
use waybill_shared::credential::Binding;
use waybill_shared::firewall::{self, Decision, RequestExport, Situation};
use waybill_shared::id::RequestId;
use waybill_shared::record::Disclosure;
use waybill_shared::refusal::{Answer, Code, Refusal};
use waybill_shared::request::{Ask, State};
use waybill_shared::wire::{Command, Failure, Outcome};
use waybill_system::home::Draft;
use waybill_system::keys::SigningKey;
use waybill_system::{clock, home};

use super::tabs::unexpected;
use super::{Dispatcher, Finish, Session, answered, scope};
use crate::consent::{requests, review};
use crate::evidence::{self, bundle, damaged};
use crate::links::Linked;
use crate::wallet::Wallet;

impl Dispatcher {
    pub(super) fn request_export(
        &self,
        session: &Session,
        input: RequestExport,
    ) -> Result<Finish<'_>, Refusal> {
        input.validate()?;
        let situation = self.ledger.read(|tx| self.situation(tx, session, &input))?;
        let decision = match &self.browser {
            Browser::Isolated(_) if input.bundle.is_some() => {
                let hint = "Here waybill_seal returns the bundle. One that has pages of the person's own browser is asked for there.";
                return Err(Refusal::new(
                    Code::AccessDenied,
                    "an isolated browser grants no exports",
                    hint,
                ));
            }
            Browser::Isolated(_) => firewall::screen(&input, &situation),
            Browser::Personal(link) => {
                match link.ask(Command::Screen {
                    request: Box::new(input.clone()),
                    situation: Box::new(situation),
                }) {
                    Ok(Outcome::Screened(decision)) => decision,
                    Err(Failure::Refused(refusal)) => return Err(refusal),
                    _ => return Err(unexpected()),
                }
            }
        };
        let Decision::Pass { credential } = decision else {
            let reasons: Vec<_> =
                decision.reasons().iter().map(|reason| reason.code.to_string()).collect();
            session.remark(format!("not put to the person: {}", reasons.join(", ")));
            return Ok(answered(json!(decision)));
        };
        let RequestExport { purpose, proof, bundle } = input;
        Ok(Box::new(move |tx, session| {
            let ask = match (
                proof.and_then(|proof| Some((proof.origin()?, proof))),
                credential,
                bundle,
            ) {
                (Some((audience, proof)), Some(credential), _) => {
                    Ask::Proof { purpose, audience, credential, proof: Box::new(proof) }
                }
                (.., Some(bundle)) => {
                    // What the person reviews must not change under them.
                    let run = scope::run(tx, session, Some(&bundle.run))?;
                    let root =
                        evidence::seal::seal(tx, &SigningKey::load(&self.home)?, run, false)?
                            .seal
                            .root;
                    Ask::Bundle { purpose, bundle, root }
                }
                _ => return Err(unexpected()),
            };
            let request = requests::ask(tx, &session.config, session, &ask)?;
            Ok(json!({ "decision": "pending", "request": request, "reasons": [] }))
        }))
    }

    /// The grant is spent, and that is on disk, before anything is signed.
    pub(super) fn export(&self, session: &Session, Export { request: id }: &Export) -> Answer {
        let RequestRow { request, decided_at, shown, .. } =
            self.ledger.write(|tx| self.spend(tx, session, id))?;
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
                Ok(
                    json!({ "proof": Wallet::open(&self.home).present(&credential, &proof.claims, &binding)? }),
                )
            }
            Ask::Bundle { bundle, .. } => {
                let sealed =
                    self.ledger.read(|tx| scope::run(tx, session, Some(&bundle.run)))?.sealed;
                let sealed = sealed.ok_or_else(|| damaged(&bundle.run))?;
                let mut result = json!({});
                self.stamp(session, &sealed, &mut result);
                result["bundle"] = self.hand_over(&sealed, bundle.disclose, Some(id))?;
                Ok(result)
            }
            _ => Err(damaged(id)),
        }
    }

    /// Writes a bundle where its agent can fetch it.
    pub(super) fn hand_over(
        &self,
        sealed: &Sealed,
        disclosure: Disclosure,
        grant: Option<&RequestId>,
    ) -> Result<Value, Refusal> {
        let path = evidence::bundle_path(&self.home, &sealed.seal.run, grant);
        let draft = home::private_folder(&self.home.bundles()).and_then(|()| Draft::new(&path));
        let draft = draft.map_err(|error| home::failed("write", &path, &error))?;
        let written =
            bundle::write(&self.ledger, &SigningKey::load(&self.home)?, sealed, disclosure, draft)?;
        if let Some(links) = &self.links {
            let url = links.to(&sealed.seal.run, &Linked::Bundle);
            return Ok(json!({ "sha256": written.sha256, "bytes": written.bytes, "url": url }));
        }
        Ok(
            json!({ "sha256": written.sha256, "bytes": written.bytes, "path": written.path.to_string_lossy() }),
        )
    }

    fn spend(&self, tx: &Tx, session: &Session, id: &RequestId) -> Result<RequestRow, Refusal> {
        let not_granted = |why: String| {
            Refusal::new(Code::NotGranted, why, "Ask again with waybill_request_export.")
        };
        let row = tx.request(id)?.filter(|row| row.request.session == session.id);
        let asked = row.as_ref().and_then(|row| as_input(&row.request.ask));
        let (row, asked) = row.zip(asked).ok_or_else(|| {
            not_granted(format!("this session has not asked for an export as {id}"))
        })?;
        let RequestRow { request, shown, .. } = &row;
        match request.state {
            State::Granted => {}
            State::Pending => {
                let refusal = Refusal::new(
                    Code::NotGranted,
                    "the person has not answered yet",
                    self.how_to_wait(),
                );
                return Err(Refusal { request: Some(id.clone()), ..refusal });
            }
            state => return Err(not_granted(format!("the request is {state}"))),
        }
        let mut situation = self.situation(tx, session, &asked)?;
        if let Ask::Proof { credential, .. } = &request.ask {
            situation.holdings.retain(|holding| holding.id == *credential);
        }
        if let Some(reason) = firewall::screen(&asked, &situation).reasons().first() {
            return Err(not_granted(format!(
                "the firewall no longer passes it: {} [{}]",
                reason.message, reason.code
            )));
        }
        // Why it changed may be private, so a failed review says no more than a different one.
        if review::of(tx, &self.home, &request.ask).ok().map(|review| review.digest) != *shown
            || !tx.spend_grant(id)?
        {
            return Err(not_granted("what the person approved has changed since".to_owned()));
        }
        if let Ask::Proof { audience, proof, .. } = &request.ask {
            tx.use_nonce(audience, &proof.nonce)?;
        }
        Ok(row)
    }

    fn situation(
        &self,
        tx: &Tx,
        session: &Session,
        request: &RequestExport,
    ) -> Result<Situation, Refusal> {
        let page =
            session.spot.as_ref().filter(|_| session.is_page()).map(|spot| spot.origin.clone());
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
                situation.holdings = Wallet::open(&self.home).holdings(situation.now)?;
            }
        }
        Ok(situation)
    }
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
        _ => None,
    }
}
