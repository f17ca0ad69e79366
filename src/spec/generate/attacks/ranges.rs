//! Ranges against structures that are quick only while they overlap little, or merge.

use itertools::Itertools;

use super::{Target, family};
use crate::random::Dice;
use crate::spec::analysis::Analysis;
use crate::spec::edit::Draft;
use crate::spec::generate::{RangeStyle, Shape, styles};
use crate::spec::model::{Spec, VarId};

const LEAST_LENGTH: i128 = 1000;

pub fn shapes(spec: &Spec, analysis: &Analysis) -> Vec<Shape> {
    let is_range = |&(first, last, _): &(VarId, VarId, i128)| {
        analysis.bounds[last].size() >= LEAST_LENGTH
            && !spec.is_laid(first)
            && !analysis.is_size[first]
            && !analysis.is_size[last]
    };
    let pairs = spec.range_pairs().filter(is_range).take(3).collect_vec();
    let mut shapes = Vec::new();
    for &(first, last, _) in pairs.iter().filter(|_| pairs.len() > 1) {
        let purpose =
            "The ranges of one kind are as short as can be, and the others span nearly everything";
        let mut shape = family(
            &format!("short-{}-among-long", spec.vars[first].name),
            1,
            purpose,
            &[first, last],
            shortest,
        );
        shape.recipe.ranges = Some(RangeStyle::Long);
        shapes.push(shape);
    }
    let purpose = "Each range lies inside the one before it";
    shapes.extend(
        pairs.first().map(|pair| family("nested-ranges", 1, purpose, &[pair.0, pair.1], nested)),
    );
    shapes
}

fn shortest(
    draft: &mut Draft,
    [first, last, _]: [VarId; 3],
    _: usize,
    dice: &mut Dice,
) -> Option<()> {
    let (first, last) = (Target::of(draft, first)?, Target::of(draft, last)?);
    let starts = first.rows.iter().map(|_| styles::uniform(dice, first.range)).collect_vec();
    first.fill(draft, starts.iter().copied())?;
    last.fill(draft, starts.iter().map(|start| start + last.range.low - first.range.low))
}

fn nested(draft: &mut Draft, [first, last, _]: [VarId; 3], _: usize, _: &mut Dice) -> Option<()> {
    let (first, last) = (Target::of(draft, first)?, Target::of(draft, last)?);
    let half = (last.range.high - first.range.low - 1) / 2;
    let inset = |at: i128| styles::share(half, at, first.count());
    first.fill(draft, (0..).map(|at| first.range.low + inset(at)))?;
    last.fill(draft, (0..).map(|at| last.range.high - inset(at)))
}
