//! `waybill_claim` and `waybill_withdraw`.

use waybill_ledger::{Run, Tx};
use waybill_models::ranker;
use waybill_shared::catalogue::evidence::{Claim, Claimed, Passages, Withdraw, Withdrawn};
use waybill_shared::gate::Caution;
use waybill_shared::refusal::{Code, Refusal};

use crate::Engine;
use crate::call::{Call, Work};
use crate::evidence::claim;
use crate::paging::abridge;
use crate::session::{Session, flood, scope};

/// Bytes of a result for the passages, which are stored whole even when shown cut.
const PASSAGE_ROOM: usize = 13_000;

impl Work for Claim {
    const ONE_COMMIT: bool = true;

    fn run(self, call: &Call) -> Result<Claimed, Refusal> {
        let (session, Engine { models, texts, .. }) = (&call.session, call.engine);
        claim::check_shape(&self)?;
        let settings = &session.config.models;
        let is_contradicted =
            models.has_cross_encoder(settings) && ranker::is_contradicted(models, settings, &self);
        // A capture never changes, so what the gate finds still holds when the claim is stored.
        let (run, claim) = call.read(|tx| {
            let run = run_of(tx, session, &self)?;
            let claim = claim::gate(
                tx,
                texts,
                &run,
                self,
                is_contradicted.then_some(Caution::Contradicted),
            )?;
            Ok((run.id, claim))
        })?;
        call.commit(|tx| {
            claim::add(tx, &scope::run(tx, session, Some(&run))?, &claim)?;
            flood::check_room(tx, session)
        })?;
        let room = PASSAGE_ROOM / claim.evidence.len();
        let passages =
            claim.evidence.iter().map(|evidence| abridge(&evidence.quotation(), room)).collect();
        Ok(Claimed {
            claim: claim.id,
            run,
            warnings: claim.warnings,
            untrusted: Passages { passages },
        })
    }
}

impl Work for Withdraw {
    const ONE_COMMIT: bool = true;

    fn run(self, call: &Call) -> Result<Withdrawn, Refusal> {
        let unknown = || scope::unknown("claim", &self.claim);
        call.commit(|tx| {
            let row = tx.claim(&self.claim)?.ok_or_else(unknown)?;
            claim::withdraw(
                tx,
                &scope::owned(tx, &call.session, &row.run)?.ok_or_else(unknown)?,
                row.claim,
            )
        })?;
        Ok(Withdrawn { claim: self.claim, withdrawn: true })
    }
}

fn run_of(tx: &Tx, session: &Session, input: &Claim) -> Result<Run, Refusal> {
    let (_, run) = scope::capture(tx, session, &input.evidence[0].capture)?;
    for quote in &input.evidence[1..] {
        if scope::capture(tx, session, &quote.capture)?.0.run != run.id {
            let message =
                format!("{} is not in {}, as the first quote's capture is", quote.capture, run.id);
            return Err(Refusal::new(
                Code::InvalidInput,
                message,
                "Capture all of a claim's pages into one run.",
            ));
        }
    }
    Ok(run)
}
