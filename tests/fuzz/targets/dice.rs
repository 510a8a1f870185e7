//! Choices that follow from some bytes and a seed, and are the same on every machine.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::ops::Range;

pub struct Dice {
    /// A guided fuzzer steers by these: to change one byte is to change one choice.
    given: RefCell<VecDeque<u8>>,
    /// SplitMix64, for the choices after those.
    state: Cell<u64>,
}

impl Dice {
    pub fn new(given: &[u8], seed: u64) -> Self {
        Self { given: RefCell::new(given.to_vec().into()), state: Cell::new(seed) }
    }

    pub fn below(&self, bound: usize) -> usize {
        let (mut given, bound) = (self.given.borrow_mut(), bound.max(1));
        let width = (usize::BITS - (bound - 1).leading_zeros()).div_ceil(8) as usize;
        if !given.is_empty() && width <= given.len() {
            return given.drain(..width).fold(0, |sum, byte| sum << 8 | usize::from(byte)) % bound;
        }
        self.state.set(self.state.get().wrapping_add(0x9e37_79b9_7f4a_7c15));
        let mix = |bits: u64, shift: u32, factor| (bits ^ (bits >> shift)).wrapping_mul(factor);
        let bits = mix(mix(self.state.get(), 30, 0xbf58_476d_1ce4_e5b9), 27, 0x94d0_49bb_1331_11eb);
        (mix(bits, 31, 1) % bound as u64) as usize
    }

    pub fn one_in(&self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<'a, T>(&self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    /// From 1 to `most`, and mostly small.
    pub fn few(&self, most: usize) -> usize {
        1 + self.below(1 + self.below(1 + self.below(most)))
    }

    /// A short range within `length`.
    pub fn span(&self, length: usize) -> Range<usize> {
        let start = self.below(length + 1);
        start..length.min(start + self.few(64))
    }

    /// Drops, repeats or swaps some of `items`.
    pub fn rearrange<T: Clone>(&self, items: &mut Vec<T>) {
        if items.is_empty() {
            return;
        }
        let (at, other) = (self.below(items.len()), self.below(items.len()));
        match self.below(8) {
            0 => items.truncate(at),
            1 | 2 => drop(items.remove(at)),
            3 | 4 => items.insert(other, items[at].clone()),
            5 => drop(items.splice(other..other, items[self.span(items.len())].to_vec())),
            _ => items.swap(at, other),
        }
    }
}
