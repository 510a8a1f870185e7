//! Sealing: gate every claim again, build the run's two trees, and sign them.

use std::collections::HashMap;

use waybill_capture::parts;
use waybill_ledger::{CaptureRow, Leaf, Ledger, Run, Sealed, Tx};
use waybill_shared::digest::Sha256;
use waybill_shared::id::{CaptureId, RunId};
use waybill_shared::merkle::{self, Tree};
use waybill_shared::record::{
    Answer, CaptureRecord, ClaimRecord, Contents, FORMAT, Passage, Ruling, Seal, pretty,
    sentence_lengths,
};
use waybill_shared::refusal::{Code, Refusal};
use waybill_system::keys::SigningKey;
use waybill_system::{clock, random};
use waybill_verifier::sentences::{Excerpts, SentenceTree};
use waybill_verifier::signature::Namespace;

use super::texts::stored_text;
use super::{Pace, damaged, find_run, read_run};

/// What a run must meet to be sealed.
#[derive(Clone, Copy, Default)]
pub struct Demands {
    /// No claim has a warning.
    pub strict: bool,
    /// Every claim and every cited statement is supported.
    pub supported: bool,
}

/// Seals a run. One that is sealed already keeps its seal.
///
/// It is checked without the write lock. If it has grown meanwhile, what is new is checked too.
pub fn seal(
    ledger: &Ledger,
    key: &SigningKey,
    id: &RunId,
    demands: Demands,
    pace: Pace,
) -> Result<Sealed, Refusal> {
    let (mut checked_captures, mut checked_claims, mut removals) = (0, 0, 0);
    loop {
        let (run, revision, captures, claims) = ledger.read(|tx| {
            Ok((find_run(tx, id)?, tx.run_revision(id)?, tx.captures(id)?, tx.claims(id)?))
        })?;
        if demands.supported {
            let answer = ledger.read(|tx| Ok(tx.answer(id)?))?;
            refuse_unsupported(&run, claims.iter().map(|row| &row.claim), answer.as_ref())?;
        }
        if demands.strict {
            refuse_warnings(&run, claims.iter().map(|row| &row.claim))?;
        }
        if let Some(sealed) = run.sealed {
            return Ok(sealed);
        }
        if std::mem::replace(&mut removals, run.removals) != run.removals {
            (checked_captures, checked_claims) = (0, 0);
        }
        let mut cited =
            passages_by_capture(claims.iter().skip(checked_claims).map(|row| &row.claim));
        let mut leaves = Vec::new();
        for (position, capture) in captures.into_iter().enumerate() {
            let (own, passages) =
                (capture.id.clone(), cited.remove(&capture.id).unwrap_or_default());
            if position >= checked_captures || !passages.is_empty() {
                pace(&format!("Checking capture {} of {}", position + 1, run.captures))?;
                let leaf = read_run(ledger, id, |tx| leaf(tx, capture, &passages))?;
                ledger.jot(|tx| Ok(tx.set_leaf(&own, &leaf)?))?;
            }
            let (salt, record) =
                read_run(ledger, id, |tx| tx.leaf_record(&own)?.ok_or_else(|| damaged(&own)))?;
            leaves.push(merkle::leaf(&salt, &[record.as_bytes()]));
        }
        if let Some(missing) = cited.keys().next() {
            return Err(damaged(missing));
        }
        (checked_captures, checked_claims) = (leaves.len(), claims.len());
        let withdrawn: Vec<_> =
            (0..claims.len()).filter(|at| claims[*at].claim.withdrawn_at.is_some()).collect();
        let captures = Tree::from_iter(leaves).head();
        let claims = Tree::from_iter(
            claims.iter().map(|row| merkle::leaf(&row.salt, &[row.json.as_bytes()])),
        )
        .head();
        let is_unchanged = |tx: &Tx| {
            Ok::<_, Refusal>(
                tx.run_revision(id)? == revision && find_run(tx, id)?.removals == removals,
            )
        };
        let sign = |tx: &Tx| {
            let (root, plan) = (Seal::root_of(FORMAT, &captures, &claims), tx.plan(id)?);
            let seal = Seal {
                format: FORMAT,
                run: id.clone(),
                sealed_at: clock::rfc3339(),
                captures,
                claims,
                root,
                plan,
                answer: tx.answer(id)?,
                withdrawn,
            };
            let json = pretty(&seal);
            let sealed =
                Sealed { signature: key.sign(Namespace::Seal, json.as_bytes())?, seal, json };
            tx.set_seal(&sealed)?;
            super::seal_log::append(tx, key, &sealed).map(|()| sealed)
        };
        if let Some(sealed) = ledger.write(|tx| is_unchanged(tx)?.then(|| sign(tx)).transpose())? {
            return Ok(sealed);
        }
    }
}

pub fn passages_by_capture<'a>(
    claims: impl Iterator<Item = &'a ClaimRecord>,
) -> HashMap<CaptureId, Vec<&'a Passage>> {
    let mut cited: HashMap<_, Vec<_>> = HashMap::new();
    for evidence in claims.flat_map(|claim| &claim.evidence) {
        cited.entry(evidence.capture.clone()).or_default().extend(evidence.cited());
    }
    cited
}

fn leaf(tx: &Tx, capture: CaptureRow, passages: &[&Passage]) -> Result<Leaf, Refusal> {
    let CaptureRow { id, provenance, .. } = capture;
    let artifacts = tx.artifacts(&id)?;
    for artifact in &artifacts {
        if tx
            .file(&id, &artifact.name)?
            .is_none_or(|file| Sha256::of(file.content) != artifact.sha256)
        {
            return Err(damaged(format_args!("{} of {id}", artifact.name)));
        }
    }
    let text = stored_text(tx, &id)?.unwrap_or_default();
    let sentence_lengths = sentence_lengths(&text, &tx.marks(&id)?);
    let contents = Contents {
        seed: random::salt(),
        artifacts,
        sentence_lengths,
        resources: tx.resource_names(&id)?,
    };
    let sentences = SentenceTree::new(&text, contents.seed, &contents.sentence_lengths)
        .ok_or_else(|| damaged(&id))?
        .head();
    let text = Excerpts::whole(text);
    if passages.iter().any(|passage| text.locate(passage).is_none()) {
        return Err(damaged(format_args!("a claim that quotes {id}")));
    }
    // One line: pretty printing would give each sentence's length a line of its own.
    let contents = serde_json::to_string(&contents).expect("records have only string keys") + "\n";
    let record =
        pretty(&CaptureRecord { id, provenance, sentences, contents: Sha256::of(&contents) });
    Ok(Leaf { salt: random::salt(), record, contents })
}

fn refuse_warnings<'a>(
    run: &Run,
    claims: impl Iterator<Item = &'a ClaimRecord>,
) -> Result<(), Refusal> {
    let name = |claim: &ClaimRecord| {
        let codes: Vec<_> = claim.warnings.iter().map(|warning| warning.code.as_str()).collect();
        format!("{} ({})", claim.id, codes.join(", "))
    };
    let warned: Vec<_> = claims
        .filter(|claim| claim.withdrawn_at.is_none() && !claim.warnings.iter().all(parts::is_label))
        .map(name)
        .collect();
    if warned.is_empty() {
        return Ok(());
    }
    let message = format!(
        "a strict seal takes no warnings; claims that have some ({}): {}",
        warned.len(),
        warned.join(", ")
    );
    let hint = match run.sealed {
        None => "Withdraw those claims and quote other words, or seal without strict.",
        Some(_) => "The run was sealed with them. Make a new run, or seal without strict.",
    };
    Err(Refusal::new(Code::StrictRefused, message, hint))
}

fn refuse_unsupported<'a>(
    run: &Run,
    claims: impl Iterator<Item = &'a ClaimRecord>,
    answer: Option<&Answer>,
) -> Result<(), Refusal> {
    const NAMED: usize = 40;
    let claims = claims.filter(|it| it.withdrawn_at.is_none() && it.verdict() != Ruling::Supported);
    let claims = claims.map(|claim| format!("{} ({})", claim.id, claim.verdict()));
    let statements = (1..).zip(answer.into_iter().flat_map(Answer::statements));
    let statements = statements
        .filter(|(_, statement)| {
            statement.claim.is_none() && statement.support.verdict.is_failure()
        })
        .map(|(number, statement)| format!("statement {number} ({})", statement.support.verdict));
    let failed: Vec<_> = claims.chain(statements).collect();
    if failed.is_empty() {
        return Ok(());
    }
    let named = failed[..failed.len().min(NAMED)].join(", ");
    let message = format!("not everything is supported ({}): {named}", failed.len());
    let hint = match run.sealed {
        None => {
            "Withdraw those claims, or mend the answer and check it again. Or seal without supported."
        }
        Some(_) => "The run was sealed with them. Make a new run, or seal without supported.",
    };
    Err(Refusal::new(Code::StrictRefused, message, hint))
}
