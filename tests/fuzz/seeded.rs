//! Plays a fixed set of inputs for each target.

#![allow(clippy::unwrap_used)]

mod targets;

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use targets::{Dice, Target};

fn play(name: &str) {
    let Target { rounds, expected, round } = Target::named(name);
    let outcome = |seed| {
        let played = catch_unwind(AssertUnwindSafe(|| round(&Dice::new(&[], seed))));
        played.unwrap_or_else(|_| panic!("seed {seed} fails"))
    };
    let outcomes: BTreeSet<_> = (0..rounds).map(outcome).collect();
    for outcome in expected {
        assert!(outcomes.contains(outcome), "no input came to {outcome:?}, only to {outcomes:?}");
    }
}

#[test]
fn artifacts() {
    play("artifacts");
}

#[test]
fn bundle() {
    play("bundle");
}

#[test]
fn frames() {
    play("frames");
}

#[test]
fn page() {
    play("page");
}

#[test]
fn proof() {
    play("proof");
}

#[test]
fn signature() {
    play("signature");
}
