//! The statement, word for word. Slow on large boards, and too plain to be wrong.

use std::collections::{HashSet, VecDeque};

use crate::rectangle::instance::Instance;

pub fn solve(instance: &Instance) -> Option<usize> {
    let Instance { walls, rectangle: (height, width), start, goal } = instance;
    let fits = |top: usize, left: usize| {
        top + height <= walls.rows
            && left + width <= walls.columns
            && (top..top + height).all(|row| (left..left + width).all(|at| !walls.get((row, at))))
    };
    let mut seen = HashSet::from([*start]);
    let mut queue = VecDeque::from([(*start, 0)]);
    while let Some(((top, left), moves)) = queue.pop_front() {
        if (top, left) == *goal {
            return Some(moves);
        }
        for (down, right) in [(-1, 0), (1, 0), (0, -1), (0, 1)] {
            if let Some(top) = top.checked_add_signed(down)
                && let Some(left) = left.checked_add_signed(right)
                && seen.insert((top, left))
                && fits(top, left)
            {
                queue.push_back(((top, left), moves + 1));
            }
        }
    }
    None
}
