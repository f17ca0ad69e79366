//! Every random draw of the generators.
//!
//! rand may change how it maps bits to ranges in any release, while the raw ChaCha stream is
//! fixed. So the mapping is done here, in integers, and a test pins it.

use std::ops::RangeInclusive;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::store::hash::Key;

/// A case's randomness depends on its own name alone, so a new family changes no other case.
pub fn case_seed(seed: u64, family: &str, index: usize) -> [u8; 32] {
    Key::default().with(seed.to_le_bytes()).with(family).with((index as u64).to_le_bytes()).bytes()
}

pub struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: [u8; 32]) -> Self {
        Self(ChaCha8Rng::from_seed(seed))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }

    pub fn within(&mut self, range: RangeInclusive<usize>) -> usize {
        range.start() + self.below(range.end() - range.start() + 1)
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// A row and a column of a grid of `size`.
    pub fn cell(&mut self, size: (usize, usize)) -> (usize, usize) {
        (self.below(size.0), self.below(size.1))
    }

    pub fn choose<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.below(choices.len())]
    }

    /// As [`choose`](Self::choose), where there may be none. It takes a draw even then.
    pub fn any<'a, T>(&mut self, choices: &'a [T]) -> Option<&'a T> {
        choices.get(self.below(choices.len()))
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).rev().for_each(|at| items.swap(at, self.below(at + 1)));
    }

    /// From `low` to `high`, both included.
    pub fn between(&mut self, low: i128, high: i128) -> i128 {
        let (size, bits) = (high.abs_diff(low) + 1, u128::from(self.0.next_u64()));
        match size >> 48 {
            0 => low + ((bits * size) >> 64) as i128,
            _ => low + ((bits << 64 | u128::from(self.0.next_u64())) % size) as i128,
        }
    }

    /// From 1 to `most`, with each order of magnitude about as likely as the next.
    pub fn skewed(&mut self, most: usize) -> usize {
        let ceiling = most >> self.within(0..=most.ilog2() as usize);
        self.within(1..=ceiling)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draws_are_pinned() {
        // ChaCha8 under a zero key begins 3e 00 ef 2f 89 5f 40 d6.
        assert_eq!(Dice::new([0; 32]).below(1 << 16), 0xd640);
        let mut dice = Dice::new([7; 32]);
        let drawn = [dice.below(1000), dice.within(5..=9), dice.skewed(1000), dice.cell((9, 99)).1];
        assert_eq!(drawn, [223, 9, 89, 10]);
    }
}
