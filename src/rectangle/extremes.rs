//! The ends of every constraint, which a corpus must reach.

use super::instance::{Instance, MAX_SIDE, MIN_SIDE};

pub fn reached_by(instance: &Instance) -> Vec<(String, bool)> {
    let Instance { walls, rectangle: (height, width), start, goal } = instance;
    let (last_row, last_column) = instance.placements();
    // Each value, its least, and its bound in terms of the others.
    let constraints = [
        ("N", walls.rows, MIN_SIDE, None),
        ("M", walls.columns, MIN_SIDE, None),
        ("H", *height, 1, Some(("N", walls.rows))),
        ("W", *width, 1, Some(("M", walls.columns))),
        ("Sr", start.0 + 1, 1, Some(("N-H+1", last_row))),
        ("Sc", start.1 + 1, 1, Some(("M-W+1", last_column))),
        ("Fr", goal.0 + 1, 1, Some(("N-H+1", last_row))),
        ("Fc", goal.1 + 1, 1, Some(("M-W+1", last_column))),
    ];
    let mut extremes = Vec::new();
    for (name, value, least, bound) in constraints {
        extremes.extend([least, MAX_SIDE].map(|end| (format!("{name} = {end}"), value == end)));
        extremes
            .extend(bound.map(|(formula, most)| (format!("{name} = {formula}"), value == most)));
    }
    extremes
}
