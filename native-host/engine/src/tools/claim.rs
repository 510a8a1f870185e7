//! `waybill_claim` and `waybill_withdraw`.

use serde_json::json;
use waybill_ledger::{Run, Tx};
use waybill_models::ranker;
use waybill_models::support::Judge;
use waybill_shared::catalogue::evidence::{
    CellHeadings, Claim, Claimed, Passages, Whereabouts, Withdraw, Withdrawn,
};
use waybill_shared::gate::Caution;
use waybill_shared::id::RunId;
use waybill_shared::record::{ChosenBy, ClaimRecord, Passage, Place, Support};
use waybill_shared::refusal::{Code, Refusal};

use crate::Engine;
use crate::call::{Call, Work};
use crate::evidence::claim;
use crate::evidence::support::Quoted;
use crate::paging::{abridge, fitting, size};
use crate::session::{Session, flood, scope};

/// Bytes of a result for the passages, which are stored whole even when shown cut.
const PASSAGE_ROOM: usize = 11_500;
/// Of those, for the headings of cited cells.
const HEADING_ROOM: usize = 4000;

impl Work for Claim {
    const ONE_COMMIT: bool = true;

    fn run(self, call: &Call) -> Result<Claimed, Refusal> {
        let (session, Engine { models, texts, .. }) = (&call.session, call.engine);
        claim::check_shape(&self)?;
        let settings = &session.config.models;
        let is_contradicted =
            models.has_cross_encoder(settings) && ranker::is_contradicted(models, settings, &self);
        // A capture never changes, so what the gate finds still holds when the claim is stored.
        let (run, mut claim, quoted) = call.read(|tx| {
            let run = run_of(tx, session, &self)?;
            let claim = claim::gate(
                tx,
                texts,
                &run,
                self,
                is_contradicted.then_some(Caution::Contradicted),
            )?;
            let quoted = Quoted::of(tx, texts, &claim)?;
            Ok((run.id, claim, quoted))
        })?;
        let support = quoted.support(&Judge::new(models, settings), &claim);
        claim.support = Some(support.clone());
        session.record("run", json!(run));
        call.commit(|tx| {
            claim::add(tx, &scope::run(tx, session, Some(&run))?, &claim)?;
            flood::check_room(tx, session)
        })?;
        Ok(report(run, claim, support.without_page_text()))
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

fn report(run: RunId, claim: ClaimRecord, support: Support) -> Claimed {
    let count = claim.evidence.len();
    let those = |has: fn(&Place) -> bool| {
        let places = || claim.evidence.iter().map(|evidence| &evidence.place);
        places().take(if places().any(has) { count } else { 0 })
    };
    let places: Vec<_> = those(|place| place.page.is_some() || place.occurrence.is_some())
        .map(|place| Whereabouts { page: place.page, occurrence: place.occurrence.clone() })
        .collect();
    let room = HEADING_ROOM / count / 2;
    let words = |headings: &[Passage]| {
        fitting(headings.iter().map(|heading| abridge(&heading.text, room - 10)), room)
    };
    let headings: Vec<_> = those(|place| !place.row.is_empty() || !place.column.is_empty())
        .map(|place| CellHeadings { row: words(&place.row), column: words(&place.column) })
        .collect();
    let room = (PASSAGE_ROOM - size(&places) - size(&headings)) / count;
    let passages = claim.evidence.iter().map(|quote| abridge(&quote.quotation(), room)).collect();
    let mut occurrences = places.iter().flat_map(|place| &place.occurrence);
    let hint = occurrences.any(|one| one.chosen_by == ChosenBy::Order.to_string()).then_some(
        "A quote stands in several places, and nothing tells which is meant. \
         If it matters, withdraw the claim and give as near some words that only the right place has.",
    );
    let untrusted = Passages { passages, headings };
    Claimed { claim: claim.id, run, warnings: claim.warnings, support, places, hint, untrusted }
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
