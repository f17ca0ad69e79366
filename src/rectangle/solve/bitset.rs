//! The reference: free placements by shifts and ANDs, then a search that clears their bits.

use crate::rectangle::grid::{Cell, Grid, WORD_BITS};
use crate::rectangle::instance::Instance;

pub fn solve(instance: &Instance) -> Option<usize> {
    let mut open = FreePlacements::of(instance);
    let (start, goal) = (open.index(instance.start), open.index(instance.goal));
    if !open.has(goal) {
        return None;
    }
    open.take(start);
    let stride = open.stride;
    let (mut layer, mut next) = (vec![start], Vec::new());
    let mut moves = 0;
    while open.has(goal) {
        if layer.is_empty() {
            return None;
        }
        for &at in &layer {
            let mut visit = |neighbour| {
                if open.take(neighbour) {
                    next.push(neighbour);
                }
            };
            visit(at - stride);
            visit(at - 1);
            visit(at + 1);
            visit(at + stride);
        }
        layer.clear();
        std::mem::swap(&mut layer, &mut next);
        moves += 1;
    }
    Some(moves)
}

/// One bit for each position of the rectangle. An empty row above and below, and the spare bit
/// at the end of each row, stop a search without any test of bounds.
pub struct FreePlacements {
    words: Vec<u64>,
    /// Bits from one row to the next.
    stride: usize,
}

impl FreePlacements {
    pub fn of(instance: &Instance) -> Self {
        let Instance { walls, rectangle: (height, width), .. } = instance;
        let per_row = walls.words_per_row();
        let on_board = Grid::full((1, walls.columns));
        let mut words = Vec::with_capacity((walls.rows + 2) * per_row);
        words.resize(per_row, 0);
        for row in 0..walls.rows {
            words.extend(walls.row(row).iter().zip(on_board.row(0)).map(|(wall, on)| !wall & on));
        }
        words.resize(words.len() + per_row, 0);

        let mut free = Self { words, stride: per_row * WORD_BITS };
        free.keep_runs(*width, 1);
        free.keep_runs(*height, free.stride);
        free
    }

    /// Keeps the bits that begin `length` set bits, each `step` after the last. A run of n and
    /// the same shifted by up to n make a longer one, so the length doubles with each pass.
    fn keep_runs(&mut self, length: usize, step: usize) {
        let mut known = 1;
        while known < length {
            let extension = known.min(length - known);
            let (skip, bits) = (extension * step / WORD_BITS, extension * step % WORD_BITS);
            for index in 0..self.words.len() {
                let word = |at: usize| u128::from(self.words.get(at).copied().unwrap_or(0));
                let shifted = (word(index + skip + 1) << WORD_BITS | word(index + skip)) >> bits;
                self.words[index] &= shifted as u64;
            }
            known += extension;
        }
    }

    pub fn contains(&self, placement: Cell) -> bool {
        self.has(self.index(placement))
    }

    fn index(&self, (row, column): Cell) -> usize {
        (row + 1) * self.stride + column
    }

    fn has(&self, index: usize) -> bool {
        self.words[index / WORD_BITS] >> (index % WORD_BITS) & 1 == 1
    }

    fn take(&mut self, index: usize) -> bool {
        let was_free = self.has(index);
        if was_free {
            self.words[index / WORD_BITS] ^= 1 << (index % WORD_BITS);
        }
        was_free
    }
}
