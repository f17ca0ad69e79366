//! The names along which an input can be large, and how far one input goes along each.

use std::io::BufRead;

use super::analysis::Analysis;
use super::format::SpecFormat;
use super::model::{AxisId, Expr, Spec, VarId};

/// Any brute force must manage such sizes, and values so far from the least that they can be.
pub const TINY_SIZE: i128 = 4;
const TINY_VALUE: i128 = 30;

pub struct Dimension {
    pub name: String,
    pub(super) var: VarId,
    pub is_size: bool,
    /// It is the number of tests in an input.
    pub counts_tests: bool,
    /// How far a tiny input goes, and how far any can, in whole units from zero.
    pub tiny: i128,
    pub most: i128,
}

impl Analysis {
    /// The repeat whose rows are separate tests. Rows of plain values are so only under a count called `t`.
    pub(super) fn packed_axis(&self, spec: &Spec) -> Option<AxisId> {
        let (count, axis) = spec.sole_repeat()?;
        self.tests_axis(spec).or(spec.counts_tests(count).then_some(axis))
    }

    /// Each size, and each number that can pass a tiny one and that no size bounds.
    pub(super) fn dimensions(&self, spec: &Spec) -> Vec<Dimension> {
        let count = self.packed_axis(spec).map(|axis| spec.axes[axis].count.vars()[0]);
        let dimension =
            |var: VarId| {
                let (range, is_size) = (self.bounds[var], self.is_size[var]);
                let unit = 10_i128.pow(spec.scale_of(var));
                let (least, most) =
                    (range.nearest(0).abs() / unit, range.low.abs().max(range.high) / unit);
                let tiny = if is_size { TINY_SIZE.max(least + 2) } else { least + TINY_VALUE };
                let is_pointer =
                    spec.upper_bounds(var).flat_map(Expr::vars).any(|size| self.is_size[size]);
                let (name, counts_tests) = (spec.vars[var].name.clone(), count == Some(var));
                (is_size || spec.is_number(var) && !is_pointer && most > tiny)
                    .then_some(Dimension { name, var, is_size, counts_tests, tiny, most })
            };
        spec.var_ids().filter_map(dimension).collect()
    }
}

impl SpecFormat {
    pub fn dimensions(&self) -> &[Dimension] {
        &self.dimensions
    }

    /// How far a valid input goes along each dimension.
    pub fn extent(&self, input: &mut dyn BufRead) -> Vec<i128> {
        let extremes = self.extremes(input).unwrap_or_default();
        let reach = |one: &Dimension| {
            let (low, high) = extremes.get(one.var).copied().flatten().unwrap_or_default();
            low.abs().max(high) / 10_i128.pow(self.spec.scale_of(one.var))
        };
        self.dimensions.iter().map(reach).collect()
    }
}
