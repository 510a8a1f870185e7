//! What is fuzzed, and the mutators that make its inputs. `docs/testing.md` describes each.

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

pub use self::dice::Dice;

pub struct Target {
    /// How many seeds it takes for each of `expected` to come up.
    pub rounds: u64,
    /// Without one of these outcomes, the inputs have stopped reaching what they are for.
    pub expected: Vec<&'static str>,
    /// Makes one input, asserts what must hold, and says how the input fared.
    pub round: Box<dyn Fn(&Dice) -> String>,
}

impl Target {
    pub fn named(name: &str) -> Self {
        match name {
            "artifacts" => artifacts::target(),
            "bundle" => bundle::target(),
            "frames" => frames::target(),
            "page" => page::target(),
            "proof" => proof::target(),
            "signature" => signature::target(),
            _ => panic!("docs/testing.md lists no target {name:?}"),
        }
    }

    fn new(
        rounds: u64,
        expected: &[&'static str],
        round: impl Fn(&Dice) -> String + 'static,
    ) -> Self {
        Self { rounds, expected: expected.to_vec(), round: Box::new(round) }
    }
}

/// A file of `tests/cases`.
fn case(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../cases/{name}", env!("CARGO_MANIFEST_DIR"))).expect(name)
}

fn lines(name: &str) -> Vec<serde_json::Value> {
    serde_json::Deserializer::from_slice(&case(name)).into_iter().map(Result::unwrap).collect()
}

fn is_printable(text: &str) -> bool {
    text.chars().all(waybill_shared::text::is_printable)
}
