//! How much each sign speaks for a contender. The weights are a logistic fit to the fitted sets of
//! `tests/cases/README.md`, and a score is the log-odds against "none of them".

use super::contender::Contender;
use super::instruction::{Instruction, Mention};
use super::overlap::Account;
use super::senses::Kind;
use super::verb::Answer;

/// Those that depend on the embedder.
pub struct Weights {
    pub base: f32,
    pub cosine: f32,
}

pub const ENGLISH: Weights = Weights { base: 3.8, cosine: 4.7 };
pub const MULTILINGUAL: Weights = Weights { base: 1.5, cosine: 4.1 };
/// For each unit of the cross-encoder's log-odds.
pub const ENTAILMENT: f32 = 0.7;
/// For how far the words that a control leaves unaccounted for are from its name.
pub const UNANSWERED: f32 = -4.4;
/// For how far the words of its name that nothing asks for are from the instruction.
pub const UNASKED: f32 = -1.4;

/// Good enough to draw up a shortlist.
pub fn rough(one: &Contender, cosine: f32) -> f32 {
    let signs = f32::from(one.answer == Answer::Does) + f32::from(one.mention >= Mention::Object)
        - f32::from(one.answer == Answer::Fails);
    8.0 * cosine + 3.0 * one.overlap.said() + 2.0 * (one.overlap.named + signs)
}

/// What needs no model.
pub fn of_words(instruction: &Instruction, one: &Contender) -> f32 {
    let missing = || one.overlap.places(Account::Missing);
    let senses = || missing().map(|at| instruction.terms[at].senses);
    let signs = [
        (one.overlap.said(), 1.9),
        (f32::from(one.mention >= Mention::Object), 2.8),
        (f32::from(one.answer == Answer::Does), 1.8),
        (f32::from(one.answer == Answer::Fails), -4.3),
        (f32::from(one.is_unusual), -2.3),
        (f32::from(one.has_role), 1.4),
        (f32::from(one.leaves_a_name), -1.4),
        (f32::from(senses().any(|senses| !senses.deeds().is_empty())), -0.7),
        (f32::from(senses().any(|senses| senses.has(Kind::Thing))), -1.7),
    ];
    signs.iter().map(|(sign, weight)| sign * weight).sum()
}
