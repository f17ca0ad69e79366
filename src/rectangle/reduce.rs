//! Makes a failing instance simpler, boldest cuts first, since every try costs a process.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use anyhow::Result;

use super::families::trials;
use super::grid::{self, Cell, Grid, steps_between};
use super::instance::{Instance, MIN_SIDE, last_placement};
use super::solve::Distances;
use crate::deadline::Deadline;

/// A board that a person takes in at a glance.
const TINY_CELLS: usize = 16;
/// The tries after which cutting gives way to trying tiny boards outright.
const PATIENCE: usize = 150;
/// Up to this many pieces are each tried; of more, only a spread.
const ALL_PIECES: usize = 16;
const SPREAD: usize = 4;

/// Smaller is simpler. Every candidate is strictly smaller, so reduction ends.
pub fn complexity(instance: &Instance) -> impl Ord + use<> {
    let Instance { rectangle, start, goal, .. } = *instance;
    (
        instance.cell_count(),
        rectangle.0 * rectangle.1,
        instance.wall_count(),
        steps_between(start, goal),
        (start, goal),
    )
}

pub fn reduce(
    instance: Instance,
    deadline: Deadline,
    still_fails: &mut dyn FnMut(&Instance) -> Result<bool>,
) -> Result<()> {
    let tried = HashSet::new();
    let mut reducer = Reducer {
        best: instance,
        deadline,
        still_fails,
        tried,
        hasher: RandomState::new(),
        allowance: PATIENCE,
    };
    reducer.cut_until_stuck()?;
    reducer.allowance = usize::MAX;
    if reducer.best.cell_count() > TINY_CELLS {
        reducer.first_of(simplest_first(trials::tiny_boards(TINY_CELLS)))?;
    }
    for axis in [Axis::Rows, Axis::Columns] {
        reducer.first_of(simplest_first(long_and_bare(&reducer.best, axis)))?;
    }
    reducer.cut_until_stuck()
}

struct Reducer<'a> {
    best: Instance,
    deadline: Deadline,
    still_fails: &'a mut dyn FnMut(&Instance) -> Result<bool>,
    tried: HashSet<u64>,
    hasher: RandomState,
    allowance: usize,
}

#[derive(Clone, Copy)]
enum Axis {
    Rows,
    Columns,
}

impl Axis {
    fn length(self, instance: &Instance) -> usize {
        match self {
            Self::Rows => instance.walls.rows,
            Self::Columns => instance.walls.columns,
        }
    }

    /// Turns this axis into the rows, or back.
    fn as_rows(self, instance: Instance) -> Instance {
        match self {
            Self::Rows => instance,
            Self::Columns => instance.transposed(),
        }
    }
}

impl Reducer<'_> {
    fn cut_until_stuck(&mut self) -> Result<()> {
        loop {
            let before = complexity(&self.best);
            while self.first_of(bold_cuts(&self.best))? {}
            self.drop_lines(Axis::Rows)?;
            self.drop_lines(Axis::Columns)?;
            while self.first_of(smaller_rectangles(&self.best))? {}
            self.clear_walls()?;
            while self.first_of(shorter_trips(&self.best))? {}
            if complexity(&self.best) == before {
                return Ok(());
            }
        }
    }

    /// Adopts the first candidate that still fails. Returns whether there was one.
    fn first_of(&mut self, candidates: impl IntoIterator<Item = Instance>) -> Result<bool> {
        for candidate in candidates {
            if self.tried.len() >= self.allowance {
                break;
            }
            self.deadline.check()?;
            let candidate = made_valid(candidate, !self.best.is_goal_blocked());
            if complexity(&candidate) < complexity(&self.best)
                && self.tried.insert(self.hasher.hash_one(&candidate))
                && (self.still_fails)(&candidate)?
            {
                self.best = candidate;
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn drop_lines(&mut self, axis: Axis) -> Result<()> {
        let turn = |instance| axis.as_rows(instance);
        self.remove_in_pieces(
            |best| (axis.length(best), axis.length(best) - MIN_SIDE),
            |best, first, count| without_rows(&turn(best.clone()), first, count).map(turn).into(),
        )
    }

    fn clear_walls(&mut self) -> Result<()> {
        self.remove_in_pieces(
            |best| (best.wall_count(), best.wall_count()),
            |best, first, count| {
                let mut cleared = best.clone();
                let walls = grid::cells((0, 0), best.walls.size()).filter(|&at| best.walls.get(at));
                walls.skip(first).take(count).for_each(|wall| cleared.walls.set(wall, false));
                vec![cleared]
            },
        )
    }

    /// Removes runs of things, halving the run's length whenever no run can go. `measure` gives
    /// how many there are and how many may go at most.
    fn remove_in_pieces(
        &mut self,
        measure: impl Fn(&Instance) -> (usize, usize),
        without: impl Fn(&Instance, usize, usize) -> Vec<Instance>,
    ) -> Result<()> {
        let mut length = usize::MAX;
        loop {
            let (total, most) = measure(&self.best);
            length = length.min(most);
            if length == 0 {
                return Ok(());
            }
            let pieces = total.div_ceil(length);
            let tries = if pieces <= ALL_PIECES { pieces } else { SPREAD };
            let firsts =
                (0..tries).rev().map(|piece| piece * (total - length) / (tries - 1).max(1));
            let best = self.best.clone();
            if !self.first_of(firsts.flat_map(|first| without(&best, first, length)))? {
                // Many small pieces that all matter are a sign that smaller ones do too.
                length /= if pieces > SPREAD { length.clamp(2, 4) } else { 2 };
            }
        }
    }
}

/// Pulls the rectangle back onto a board that has lost lines.
fn fitted(mut instance: Instance) -> Instance {
    let board = instance.walls.size();
    let at_most = |value: Cell, most: Cell| (value.0.min(most.0), value.1.min(most.1));
    instance.rectangle = at_most(instance.rectangle, board);
    let last = last_placement(board, instance.rectangle);
    (instance.start, instance.goal) = (at_most(instance.start, last), at_most(instance.goal, last));
    instance
}

/// Clears the walls that the rectangle must not cover.
fn made_valid(mut instance: Instance, keep_goal_free: bool) -> Instance {
    instance.walls.fill(instance.start, instance.rectangle, false);
    if keep_goal_free {
        instance.walls.fill(instance.goal, instance.rectangle, false);
    }
    instance
}

/// A half of the route, or all of it, on no more board than it needs; then no walls at all.
fn bold_cuts(instance: &Instance) -> Vec<Instance> {
    let mut route = Distances::of(instance).route(instance.goal);
    if route.is_empty() {
        route = vec![instance.start, instance.goal];
    }
    let middle = route.len() / 2;
    let mut cuts = Vec::new();
    for part in [&route[..=middle], &route[middle..], &route[..]] {
        let trip = Instance { start: part[0], goal: part[part.len() - 1], ..instance.clone() };
        cuts.push(cropped(&trip, part));
    }
    cuts.push(Instance { walls: Grid::empty(instance.walls.size()), ..instance.clone() });
    cuts
}

fn cropped(instance: &Instance, keep: &[Cell]) -> Instance {
    let span = |along: fn(&Cell) -> usize, extent: usize, side: usize| {
        let first = keep.iter().map(along).min().unwrap_or(0).min(side - MIN_SIDE);
        (first, (keep.iter().map(along).max().unwrap_or(0) + extent - first).max(MIN_SIDE))
    };
    let (top, rows) = span(|cell| cell.0, instance.rectangle.0, instance.walls.rows);
    let (left, columns) = span(|cell| cell.1, instance.rectangle.1, instance.walls.columns);
    let shifted = |(row, column): Cell| (row - top, column - left);
    Instance {
        walls: Grid::from_fn((rows, columns), |at| instance.walls.get((at.0 + top, at.1 + left))),
        rectangle: instance.rectangle,
        start: shifted(instance.start),
        goal: shifted(instance.goal),
    }
}

/// With the rectangle losing the rows that the start loses, and with its height kept.
fn without_rows(instance: &Instance, first: usize, count: usize) -> [Instance; 2] {
    let Instance { walls, rectangle: (height, width), start, goal } = instance;
    let old_row = |row| if row < first { row } else { row + count };
    let new_row = |row: usize| row - row.saturating_sub(first).min(count);
    let kept = Instance {
        walls: Grid::from_fn((walls.rows - count, walls.columns), |at| {
            walls.get((old_row(at.0), at.1))
        }),
        rectangle: instance.rectangle,
        start: (new_row(start.0), start.1),
        goal: (new_row(goal.0), goal.1),
    };
    let shrunk = (new_row(start.0 + height) - new_row(start.0)).max(1);
    [Instance { rectangle: (shrunk, *width), ..kept.clone() }, kept].map(fitted)
}

fn smaller_rectangles(instance: &Instance) -> Vec<Instance> {
    let (height, width) = instance.rectangle;
    let shorter = [1, height / 2, height - 1].map(|height| (height.max(1), width));
    let narrower = [1, width / 2, width - 1].map(|width| (height, width.max(1)));
    let sizes = [(1, 1)].into_iter().chain(shorter).chain(narrower);
    sizes.map(|rectangle| Instance { rectangle, ..instance.clone() }).collect()
}

/// Start and goal closer to each other, or both closer to the top left.
fn shorter_trips(instance: &Instance) -> Vec<Instance> {
    let Instance { start, goal, .. } = *instance;
    let approach = |from: usize, to: usize| {
        let step = |length| if to > from { from + length } else { from - length };
        let distance = from.abs_diff(to);
        [step(distance), step(distance / 2), step(distance.min(1))]
    };
    let towards = |from: Cell, to: Cell| {
        let by_row = approach(from.0, to.0).map(|row| (row, from.1));
        by_row.into_iter().chain(approach(from.1, to.1).map(|column| (from.0, column)))
    };
    let corner = (start.0.min(goal.0), start.1.min(goal.1));
    let shifted = |cell: Cell| (cell.0 - corner.0, cell.1 - corner.1);
    let trips = towards(goal, start)
        .map(|goal| (start, goal))
        .chain(towards(start, goal).map(|start| (start, goal)))
        .chain([(shifted(start), shifted(goal))]);
    trips.map(|(start, goal)| Instance { start, goal, ..instance.clone() }).collect()
}

fn simplest_first(instances: impl IntoIterator<Item = Instance>) -> Vec<Instance> {
    let mut instances: Vec<_> = instances.into_iter().collect();
    instances.sort_by_key(complexity);
    instances
}

/// For a fault that needs a long side: that side, empty but for a tiny board at one end.
fn long_and_bare(instance: &Instance, axis: Axis) -> Vec<Instance> {
    let rows = axis.length(instance);
    if rows <= TINY_CELLS {
        return Vec::new();
    }
    let padded = |tiny: &Instance, above: usize| {
        let (size, (height, width)) = (tiny.walls.size(), tiny.rectangle);
        let is_wall = |(row, column): Cell| {
            grid::covers((above, 0), size, (row, column)) && tiny.walls.get((row - above, column))
        };
        // A rectangle that spanned the tiny board spans the long one.
        let (height, shift) = if height == size.0 { (rows, 0) } else { (height, above) };
        axis.as_rows(Instance {
            walls: Grid::from_fn((rows, size.1), is_wall),
            rectangle: (height, width),
            start: (tiny.start.0 + shift, tiny.start.1),
            goal: (tiny.goal.0 + shift, tiny.goal.1),
        })
    };
    let at_both_ends =
        |tiny: Instance| [0, rows - tiny.walls.rows].map(|above| padded(&tiny, above));
    trials::tiny_boards(6).flat_map(at_both_ends).collect()
}
