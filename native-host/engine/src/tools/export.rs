//! `waybill_request_export` and `waybill_export`: the only way that a proof, or a bundle of the
//! personal browser's pages, reaches an agent.

use waybill_browser::Browser;
use waybill_ledger::RequestRow;
use waybill_shared::catalogue::export::{Export, Exported, RequestProof, Screened};
use waybill_shared::credential::Binding;
use waybill_shared::firewall::{self, Decision, RequestExport};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::request::Ask;
use waybill_shared::wire::{Command, Failure, Outcome};
use waybill_system::keys::SigningKey;

use super::present;
use super::screening::{finds_taken_back, situation, spend, turn_away};
use super::seal::deliver;
use crate::call::tabs::unexpected;
use crate::call::{Call, Work, tabs};
use crate::consent::requests;
use crate::evidence::damaged;
use crate::evidence::seal::{Demands, seal};
use crate::session::scope;
use crate::wallet::Wallet;

impl Work for RequestExport {
    fn run(self, call: &Call) -> Result<Screened, Refusal> {
        self.validate()?;
        if let Some(uri) = &self.openid4vp {
            return present::request(call, uri, &self.purpose);
        }
        let credential = loop {
            match screen(call, &self)? {
                Decision::Pass { credential }
                    if finds_taken_back(call, &credential, Wallet::RECENT)? => {}
                Decision::Pass { credential } => break credential,
                Decision::Blocked { reasons } => {
                    turn_away(call, "blocked", &reasons);
                    return Ok(Screened::Blocked { reasons });
                }
                Decision::Counterproposal { reasons, counterproposal } => {
                    turn_away(call, "counterproposal", &reasons);
                    return Ok(Screened::Counterproposal { reasons, counterproposal });
                }
            }
        };
        let (session, RequestExport { purpose, proof, bundle, .. }) = (&call.session, self);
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
        RequestExport { purpose: self.purpose, proof: Some(self.proof), ..RequestExport::default() }
            .run(call)
    }
}

impl Work for Export {
    fn run(self, call: &Call) -> Result<Exported, Refusal> {
        let id = &self.request;
        present::ensure_not_awaited(call, id)?;
        let RequestRow { request, decided_at, shown, .. } = spend(call, id)?;
        match request.ask {
            Ask::Proof { purpose, audience, credential, proof } => {
                let (approved_at, review) = decided_at.zip(shown).ok_or_else(|| damaged(id))?;
                let (nonce, expires_at) = (proof.nonce, request.expires_at);
                let binding = Binding {
                    audience: audience.clone(),
                    purpose,
                    nonce,
                    approved_at,
                    expires_at,
                    request: id.to_string(),
                    review,
                };
                let wallet = Wallet::open(&call.engine.home);
                let proof = wallet.present(&credential, &audience, |copy, key, now| {
                    copy.present(&proof.claims, &binding, key, now)
                })?;
                Ok(Exported::Proof { proof })
            }
            Ask::Presentation(presentation) => present::send(call, &presentation),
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

fn screen(call: &Call, request: &RequestExport) -> Result<Decision, Refusal> {
    let situation = call.read(|tx| situation(tx, call, request))?;
    match &call.engine.browser {
        Browser::Isolated(_) if request.bundle.is_some() => {
            let hint = "Here waybill_seal returns the bundle. One that has pages of the person's own browser is asked for there.";
            Err(Refusal::new(Code::AccessDenied, "an isolated browser grants no exports", hint))
        }
        Browser::Isolated(_) => Ok(firewall::screen(request, &situation)),
        Browser::Personal(link, _) => {
            match tabs::send(
                call,
                link,
                Command::Screen {
                    request: Box::new(request.clone()),
                    situation: Box::new(situation),
                },
            ) {
                Ok(Outcome::Screened(decision)) => Ok(decision),
                Err(Failure::Refused(refusal)) => Err(refusal),
                _ => Err(unexpected()),
            }
        }
    }
}
