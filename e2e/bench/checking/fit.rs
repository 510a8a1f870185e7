//! Fits the judge's weights to WiCE, and scores each claim by weights that never saw it.

use std::sync::Arc;

use waybill::models::support::{Judge, Signals, Source, Weights};
use waybill::models::{Cache, Models, Settings};
use waybill_shared::gate::Index;
use waybill_shared::text::PageText;

use crate::support::model_cache;
use crate::{Cited, Score};

const FOLDS: usize = 5;
/// Draws the weights towards zero.
const RIDGE: f32 = 0.0005;

type Example = (Signals, bool);

pub fn run(claims: &[Cited]) {
    let empty = tempfile::tempdir().unwrap();
    println!("{}", Score::HEAD);
    for (name, cache, settings) in [
        ("Words alone", empty.path().to_owned(), ""),
        ("The cross-encoder", model_cache(), "readers = false"),
        ("The English reader", model_cache(), ""),
    ] {
        let (models, settings): (_, Settings) =
            (Models::of(Cache::at(cache)), toml::from_str(settings).unwrap());
        let judge = Judge::new(&models, &settings);
        let example = |cited: &Cited| {
            let page = PageText { text: cited.evidence.join("\n"), ..PageText::default() };
            let source = Source::page(Arc::new(Index::new(page)), "");
            let signals = judge.judge(&cited.claim, &[&source]).signals;
            (signals, cited.is_good())
        };
        let examples: Vec<_> = claims.iter().map(example).collect();
        println!("| {name} | {} | {:.2?}", cross_validated(&examples), fitted(&examples));
    }
}

fn cross_validated(examples: &[Example]) -> Score {
    let mut score = Score::default();
    for fold in 0..FOLDS {
        let part = |is_held: bool| {
            let numbered = examples.iter().copied().enumerate();
            numbered.filter(move |(at, _)| (at % FOLDS == fold) == is_held).map(|(_, it)| it)
        };
        let weights = fitted(&part(false).collect::<Vec<_>>());
        part(true).for_each(|(it, is_good)| score.count(is_good, it.is_supported(weights)));
    }
    score
}

/// A logistic regression in which both labels weigh the same, by descent along each weight in turn.
fn fitted(examples: &[Example]) -> Weights {
    let good = examples.iter().filter(|(_, is_good)| *is_good).count();
    let share = |is_good| 0.5 / if is_good { good } else { examples.len() - good } as f32;
    let mut weights = Weights([0.0; Signals::COUNT]);
    for at in (0..Signals::COUNT).cycle().take(1000) {
        let (mut slope, mut bend) = (RIDGE * weights.0[at], RIDGE);
        for &(signals, is_good) in examples.iter().filter(|(it, _)| it.settled().is_none()) {
            let (chance, value) =
                (1.0 / (1.0 + (-signals.odds(weights)).exp()), signals.values()[at]);
            slope += share(is_good) * (chance - f32::from(is_good)) * value;
            bend += share(is_good) * value * value / 4.0;
        }
        weights.0[at] -= slope / bend;
    }
    weights
}
