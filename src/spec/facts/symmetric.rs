//! `symmetric(g)`: a square grid equals its mirror image in the diagonal.

use super::{Breach, Claim, Fact, Form, Table};
use crate::random::Dice;
use crate::spec::model::Op;
use crate::spec::resolve::{Call, Resolved, Resolver};

struct Symmetric;

pub fn declare(resolver: &mut Resolver, call: &Call) -> Resolved<()> {
    call.expect(1, "(a), with one name")?;
    let axes = resolver.axes_round(&call.arguments[0], 2)?;
    let [columns, rows] = [0, 1].map(|at| resolver.spec.axes[axes[at]].count.clone());
    let home = resolver.spec.axes[axes[1]].parent;
    if !resolver.spec.is_fixed_in(home, &columns) {
        let fix = "lay it out as g[n][n]; a `validator` can check that lists of neighbours agree";
        return call.refuse("`symmetric` is for a square matrix, whose rows have one length", fix);
    }
    if columns != rows {
        resolver.add_rule(columns.with(Op::Equal, rows), call.span, false)?;
    }
    let place = (resolver.axes_of(call)?.0, home);
    resolver.spec.facts.push(Fact::new(Symmetric, &call.vars, place, call.span));
    Ok(())
}

/// Each cell below the diagonal, with its mirror image.
fn mirrored(cells: usize) -> impl Iterator<Item = (usize, usize)> {
    let side = cells.isqrt();
    (0..side).flat_map(move |row| (0..row).map(move |at| (row * side + at, at * side + row)))
}

impl Claim for Symmetric {
    fn form(&self) -> Form {
        Form::default()
    }

    fn check(&self, table: &Table) -> Result<(), Breach> {
        if table.len().isqrt().pow(2) != table.len() {
            return Err(Breach::of_all("the grid is not square"));
        }
        let unlike =
            mirrored(table.len()).find(|&(cell, image)| table.compare(cell, image).is_ne());
        Breach::at(unlike.map(|pair| pair.0), "differs from its mirror image")
    }

    fn cpp(&self) -> String {
        "size_t side = 0;
    while (side * side < rows.size()) side++;
    require(side * side == rows.size());
    for (size_t i = 0; i < rows.size(); i++) require(rows[i] == rows[i % side * side + i / side]);"
            .into()
    }

    fn repair(&self, table: &mut Table, _: &mut Dice) {
        let cells = &mut table.key_mut(0).numbers;
        mirrored(cells.len()).for_each(|(cell, image)| cells[cell] = cells[image]);
    }
}
