//! A mutation fuzzer for Waybill's own parsers. `docs/fuzzing.md` says how to run it for longer.

mod artifacts;
mod bag;
mod bundle;
mod der;
mod dice;
mod frames;
mod json;
mod page;
mod proof;
mod signature;
mod text;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use self::dice::Dice;

const MAX_FAILURES: usize = 20;

/// Plays `round` with one seed after another. It asserts what must hold, and says how its input
/// fared. Each of `expected` must come up, or the inputs have stopped reaching what they are for.
fn run(rounds: u64, expected: &[&str], round: impl Fn(&Dice) -> String) {
    let number = |name| std::env::var(name).ok().map(|text| text.parse::<u64>().expect(name));
    let (first, seconds) = (number("WAYBILL_FUZZ_SEED"), number("WAYBILL_FUZZ_SECONDS"));
    let (mut outcomes, mut failed) = (BTreeMap::<String, u64>::new(), Vec::new());
    let (started, mut played, mut slowest) = (Instant::now(), 0, (Duration::ZERO, 0));
    for seed in first.unwrap_or(0).. {
        let began = Instant::now();
        match catch_unwind(AssertUnwindSafe(|| round(&Dice::new(seed)))) {
            Ok(outcome) => *outcomes.entry(outcome).or_default() += 1,
            Err(_) => {
                eprintln!("That was WAYBILL_FUZZ_SEED={seed}.");
                failed.push(seed);
            }
        }
        (played, slowest) = (played + 1, slowest.max((began.elapsed(), seed)));
        let is_over =
            seconds.map_or(played >= rounds, |limit| started.elapsed().as_secs() >= limit);
        if is_over || failed.len() == MAX_FAILURES {
            break;
        }
    }
    println!("{played} inputs; seed {} took longest, {:.1?}: {outcomes:#?}", slowest.1, slowest.0);
    assert!(failed.is_empty(), "these seeds fail: {failed:?}");
    for outcome in expected.iter().filter(|_| played >= rounds) {
        assert!(outcomes.contains_key(*outcome), "no input came to {outcome:?}");
    }
}

/// A file of `tests/cases`.
fn case(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../tests/cases/{name}", env!("CARGO_MANIFEST_DIR"))).expect(name)
}

fn lines(name: &str) -> Vec<serde_json::Value> {
    serde_json::Deserializer::from_slice(&case(name)).into_iter().map(Result::unwrap).collect()
}

fn is_printable(text: &str) -> bool {
    text.chars().all(waybill_shared::text::is_printable)
}
