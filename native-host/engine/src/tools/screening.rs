//! What the firewall is told, and its second look, at which a grant is spent.

use waybill_ledger::{RequestRow, Tx};
use waybill_shared::firewall::{self, Reason, ReasonCode, RequestExport, Situation, inquiry};
use waybill_shared::id::{CredentialId, RequestId};
use waybill_shared::net::Origin;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::request::{Ask, State};
use waybill_system::clock;

use crate::Engine;
use crate::call::Call;
use crate::call::ask::how_to_wait;
use crate::consent::{review, sites};
use crate::session::scope;
use crate::wallet::Wallet;

pub fn situation(tx: &Tx, call: &Call, request: &RequestExport) -> Result<Situation, Refusal> {
    let mut situation =
        match request.proof.as_ref().and_then(|proof| Some((proof.origin()?, &proof.nonce))) {
            Some((audience, nonce)) => of_verifier(tx, call, &audience, nonce)?,
            None => bare(call),
        };
    if let Some(bundle) = &request.bundle {
        situation.policy = call.session.config.policy(&bundle.recipient);
        situation.personal_captures = scope::run(tx, &call.session, Some(&bundle.run))?.personal;
    }
    Ok(situation)
}

pub fn of_verifier(
    tx: &Tx,
    call: &Call,
    verifier: &Origin,
    nonce: &str,
) -> Result<Situation, Refusal> {
    let mut situation = bare(call);
    call.session.touch(&verifier.to_string());
    if may_ask(call, verifier) {
        situation.may_ask_wallet = true;
        situation.policy = call.session.config.policy(&verifier.to_string());
        situation.nonce_used = tx.is_nonce_used(verifier, nonce)?;
        situation.holdings = Wallet::open(&call.engine.home).holdings(situation.now)?;
    }
    Ok(situation)
}

pub fn may_ask(call: &Call, verifier: &Origin) -> bool {
    call.session.sites.iter().any(|site| site.wallet && site.pattern.names(verifier))
}

/// Whether an issuer has taken back one of these. The firewall is then no longer shown it.
pub fn finds_taken_back<'a>(
    call: &Call,
    credentials: impl IntoIterator<Item = &'a CredentialId>,
    max_age: u64,
) -> Result<bool, Refusal> {
    let Engine { home, ledger, .. } = call.engine;
    let mut is_found = false;
    for id in credentials {
        let standing =
            Wallet::open(home).check_status(id, &sites::named(ledger, home)?, max_age)?;
        is_found |= standing.is_some_and(|standing| standing.state.is_taken_back());
    }
    Ok(is_found)
}

/// Notes for the log why the person is not asked.
pub fn turn_away(call: &Call, outcome: &'static str, reasons: &[Reason]) {
    let codes: Vec<_> = reasons.iter().map(|reason| reason.code.to_string()).collect();
    call.session.turn_away(outcome, format!("not put to the person: {}", codes.join(", ")));
}

/// The grant is spent, and that is on disk, before anything is signed.
pub fn spend(call: &Call, id: &RequestId) -> Result<RequestRow, Refusal> {
    let Engine { home, ledger, .. } = call.engine;
    let not_granted =
        |why: String| Refusal::new(Code::NotGranted, why, "Ask again with waybill_request_export.");
    let row =
        call.read(|tx| Ok(tx.request(id)?))?.filter(|row| row.request.session == call.session.id);
    let row = row
        .filter(|row| row.request.ask.is_export())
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
    if finds_taken_back(call, request.ask.credentials(), 0).unwrap_or(false) {
        return Err(not_granted("its issuer has revoked or suspended the credential".to_owned()));
    }
    // Why it changed may be private, so a failed review says no more than a different one.
    let digest = review::of(ledger, home, &request.ask, &|next| call.step(next))
        .ok()
        .map(|review| review.digest);
    call.proceed()?;
    ledger.write(|tx| {
        if let Some(reason) = objections(tx, call, &request.ask)?.first() {
            return Err(not_granted(format!(
                "the firewall no longer passes it: {} [{}]",
                reason.message, reason.code
            )));
        }
        if digest != *shown || !tx.spend_grant(id)? {
            return Err(not_granted("what the person approved has changed since".to_owned()));
        }
        Ok(request
            .ask
            .challenge()
            .map_or(Ok(()), |(verifier, nonce)| tx.use_nonce(verifier, nonce))?)
    })?;
    Ok(row)
}

/// Why the firewall would not pass `ask` now.
fn objections(tx: &Tx, call: &Call, ask: &Ask) -> Result<Vec<Reason>, Refusal> {
    let chosen = |mut situation: Situation| {
        situation.holdings.retain(|holding| ask.credentials().contains(&&holding.id));
        situation
    };
    let input = match ask.clone() {
        Ask::Proof { purpose, proof, .. } => {
            RequestExport { purpose, proof: Some(*proof), ..RequestExport::default() }
        }
        Ask::Bundle { purpose, bundle, .. } => {
            RequestExport { purpose, bundle: Some(bundle), ..RequestExport::default() }
        }
        Ask::Presentation(approved) => {
            let asked = &approved.inquiry;
            let situation = chosen(of_verifier(tx, call, &asked.verifier, &asked.nonce)?);
            let mut reasons = inquiry::bars(asked, approved.purpose.as_deref(), &situation);
            if inquiry::answer(
                asked,
                &situation,
                &Wallet::open(&call.engine.home).mismatches(&asked.query)?,
            )
            .as_ref()
                != Ok(&approved.answers)
            {
                reasons.push(
                    ReasonCode::NothingToOffer.because("the wallet would answer otherwise now"),
                );
            }
            return Ok(reasons);
        }
        Ask::Origin { .. } | Ask::Submission(_) | Ask::Handover { .. } => RequestExport::default(),
    };
    Ok(firewall::screen(&input, &chosen(situation(tx, call, &input)?)).reasons().to_vec())
}

fn bare(call: &Call) -> Situation {
    let page = call.caller.page().cloned();
    Situation { now: clock::seconds(), page, ..Situation::default() }
}
