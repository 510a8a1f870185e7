//! This home's transparency log of seals.

use waybill_ledger::{Sealed, Tx};
use waybill_shared::digest::Sha256;
use waybill_shared::record::pretty;
use waybill_shared::refusal::Refusal;
use waybill_system::keys::SigningKey;
use waybill_verifier::signature::Namespace;
use waybill_verifier::time::log::{Checkpoint, Entry, Inclusion, climb, leaf};
use waybill_verifier::trust::Trust;

pub fn append(tx: &Tx, key: &SigningKey, sealed: &Sealed) -> Result<(), Refusal> {
    let (root, seal) = (sealed.seal.root, Sha256::of(&sealed.json));
    let inclusion = tx.last_log_entry()?.map(|last| last.next()).unwrap_or_default();
    let checkpoint = pretty(&Checkpoint {
        size: inclusion.index + 1,
        root: climb(leaf(root, seal), &inclusion.path),
        signed_at: sealed.seal.sealed_at.clone(),
        restored: tx.restores()?.pop(),
    });
    let signature = key.sign(Namespace::Checkpoint, checkpoint.as_bytes())?;
    Ok(tx.add_log_entry(&Entry { root, seal, inclusion, checkpoint, signature })?)
}

/// What is wrong with the log, if anything. `kept` is a checkpoint that it must still lead to.
pub fn audit(tx: &Tx, trust: &Trust, kept: Option<&Checkpoint>) -> Result<Option<String>, Refusal> {
    let (mut expected, mut is_kept) = (Inclusion::default(), kept.is_none());
    for (number, entry) in (1..).zip(tx.log_entries()?) {
        let proven = entry.proof().filter(|_| entry.inclusion == expected);
        let Some((checkpoint, signer)) = proven else {
            return Ok(Some(format!("entry {number} was changed, or one before it was removed")));
        };
        if !trust.includes(&signer) {
            return Ok(Some(format!("entry {number} is signed by a key that you do not trust")));
        }
        is_kept |= kept.is_some_and(|kept| kept.head() == checkpoint.head());
        expected = entry.next();
    }
    for sealed in tx.runs(0, u32::MAX)?.into_iter().filter_map(|run| run.sealed) {
        if tx.log_entry(Sha256::of(&sealed.json))?.is_none() {
            return Ok(Some(format!("the seal of {} is not in the log", sealed.seal.run)));
        }
    }
    Ok((!is_kept).then(|| "the log does not lead to that checkpoint".to_owned()))
}
