//! Checking a written answer against its sources, and a run's claims against their pages today.

mod load;
pub mod recheck;
mod ruling;
mod sources;

use std::collections::HashMap;

use waybill_browser::egress::Rules;
use waybill_capture::answer::Written;
use waybill_ledger::{Run, Tx};
use waybill_models::support::Judge;
use waybill_shared::id::{ClaimId, RunId};
use waybill_shared::record::{Answer, Block, ClaimRecord, Statement};
use waybill_shared::refusal::Refusal;
use waybill_system::clock;

use self::load::Loader;
use self::ruling::Bench;
use self::sources::Sources;
use crate::call::Call;
use crate::evidence::{self, claim};

/// How the pages that a run lacks may be loaded.
pub struct Reach {
    pub rules: Rules,
    /// Those that the session may read load in its own browser. Only the person can ask for this.
    pub with_logins: bool,
}

/// Checks an answer, and ends the call. The captures of `known` are its sources where they can be.
/// It joins that run, unless the run is sealed or its lens would refuse the claims.
pub fn check(
    call: &Call,
    Written { file, blocks }: Written,
    known: Option<&Run>,
    reach: Reach,
    then: impl FnOnce(&Tx, &RunId) -> Result<(), Refusal>,
) -> Result<(RunId, Answer), Refusal> {
    let cited = blocks.iter().flat_map(|block| &block.statements).flat_map(|one| &one.urls);
    let urls = sources::distinct(cited)?;
    let run = call.engine.ledger.write(|tx| match known {
        Some(run)
            if run.sealed.is_none() && tx.plan(&run.id)?.is_none_or(|it| it.lens.is_none()) =>
        {
            Ok(run.id.clone())
        }
        _ => Ok(tx.new_run(&call.session.terms.workspace)?.id),
    })?;
    call.session.record("run", serde_json::json!(run));
    let loader = Loader { call, run: &run, rules: reach.rules };
    let sources = Sources::gather(&loader, known, urls, reach.with_logins)?;
    let judge = Judge::new(call.engine.models, &call.session.config.models);
    let bench = Bench { call, run: &run, judge, sources: &sources };

    let total: usize = blocks.iter().map(|block| block.statements.len()).sum();
    let (mut checked, mut claims, mut done) = (Vec::new(), Vec::new(), 0);
    for block in blocks {
        let mut statements = Vec::new();
        for said in block.statements {
            done += 1;
            call.step(&format!("Checking statement {done} of {total}"))?;
            let (support, claim) = bench.rule(&said)?;
            let places = said.urls.iter().filter_map(|url| sources.place_of(url)).collect();
            let id = claim.as_ref().map(|claim| claim.id.clone());
            statements.push(Statement { text: said.text, sources: places, claim: id, support });
            claims.extend(claim);
        }
        checked.push(Block { kind: block.kind, text: block.text, statements });
    }
    let mut answer = Answer {
        checked_at: clock::rfc3339(),
        document: file.artifact,
        blocks: checked,
        sources: sources.addresses(),
    };
    call.commit(|tx| {
        replace_claims(tx, &run, &mut answer, claims)?;
        tx.set_answer(&run, &answer, &file.content)?;
        then(tx, &run)
    })?;
    Ok((run, answer))
}

/// An earlier answer's claim stays if the new one makes it too. Otherwise it is withdrawn.
fn replace_claims(
    tx: &Tx,
    run: &RunId,
    answer: &mut Answer,
    claims: Vec<ClaimRecord>,
) -> Result<(), Refusal> {
    let open = || evidence::find_run(tx, run);
    evidence::ensure_open(&open()?)?;
    let gist = |claim: &ClaimRecord| {
        serde_json::json!([claim.statement, claim.evidence, claim.support]).to_string()
    };
    let mut earlier = HashMap::<_, Vec<_>>::new();
    for id in tx.answer(run)?.iter().flat_map(Answer::statements).flat_map(|one| &one.claim) {
        let standing = tx.claim(id)?.map(|row| row.claim).filter(|it| it.withdrawn_at.is_none());
        standing.into_iter().for_each(|claim| earlier.entry(gist(&claim)).or_default().push(claim));
    }
    let mut kept = HashMap::<ClaimId, ClaimId>::new();
    for new in claims {
        match earlier.get_mut(&gist(&new)).and_then(Vec::pop) {
            Some(same) => drop(kept.insert(new.id, same.id)),
            None => claim::add(tx, &open()?, &new)?,
        }
    }
    let statements = answer.blocks.iter_mut().flat_map(|block| &mut block.statements);
    for id in statements.flat_map(|statement| &mut statement.claim) {
        *id = kept.remove(id).unwrap_or_else(|| id.clone());
    }
    earlier.into_values().flatten().try_for_each(|old| claim::withdraw(tx, &open()?, old))
}
