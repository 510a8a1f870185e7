//! Which credential comes nearest to a request, and which of its claims may be offered.

use super::request::{MAX_CLAIMS, MAX_NAME};
use super::{Policy, ProofRequest, Reason, ReasonCode, Situation};
use crate::id::CredentialId;
use crate::wallet::Holding;

#[derive(Default)]
pub(super) struct Offer {
    pub credential: Option<CredentialId>,
    pub claims: Vec<String>,
    /// Why the claims are not the ones requested.
    pub reasons: Vec<Reason>,
}

pub(super) fn nearest(request: &ProofRequest, situation: &Situation) -> Offer {
    let policy = &situation.policy;
    let suitable = situation.holdings.iter().filter(|Holding { metadata, .. }| {
        metadata.is_valid(situation.now)
            && request.takes_issuer(&metadata.issuer)
            && request.takes_type(&metadata.kind)
            && request.takes_format(metadata.format)
    });
    let best = suitable.max_by_key(|holding| {
        let count =
            |test: &dyn Fn(&String) -> bool| request.claims.iter().filter(|it| test(it)).count();
        (
            count(&|name| !answers(holding, policy, name).is_empty()),
            count(&|name| offers(holding, policy, name)),
            count(&|name| holding.private.contains_key(name)),
            holding.metadata.expires_at.unwrap_or(i64::MAX),
            &holding.id,
        )
    });

    let mut offer = Offer { credential: best.map(|it| it.id.clone()), ..Offer::default() };
    let [mut private, mut excluded, mut lacking, mut repeated] = [const { Vec::new() }; 4];
    for (index, name) in request.claims.iter().enumerate() {
        match best {
            _ if request.claims[..index].contains(name) => repeated.push(name),
            Some(holding) if offers(holding, policy, name) => {}
            Some(holding) if holding.private.contains_key(name) => private.push(name),
            // The policy is asked first, so an excluded claim gets one answer, held or not.
            _ if !policy.allows_claim(name) => excluded.push(name),
            Some(holding) if holding.claims.contains_key(name) => excluded.push(name),
            _ => lacking.push(name),
        }
        for answer in best.map(|holding| answers(holding, policy, name)).unwrap_or_default() {
            if !offer.claims.contains(answer) && offer.claims.len() < MAX_CLAIMS {
                offer.claims.push(answer.clone());
            }
        }
    }
    for (names, code, why) in [
        (private, ReasonCode::RawFields, "private fields are never disclosed"),
        (excluded, ReasonCode::NotMinimal, "the person's policy for this audience excludes"),
        (lacking, ReasonCode::NotMinimal, "the nearest credential lacks"),
        (repeated, ReasonCode::NotMinimal, "asked for more than once"),
    ] {
        if !names.is_empty() {
            offer.reasons.push(code.because(format!("{why}: {names:?}")));
        }
    }
    if offer.claims.is_empty() {
        let message = "no part of this request can be answered; ask for other claims";
        offer.reasons.push(ReasonCode::NothingToOffer.because(message));
    }
    offer
}

/// The claim itself if it may be offered, or else those that may in place of a private field.
fn answers<'a>(holding: &'a Holding, policy: &Policy, name: &'a String) -> Vec<&'a String> {
    let candidates = holding.private.get(name).into_iter().flatten();
    if offers(holding, policy, name) {
        return vec![name];
    }
    candidates.filter(|instead| offers(holding, policy, instead)).collect()
}

pub(super) fn offers(holding: &Holding, policy: &Policy, name: &String) -> bool {
    let allowed =
        |along: &Vec<String>| along.iter().chain([name]).all(|it| policy.allows_claim(it));
    name.len() <= MAX_NAME && holding.claims.get(name).is_some_and(allowed)
}
