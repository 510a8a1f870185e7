//! Choices that follow from a seed, and are the same on every machine.

use std::cell::Cell;
use std::ops::Range;

/// SplitMix64.
pub struct Dice(Cell<u64>);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Cell::new(seed))
    }

    pub fn below(&self, bound: usize) -> usize {
        self.0.set(self.0.get().wrapping_add(0x9e37_79b9_7f4a_7c15));
        let mix = |bits: u64, shift: u32, factor| (bits ^ (bits >> shift)).wrapping_mul(factor);
        let bits = mix(mix(self.0.get(), 30, 0xbf58_476d_1ce4_e5b9), 27, 0x94d0_49bb_1331_11eb);
        (mix(bits, 31, 1) % bound.max(1) as u64) as usize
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
