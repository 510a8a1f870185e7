//! Whether a claim's own quotes speak against it. The answer is advice, and never decides.

use waybill_shared::catalogue::evidence::Claim;

use super::words::{self, Word};
use crate::{Models, Settings};

/// False as well if the model is missing or fails: a claim needs none.
pub fn is_contradicted(models: &Models, settings: &Settings, claim: &Claim) -> bool {
    let quotes: Vec<_> =
        claim.evidence.iter().filter_map(|evidence| evidence.quote.as_deref()).collect();
    let passage = quotes.join(" ");
    let (quoted, stated) = (words::of(&passage), words::of(&claim.statement));
    // The model takes texts about different things for a contradiction.
    let is_shared = |word: &Word| !word.is_grammar() && quoted.iter().any(|one| one.is_like(word));
    if quoted == stated || !stated.iter().filter(|word| word.as_str().len() > 2).any(is_shared) {
        return false;
    }
    let verdicts = models
        .cross_encoder(settings)
        .and_then(|model| model.judge(&[(&passage, &claim.statement)]));
    verdicts.is_ok_and(|verdicts| verdicts.into_iter().any(|verdict| verdict.is_contradiction()))
}
