//! A plain breadth-first search that keeps every distance, for routes, pictures and generators.

use std::collections::VecDeque;

use super::bitset::FreePlacements;
use crate::rectangle::grid::{self, Cell, Size};
use crate::rectangle::instance::Instance;

const UNREACHED: u32 = u32::MAX;

/// The fewest moves from the start to each placement.
pub struct Distances {
    size: Size,
    moves: Vec<u32>,
}

impl Distances {
    pub fn of(instance: &Instance) -> Self {
        let free = FreePlacements::of(instance);
        Self::search(instance, |placement| free.contains(placement))
    }

    pub(super) fn search(instance: &Instance, is_free: impl Fn(Cell) -> bool) -> Self {
        let size = instance.placements();
        let index = |(row, column): Cell| row * size.1 + column;
        let mut moves = vec![UNREACHED; size.0 * size.1];
        moves[index(instance.start)] = 0;
        let mut queue = VecDeque::from([instance.start]);
        while let Some(here) = queue.pop_front() {
            for next in neighbours(here, size) {
                if moves[index(next)] == UNREACHED && is_free(next) {
                    moves[index(next)] = moves[index(here)] + 1;
                    queue.push_back(next);
                }
            }
        }
        Self { size, moves }
    }

    pub fn to(&self, (row, column): Cell) -> Option<usize> {
        let moves = self.moves[row * self.size.1 + column];
        (moves != UNREACHED).then_some(moves as usize)
    }

    /// Each placement that can be reached and its distance, row by row.
    pub fn reached(&self) -> impl Iterator<Item = (Cell, usize)> {
        grid::cells((0, 0), self.size).filter_map(|cell| Some((cell, self.to(cell)?)))
    }

    /// The placements of one shortest route, from the start to `goal`; empty if there is none.
    pub fn route(&self, goal: Cell) -> Vec<Cell> {
        let step_back = |&here: &Cell| {
            let closer = self.to(here)?.checked_sub(1)?;
            neighbours(here, self.size).find(|&cell| self.to(cell) == Some(closer))
        };
        let mut route: Vec<_> =
            std::iter::successors(self.to(goal).map(|_| goal), step_back).collect();
        route.reverse();
        route
    }
}

pub fn neighbours((row, column): Cell, size: Size) -> impl Iterator<Item = Cell> {
    let (up, left) = (row.wrapping_sub(1), column.wrapping_sub(1));
    [(up, column), (row + 1, column), (row, left), (row, column + 1)]
        .into_iter()
        .filter(move |cell| cell.0 < size.0 && cell.1 < size.1)
}
