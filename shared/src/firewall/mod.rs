//! The request firewall: whether the person is asked about an export at all.
//!
//! It runs before the person is asked, and again before the host signs. It is given names and never
//! values, so nothing that it tells a requester can depend on one.

mod decision;
pub mod inquiry;
mod offer;
mod policy;
mod request;

pub use decision::{Decision, Reason, ReasonCode};
pub use policy::Policy;
#[cfg(feature = "signatures")]
pub(crate) use request::MAX_NAME;
pub(crate) use request::is_nonce;
pub use request::{BundleRequest, ProofRequest, RequestExport};
use serde::{Deserialize, Serialize};

use self::ReasonCode::*;
use crate::net::Origin;
use crate::record::Disclosure;
use crate::wallet::Holding;

/// The longest life of a proof, in seconds.
pub const MAX_TTL_SECONDS: u64 = 600;

/// All that the firewall knows beside the request.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Situation {
    /// Seconds since 1970.
    pub now: i64,
    /// The caller's origin as the browser reports it, if the caller is a page.
    pub page: Option<Origin>,
    /// Whether the person lets the proof's audience ask the wallet, from this browser.
    pub may_ask_wallet: bool,
    /// The audience's or recipient's.
    pub policy: Policy,
    /// Whether a proof with this nonce has been released to this audience.
    pub nonce_used: bool,
    pub holdings: Vec<Holding>,
    /// Whether the bundle's run has a capture from the personal browser.
    pub personal_captures: bool,
}

/// Judges a request, and lists every reason that it does not pass.
pub fn screen(request: &RequestExport, situation: &Situation) -> Decision {
    match (request.validate(), &request.proof, &request.bundle) {
        (Ok(()), Some(proof), _) => screen_proof(&request.purpose, proof, situation),
        (Ok(()), _, Some(bundle)) => screen_bundle(&request.purpose, bundle, situation),
        (invalid, ..) => {
            let reasons = invalid.err().map(|refusal| InvalidInput.because(refusal.message));
            Decision::Blocked { reasons: reasons.into_iter().collect() }
        }
    }
}

fn screen_proof(purpose: &str, proof: &ProofRequest, situation: &Situation) -> Decision {
    let stranger = audience_fault(proof, situation);
    // Whoever may not ask is judged on the request alone: not by the wallet, a policy or the past.
    let blank = Situation::default();
    let situation = if stranger.is_some() { &blank } else { situation };

    let mut reasons: Vec<_> = stranger.map(|why| WrongAudience.because(why)).into_iter().collect();
    reasons.extend(purpose_reason(purpose, &situation.policy));
    if !is_nonce(&proof.nonce) {
        let message = "a nonce has 8 to 128 letters, digits, '-', '_', '.' or '~'";
        reasons.push(InvalidNonce.because(message));
    } else if situation.nonce_used {
        let message = "a proof with this nonce was released; get a fresh one from the audience";
        reasons.push(InvalidNonce.because(message));
    }
    if proof.auto_submit == Some(true) {
        reasons.push(AutoSubmit.because("only the person submits a proof"));
    }
    let offer =
        if stranger.is_some() { Default::default() } else { offer::nearest(proof, situation) };
    reasons.extend(offer.reasons);
    if proof.ttl_seconds > MAX_TTL_SECONDS {
        let message = format!("a proof lasts at most {MAX_TTL_SECONDS} seconds");
        reasons.push(LifetimeTooLong.because(message));
    }

    let ttl_seconds = proof.ttl_seconds.min(MAX_TTL_SECONDS);
    let proof = Some(ProofRequest { claims: offer.claims, ttl_seconds, ..proof.clone() });
    let nearest = RequestExport { purpose: purpose.to_owned(), proof, ..RequestExport::default() };
    Decision::of(reasons, nearest, offer.credential)
}

fn screen_bundle(purpose: &str, bundle: &BundleRequest, situation: &Situation) -> Decision {
    if situation.page.is_some() {
        let reasons = vec![WrongAudience.because("a page may ask only for a proof")];
        return Decision::Blocked { reasons };
    }
    let mut reasons = Vec::new();
    if is_blank(&bundle.recipient) {
        reasons.push(WrongAudience.because("say who will get the bundle"));
    }
    reasons.extend(purpose_reason(purpose, &situation.policy));
    if bundle.disclose == Disclosure::Full
        && situation.personal_captures
        && situation.policy.cited_only
    {
        let message = "this recipient may get only the cited sentences of logged-in pages";
        reasons.push(NotMinimal.because(message));
    }
    let bundle = Some(BundleRequest { disclose: Disclosure::Cited, ..bundle.clone() });
    Decision::of(
        reasons,
        RequestExport { purpose: purpose.to_owned(), bundle, ..RequestExport::default() },
        None,
    )
}

fn audience_fault(proof: &ProofRequest, situation: &Situation) -> Option<&'static str> {
    let no_origin = "the audience must be an origin and no more, like https://example.com";
    proof.origin().map_or(Some(no_origin), |audience| stranger(&audience, situation))
}

/// The order matters: a page that names another origin must not learn whether that one may ask.
fn stranger(audience: &Origin, situation: &Situation) -> Option<&'static str> {
    if !audience.is_secure() {
        Some("the audience must use https, or be loopback")
    } else if situation.page.as_ref().is_some_and(|page| page != audience) {
        Some("a page may ask only for a proof for its own origin")
    } else {
        (!situation.may_ask_wallet).then_some(
            "this audience may not ask the wallet; the person can allow it in their own browser",
        )
    }
}

fn purpose_reason(purpose: &str, policy: &Policy) -> Option<Reason> {
    if is_blank(purpose) {
        return Some(WrongPurpose.because("give a purpose, in words that the person can read"));
    }
    let message = "the person's policy does not allow this purpose here";
    (!policy.allows_purpose(purpose)).then(|| WrongPurpose.because(message))
}

/// Spaces, marks and invisible characters say nothing to a reader.
fn is_blank(text: &str) -> bool {
    !text.chars().any(char::is_alphanumeric)
}
