//! `waybill_claim` and `waybill_withdraw`.

use serde_json::json;
use waybill_ledger::Tx;
use waybill_models::ranker;
use waybill_shared::catalogue::input::{Claim, Withdraw};
use waybill_shared::gate::Caution;
use waybill_shared::refusal::{Answer, Code, Refusal};

use super::paging::abridge;
use super::{Dispatcher, Finish, Session, flood, scope};
use crate::evidence::claim;

/// Bytes of a result for the passages, which are stored whole even when shown cut.
const PASSAGE_ROOM: usize = 13_000;

impl Dispatcher {
    /// The model has its say first, so that no transaction waits for it.
    pub(super) fn judged_claim(
        &self,
        session: &Session,
        input: Claim,
    ) -> Result<Finish<'_>, Refusal> {
        claim::check_shape(&input)?;
        let is_contradicted = ranker::is_contradicted(self.models, &session.config.models, &input);
        let advice = is_contradicted.then_some(Caution::Contradicted);
        Ok(Box::new(move |tx, session| self.claim(tx, session, input, advice)))
    }

    pub(super) fn claim(
        &self,
        tx: &Tx,
        session: &Session,
        input: Claim,
        advice: Option<Caution>,
    ) -> Answer {
        claim::check_shape(&input)?;
        let (_, run) = scope::capture(tx, session, &input.evidence[0].capture)?;
        for quote in &input.evidence[1..] {
            if scope::capture(tx, session, &quote.capture)?.0.run != run.id {
                let message = format!(
                    "{} is not in {}, as the first quote's capture is",
                    quote.capture, run.id
                );
                return Err(Refusal::new(
                    Code::InvalidInput,
                    message,
                    "Capture all of a claim's pages into one run.",
                ));
            }
        }
        let claim = claim::add(tx, &self.texts, &run, input, advice)?;
        flood::check_room(tx, session)?;
        let room = PASSAGE_ROOM / claim.evidence.len();
        let passages: Vec<_> =
            claim.evidence.iter().map(|evidence| abridge(&evidence.quotation(), room)).collect();
        Ok(
            json!({ "claim": claim.id, "run": run.id, "warnings": claim.warnings, "untrusted": { "passages": passages } }),
        )
    }
}

pub(super) fn withdraw(tx: &Tx, session: &Session, input: &Withdraw) -> Answer {
    let unknown = || scope::unknown("claim", &input.claim);
    let row = tx.claim(&input.claim)?.ok_or_else(unknown)?;
    let run = scope::owned(tx, session, &row.run)?.ok_or_else(unknown)?;
    claim::withdraw(tx, &run, row.claim)?;
    Ok(json!({ "claim": input.claim, "withdrawn": true }))
}
