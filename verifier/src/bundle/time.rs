//! A bag's `time/` folder. Its files are tag files, which a verifier that does not know them checks
//! against the tag manifest and otherwise passes over.

use waybill_shared::digest::Sha256;
use waybill_shared::record::Warning;
use waybill_shared::verdict::{Cause, Logged, Stamped, Verdict};

use super::bag::Bag;
use super::layout::{CHECKPOINT, CHECKPOINT_SIGNATURE, INCLUSION, SEAL, TIMESTAMP};
use crate::signature::Signer;
use crate::time::log::Entry;
use crate::time::{Roots, Token};

/// Checks what the bag has. `roots` also make a timestamp required.
pub(super) fn check(
    bag: &mut Bag,
    sealer: Option<&Signer>,
    roots: Option<&Roots>,
    verdict: &mut Verdict,
) {
    let Some((root, seal)) = verdict.root.and_then(|root| Some((root, bag.bytes(SEAL)?))) else {
        return;
    };
    let is_logged = [CHECKPOINT, CHECKPOINT_SIGNATURE, INCLUSION].iter().any(|name| bag.has(name));
    // A seal that fails by itself has been reported.
    if let Some(sealer) = sealer.filter(|_| is_logged)
        && let Some(entry) = entry(bag, root, Sha256::of(&seal))
    {
        match entry.proof().filter(|(_, signer)| signer == sealer) {
            Some((checkpoint, _)) => {
                verdict.remarks.extend(checkpoint.restored.iter().map(|restored| {
                    Warning::new("log_restored", format!("The signer's log of seals {restored}."))
                }));
                verdict.log = Some(Logged { index: entry.inclusion.index, size: checkpoint.size })
            }
            None => bag.report(
                Cause::LogInvalid,
                format!("{CHECKPOINT} is not the sealer's checkpoint of a log with this seal"),
            ),
        }
    }
    if !bag.has(TIMESTAMP) {
        if roots.is_some() {
            bag.report(Cause::TimestampUntrusted, "the bundle has no timestamp to check");
        }
        return;
    }
    let Some(reply) = bag.bytes(TIMESTAMP) else { return };
    let token = Token::parse(&reply).and_then(|token| {
        if token.is_for(&seal) { Ok(token) } else { Err("is for another seal".to_owned()) }
    });
    let token = match token {
        Ok(token) => token,
        Err(why) => return bag.report(Cause::TimestampInvalid, format!("{TIMESTAMP} {why}")),
    };
    let checked = roots.map(|roots| token.check(roots));
    if let Some(Err(why)) = &checked {
        bag.report(Cause::TimestampUntrusted, format!("the timestamp {why}"));
    }
    verdict.timestamp =
        Some(Stamped { time: token.time.to_string(), checked: checked == Some(Ok(())) });
}

fn entry(bag: &mut Bag, root: Sha256, seal: Sha256) -> Option<Entry> {
    let mut text = |name| Some(String::from_utf8_lossy(&bag.bytes(name)?).into_owned());
    let (checkpoint, signature) = (text(CHECKPOINT)?, text(CHECKPOINT_SIGNATURE)?);
    Some(Entry { root, seal, inclusion: bag.record(INCLUSION)?.0, checkpoint, signature })
}
