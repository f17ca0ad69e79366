//! Edits an input by its structure. Growing, climbing, hardening and shrinking share these moves:
//! [`select`](Draft::select) for what a size counts, the styles for values, and
//! [`finish`](Draft::finish), which repairs what either has broken.

mod copier;
mod growth;
mod mutation;
mod repair;
mod replay;
mod selection;
mod ways;

use std::borrow::Cow;

pub use self::growth::Growth;
pub use self::mutation::Reach;
pub use self::selection::{Item, Links, Selection};
use itertools::Itertools;

use super::document::Document;
use super::format::SpecFormat;
use super::model::{AxisId, Kind, ROOT, Spec, VarId};
use super::printer;
use super::solver::Domains;
use crate::format::InputFormat;
use crate::random::Dice;

/// An input that is being edited, and so may break a rule.
#[derive(Clone)]
pub struct Draft<'a> {
    pub(super) format: &'a SpecFormat,
    pub(super) document: Document,
}

impl<'a> Draft<'a> {
    pub(super) fn spec(&self) -> &'a Spec {
        &self.format.spec
    }

    pub fn text(&mut self) -> Vec<u8> {
        printer::print(self.spec(), &mut self.document)
    }

    /// Its text, if it is valid or can be repaired.
    pub fn finish(&mut self, dice: &mut Dice) -> Option<Vec<u8>> {
        self.valid_text().or_else(|| self.repaired(dice))
    }

    pub(super) fn repaired(&mut self, dice: &mut Dice) -> Option<Vec<u8>> {
        self.repair(dice).then(|| self.valid_text())?
    }

    pub fn valid_text(&mut self) -> Option<Vec<u8>> {
        Some(self.text()).filter(|text| self.format.validate(&mut &text[..]).is_ok())
    }

    /// The rows in which `var` has a value.
    pub(super) fn rows(&self, var: VarId) -> Vec<usize> {
        let (spec, Document { numbers, spans, .. }) = (self.spec(), &self.document);
        let within = |mut rows: Vec<usize>, axis: AxisId| match spec.selection(axis) {
            Some((selector, kind)) => {
                // Kinds are often random, and then a branch on each row would cost more than all else.
                let mut kept = 0;
                for at in 0..rows.len() {
                    rows[kept] = rows[at];
                    kept += usize::from(numbers[selector].get(rows[at]) == Some(&kind));
                }
                rows.truncate(kept);
                rows
            }
            None => {
                let mut inner = Vec::new();
                rows.into_iter()
                    .filter_map(|row| spans[axis].get(row))
                    .for_each(|span| inner.extend(span.clone()));
                inner
            }
        };
        spec.path(ROOT, spec.vars[var].axis).into_iter().fold(vec![0], within)
    }

    /// The sizes, and the lengths of the words that are too short to be sizes.
    pub(super) fn resizable(&self) -> Vec<VarId> {
        let (spec, is_size) = (self.spec(), &self.format.analysis.is_size);
        spec.var_ids().filter(|&var| is_size[var] || spec.word_of(var).is_some()).collect()
    }

    /// The rows of `var` in the first array or repeat that holds it. The document is left at them.
    pub(super) fn first_span(&mut self, var: VarId) -> Vec<usize> {
        let (spec, axis) = (self.spec(), self.spec().vars[var].axis);
        let Some(&first) = self.rows(var).first() else { return Vec::new() };
        self.document.go_to(spec, axis, first);
        self.document.rows(spec, spec.outside(axis, 1).unwrap_or(ROOT), axis)
    }

    /// The first tree that `var` lists the parents of, as each parent with its child.
    pub(super) fn parent_edges(&mut self, var: VarId) -> Option<Vec<(i128, i128)>> {
        let (spec, rows) = (self.spec(), self.first_span(var));
        let (first_child, mark) = match spec.facts_of(var).find(|fact| fact.form.unlisted.is_some())
        {
            Some(fact) => {
                let given = self.document.evaluate_all(spec, &fact.form.given)?;
                (given[0] + 1 - rows.len() as i128, given.get(1).copied())
            }
            None => (self.format.analysis.bounds[var].low + 1, None),
        };
        let edges = rows.into_iter().map(|row| self.document.numbers[var][row]).zip(first_child..);
        Some(edges.filter(|edge| Some(edge.0) != mark).collect())
    }

    /// The edges of the first graph in which `var` lists each vertex's neighbours. One that both its ends list stands once.
    pub(super) fn listed_edges(&mut self, var: VarId) -> Vec<(i128, i128)> {
        let (spec, first) = (self.spec(), self.format.analysis.first_vertex(self.spec(), var));
        let inner = spec.vars[var].axis;
        let vertices =
            self.document.spans[spec.axes[inner].parent].first().cloned().unwrap_or(0..0);
        let lists = self.document.spans[inner][vertices].iter().zip(first..);
        let values = &self.document.numbers[var];
        let edges = lists.flat_map(|(list, from)| {
            values[list.clone()].iter().map(move |&to| (from.min(to), from.max(to)))
        });
        edges.unique().collect()
    }

    /// All the values of a number.
    pub(super) fn values(&self, var: VarId) -> Cow<'_, [i128]> {
        let (spec, Document { numbers, spans, .. }) = (self.spec(), &self.document);
        let path = spec.path(ROOT, spec.vars[var].axis);
        if path.iter().any(|&axis| spec.axes[axis].is_branch) {
            return self.rows(var).into_iter().map(|row| numbers[var][row]).collect();
        }
        let end = |rows: usize, axis: AxisId| Some(spans[axis].get(rows.checked_sub(1)?)?.end);
        Cow::Borrowed(&numbers[var][..path.into_iter().try_fold(1, end).unwrap_or(0)])
    }

    /// How many values and letters it holds.
    pub fn volume(&self) -> i128 {
        let count = |var: VarId| match self.spec().vars[var].kind {
            Kind::Total { .. } | Kind::SoFar { .. } | Kind::Word { .. } => 0,
            Kind::Length => self.values(var).iter().sum(),
            _ => self.values(var).len() as i128,
        };
        self.spec().var_ids().map(count).sum()
    }

    /// The ranges that the values outside a row of `axis`, and its sizes, leave for the rest.
    pub(super) fn ranges(&mut self, axis: AxisId, row: usize) -> Domains {
        let (SpecFormat { spec, analysis, .. }, mut solver) = (self.format, self.format.solver());
        let (mut ranges, home) = (analysis.bounds.clone(), spec.outside(axis, 1));
        self.document.go_to(spec, axis, row);
        solver.single_row = home.unwrap_or(ROOT);
        for var in spec.var_ids().filter(|&var| spec.is_drawn(var)) {
            let own = spec.vars[var].axis;
            if home.map_or(own == ROOT && analysis.is_size[var], |home| spec.is_within(home, own)) {
                let value = self.document.number(spec, var).unwrap_or(ranges[var].low);
                (ranges[var].low, ranges[var].high) = (value, value);
            }
        }
        if solver.propagate(&mut ranges) { ranges } else { analysis.bounds.clone() }
    }
}
