//! Lopsided ways to spend a bound on a sum, on a product, or on a part of a whole.

use itertools::Itertools;

use super::{Target, family};
use crate::random::Dice;
use crate::spec::analysis::Analysis;
use crate::spec::edit::Draft;
use crate::spec::facts::{Fact, Graph};
use crate::spec::generate::{GraphStyle, Labels, Recipe};
use crate::spec::generate::{Shape, Style, styles};
use crate::spec::interval::Interval;
use crate::spec::model::Kind;
use crate::spec::model::{Expr, Fold, Op, Spec, VarId};

const LEAST_TOTAL: i128 = 100;

pub fn shapes(spec: &Spec, analysis: &Analysis) -> Vec<Shape> {
    let (bounds, mut shapes) = (&analysis.bounds, Vec::new());
    for (total, fold, operand, over) in spec.totals() {
        let (Fold::Sum, &Expr::Var(var), [count]) =
            (fold, operand, &spec.axes[over].count.vars()[..])
        else {
            continue;
        };
        let (count, most, Interval { low, high }) = (*count, bounds[total].high, bounds[var]);
        let is_binding = most >= LEAST_TOTAL
            && low >= 0
            && most.saturating_mul(2) < bounds[count].high.saturating_mul(high);
        if !is_binding || spec.axes[over].is_branch || spec.is_distinct(var) {
            continue;
        }
        let (vars, few) = (&[var, total], (most + high - 1) / high);
        let has_roots = (few + 1..bounds[count].high).contains(&most.isqrt());
        let purpose = "The bound on the sum is spent evenly, on about as many values as its root";
        shapes.push(
            family("sum-in-roots", has_roots.into(), purpose, vars, evenly)
                .aimed(count, most.isqrt()),
        );
        if analysis.tests_axis(spec) != Some(over) || !analysis.is_size[var] {
            let purpose = "The bound on the sum is spent evenly, on as few values as can hold it";
            shapes.push(family("sum-in-few", 1, purpose, vars, evenly).aimed(count, few));
        }
        if !analysis.is_size[var] && spec.is_number(var) {
            let purpose = "One value takes what it can of the bound on the sum, and the others are at their least";
            shapes.push(
                family("sum-in-one", 1, purpose, vars, in_one).aimed(count, most / 2 / low.max(1)),
            );
            let purpose = "The bound on the sum is spent on as many different values as it allows";
            shapes.push(
                family("sum-in-steps", has_roots.into(), purpose, vars, in_steps)
                    .aimed(count, (2 * most).isqrt() - 1),
            );
        }
    }
    let rules =
        spec.rules.iter().filter(|rule| !rule.is_implied).filter_map(|rule| rule.holds.as_order());
    let products = rules.filter_map(|(side, bound, _)| {
        let operand =
            spec.totals().find(|total| *side == Expr::Var(total.0)).map_or(side, |total| total.2);
        let (Expr::Binary(Op::Mul, a, b), &Expr::Const(most @ LEAST_TOTAL..)) = (operand, bound)
        else {
            return None;
        };
        let (&Expr::Var(a), &Expr::Var(b)) = (&**a, &**b) else { return None };
        // A corpus has these for two sizes in any case.
        (a != b && !(analysis.is_size[a] && analysis.is_size[b])).then_some((a, b, most))
    });
    for (a, b, most) in products.unique().take(2) {
        let aims = [("in-first", a, most), ("in-second", b, most), ("in-roots", a, most.isqrt())];
        for (name, var, value) in aims {
            let purpose = if value == most {
                "One factor of a bounded product is at its greatest"
            } else {
                "The factors of a bounded product are as near as can be"
            };
            let mut shape =
                family(&format!("product-{name}"), 1, purpose, &[var], |_, _, _, _| Some(()))
                    .aimed(var, value);
            shape.recipe.style = Some(Style::Greatest);
            shapes.push(shape);
        }
    }
    // Work that grows with both a part and the rest is greatest at the half.
    let is_size = |var: &VarId| analysis.is_size[*var] && spec.vars[*var].kind == Kind::Integer;
    let is_part = |&var: &VarId| {
        let is_whole = |bound: &Expr| matches!(bound, Expr::Var(whole) if is_size(whole));
        bounds[var].low * 4 < bounds[var].high
            && bounds[var].high >= LEAST_TOTAL
            && spec.upper_bounds(var).any(is_whole)
    };
    if let Some(part) = spec.var_ids().filter(is_size).find(is_part) {
        let name = format!("half-{}", spec.vars[part].name);
        let purpose = "A size that another bounds is at half its greatest";
        let plain = family(&name, 1, purpose, &[part], |_, _, _, _| Some(()))
            .aimed(part, bounds[part].high / 2);
        // In a tree, the greatest vertices are then the leaves of a broom.
        let is_tree = spec
            .facts
            .iter()
            .filter_map(Fact::claim_as)
            .any(|graph: &Graph| graph.demands.is_forest);
        let (graph, labels) = is_tree.then_some((GraphStyle::Broom, Labels::InOrder)).unzip();
        let recipe = Recipe { style: Some(Style::Greatest), graph, labels, ..plain.recipe };
        shapes.push(Shape { name: format!("{name}-greatest"), recipe, ..plain.clone() });
        shapes.push(plain);
    }
    shapes
}

/// The values, and the sum that they may have.
fn target(draft: &mut Draft, [var, total, _]: [VarId; 3]) -> Option<(Target, Interval)> {
    let target = Target::of(draft, var)?;
    let sum = draft.ranges(draft.spec().vars[var].axis, target.rows[0])[total];
    Some((target, sum))
}

/// Writes `values`, with what a sum that must be exact still lacks.
fn spend(
    draft: &mut Draft,
    (target, sum): (Target, Interval),
    mut values: Vec<i128>,
    dice: &mut Dice,
) -> Option<()> {
    let wanted = sum.nearest(values.iter().sum());
    styles::make_up_sum(dice, &mut values, target.range, (wanted, 1));
    target.fill(draft, values)
}

fn evenly(draft: &mut Draft, vars: [VarId; 3], _: usize, dice: &mut Dice) -> Option<()> {
    let (target, sum) = target(draft, vars)?;
    // Sizes are drawn so, since what they count must follow them.
    if draft.format.analysis.is_size[target.var] || !draft.spec().is_number(target.var) {
        let spent: i128 =
            target.rows.iter().map(|&row| draft.document.numbers[target.var][row]).sum();
        return (2 * spent >= sum.high.min(target.range.high * target.count())).then_some(());
    }
    let values = vec![target.range.nearest(sum.high / target.count()); target.rows.len()];
    spend(draft, (target, sum), values, dice)
}

fn in_one(draft: &mut Draft, vars: [VarId; 3], _: usize, dice: &mut Dice) -> Option<()> {
    let (target, sum) = target(draft, vars)?;
    let mut values = vec![target.range.low; target.rows.len()];
    values[target.rows.len() / 2] =
        target.range.nearest(sum.high - target.range.low * (target.count() - 1));
    spend(draft, (target, sum), values, dice)
}

fn in_steps(draft: &mut Draft, vars: [VarId; 3], _: usize, dice: &mut Dice) -> Option<()> {
    let (target, sum) = target(draft, vars)?;
    let mut values = (1..=target.count()).map(|value| target.range.nearest(value)).collect_vec();
    dice.shuffle(&mut values);
    spend(draft, (target, sum), values, dice)
}
