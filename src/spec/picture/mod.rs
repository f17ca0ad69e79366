//! Draws what an input is about: its grid, its tree or graph, or its points.

mod graph;
mod grid;
mod points;

use std::io::BufRead;

use anyhow::Result;

use super::format::SpecFormat;
use crate::error::usage;
use crate::format::Picture;

/// In at most so many rows and columns.
pub fn draw(format: &SpecFormat, saved: &mut dyn BufRead, most: (usize, usize)) -> Result<Picture> {
    let spec = &format.spec;
    let name = |var: usize| &spec.vars[var].name;
    if let Some(var) = grid::grid_var(spec) {
        let drawn = grid::draw(spec, &mut format.open(saved)?.document, var, most);
        drawn.ok_or_else(|| usage!("`{}` is empty, or its rows differ in length", name(var)))
    } else if let Some(ends) = graph::ends(format) {
        let drawn = graph::draw(&mut format.open(saved)?, ends, most);
        drawn.ok_or_else(|| usage!("the graph of `{}` is empty, or too large to draw here; `shrink` can make it smaller", name(ends.0)))
    } else if let Some(pair) = spec.point_pair() {
        let drawn = points::draw(&mut format.open(saved)?, pair, most);
        drawn.ok_or_else(|| usage!("`{}` has no values", name(pair.0)))
    } else {
        Err(usage!(
            "the spec has nothing to draw: no grid such as g[n][m], no edges, and no points x y"
        ))
    }
}
