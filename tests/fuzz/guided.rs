//! Lets libFuzzer make the mutators' choices, by the coverage that they reach. `scripts/fuzz` runs it.

#![no_main]
#![allow(clippy::unwrap_used)]

#[expect(dead_code, reason = "only the seeded test expects outcomes")]
mod targets;

use targets::{Dice, Target};

thread_local! {
    static TARGET: Target = Target::named(&std::env::var("WAYBILL_FUZZ_TARGET").unwrap_or_default());
}

libfuzzer_sys::fuzz_target!(|choices: &[u8]| {
    TARGET.with(|target| (target.round)(&Dice::new(choices, 0)));
});
