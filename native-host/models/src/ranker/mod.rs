//! Finds the control that an instruction means, and says how sure that is.
//!
//! A whole name needs no model. Anything else is ranked on this machine, or by the remote service
//! that `config.toml` names.

mod contender;
mod contradiction;
mod instruction;
mod language;
mod local;
mod overlap;
mod polarity;
mod remote;
mod score;
mod senses;
mod term;
mod translation;
mod twins;
mod verb;
pub(crate) mod words;

use std::time::{Duration, Instant};

use serde::Deserialize;
use waybill_shared::catalogue::ranking::Method;
use waybill_shared::element::Listing;
use waybill_shared::refusal::Refusal;

use self::contender::Contender;
pub use self::contradiction::is_contradicted;
use self::instruction::Instruction;
pub use self::instruction::{Query, without_typed};
use self::local::Reader;
pub use self::polarity::wanted_state;
use self::remote::Remote;
use self::verb::Answer;
use crate::Models;

const CANDIDATES: usize = 5;

/// The `[ranker]` section of `config.toml`.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub threshold: Threshold,
    pub remote: Option<Remote>,
}

/// The confidence from which a candidate is acted on.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
pub struct Threshold(pub f64);

pub struct Ranking {
    /// Best first.
    pub candidates: Vec<Candidate>,
    pub method: Method,
    pub took: Duration,
}

pub struct Candidate {
    /// Its place in the listing.
    pub element: usize,
    pub confidence: f64,
    /// The option that the instruction asks for.
    pub option: Option<String>,
    /// Nothing tells it from others of its name, or it does not do what the verb says.
    is_doubtful: bool,
}

pub fn rank(
    models: &Models,
    (model, settings): (&crate::Settings, &Settings),
    query: &Query,
    listing: &Listing,
) -> Result<Ranking, Refusal> {
    let started = Instant::now();
    let fitting = contender::fitting(query, listing);
    let mut instruction = Instruction::read(query, &fitting);
    let mut contenders = contender::gather(query, &instruction, listing, fitting.clone());
    let (mut scored, method) = match contender::exact(query, &instruction, &contenders) {
        Some(exact) => (vec![(exact, 1.0)], Method::Name),
        None if contenders.is_empty() => (Vec::new(), Method::Name),
        None => match &settings.remote {
            Some(remote) => {
                let likeliest = local::order(models, model, &instruction, &contenders);
                (remote.rank(&instruction.text, likeliest)?, Method::Remote)
            }
            None => {
                let reader = Reader::choose(models, model, &instruction, &contenders)?;
                if !reader.is_english
                    && translation::borrow(
                        &reader.embedder,
                        &mut instruction,
                        &contenders,
                        listing,
                    )?
                {
                    contenders = contender::gather(query, &instruction, listing, fitting);
                }
                local::rank((models, model), &reader, &instruction, &contenders)?
            }
        },
    };
    scored.sort_by(|one, other| other.1.total_cmp(&one.1));
    let candidates = scored.into_iter().flat_map(share).take(CANDIDATES).collect();
    Ok(Ranking { candidates, method, took: started.elapsed() })
}

/// Twins that nothing tells apart share their name's confidence. A control that is not known to do
/// what the verb says keeps half of its own.
fn share((contender, confidence): (&Contender, f32)) -> impl Iterator<Item = Candidate> {
    let shares = contender.elements.len() * if contender.answer == Answer::Fails { 2 } else { 1 };
    let confidence = (f64::from(confidence) / shares as f64 * 1000.0).round() / 1000.0;
    contender.elements.iter().map(move |&element| Candidate {
        element,
        confidence,
        option: contender.option.clone(),
        is_doubtful: shares > 1,
    })
}

impl Ranking {
    /// Whether to act on the first candidate. No threshold is low enough to guess between twins,
    /// or to take a thing's name for what is to be done with it.
    pub fn is_sure(&self, threshold: Threshold) -> bool {
        self.candidates
            .first()
            .is_some_and(|best| best.confidence >= threshold.0 && !best.is_doubtful)
    }
}

impl Default for Threshold {
    fn default() -> Self {
        Self(0.7)
    }
}

impl TryFrom<f64> for Threshold {
    type Error = &'static str;

    fn try_from(number: f64) -> Result<Self, Self::Error> {
        let is_valid = number > 0.0 && number <= 1.0;
        is_valid.then_some(Self(number)).ok_or("a threshold is above 0, and at most 1")
    }
}
