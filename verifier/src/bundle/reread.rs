//! Reads the records of a bag again, once it has passed its checks.

use waybill_shared::record::{ClaimRecord, Disclosure};

use super::bag::Bag;
use super::layout::{CLAIMS, SENTENCES, TEXT};
use crate::sentences::{Excerpts, Sentence};

pub(super) fn claims(bag: &mut Bag) -> Option<Vec<ClaimRecord>> {
    let lines = bag.bytes(CLAIMS)?;
    let claims = serde_json::Deserializer::from_slice(&lines).into_iter().map_while(Result::ok);
    Some(claims.collect())
}

/// The whole text of the capture in `folder`.
pub(super) fn text(bag: &mut Bag, folder: &str) -> Option<String> {
    String::from_utf8(bag.bytes(&format!("{folder}{TEXT}"))?).ok()
}

/// As much of that as the bundle shows.
pub(super) fn excerpts(bag: &mut Bag, folder: &str, disclosure: Disclosure) -> Option<Excerpts> {
    Some(match disclosure {
        Disclosure::Full => Excerpts::whole(text(bag, folder)?),
        Disclosure::Cited => {
            let (sentences, _): (Vec<Sentence>, _) = bag.record(&format!("{folder}{SENTENCES}"))?;
            Excerpts::of(&sentences)
        }
    })
}
