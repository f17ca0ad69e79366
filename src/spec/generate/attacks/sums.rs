//! Lopsided ways to spend a bound on a sum, on a product, or on a part of a whole.

use itertools::Itertools;

use super::{Lay, Target, family};
use crate::random::Dice;
use crate::spec::analysis::Analysis;
use crate::spec::column::Pool;
use crate::spec::edit::Draft;
use crate::spec::facts::{Fact, Graph};
use crate::spec::generate::{GraphStyle, Labels, Shape, Style, styles};
use crate::spec::interval::Interval;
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
    let is_tree =
        spec.facts.iter().filter_map(Fact::claim_as).any(|graph: &Graph| graph.demands.is_forest);
    if let Some(&part) = analysis.parts(spec).first() {
        shapes.extend(of_part(spec, analysis, part, is_tree));
    }
    // A budget with room for many items, as in a knapsack.
    let budget = |var| {
        Some((
            var,
            analysis.bounding_size(spec, var).filter(|&one| bounds[one].high >= LEAST_TOTAL)?,
        ))
    };
    if let Some((cost, budget)) = analysis.free_columns(spec).into_iter().find_map(budget) {
        let purpose = "Values are so small that their bound, at its greatest, has room for half of them together";
        let mut shape =
            family(&format!("cheap-{}", spec.vars[cost].name), 1, purpose, &[cost], cheap)
                .aimed(budget, bounds[budget].high);
        shape.recipe.graph = is_tree.then_some(GraphStyle::Binary);
        shapes.push(shape);
    }
    shapes
}

/// Work that grows with both a part and the rest is greatest at the half, or else at the root.
fn of_part(spec: &Spec, analysis: &Analysis, part: VarId, is_tree: bool) -> Vec<Shape> {
    let (own, most) = (&spec.vars[part], analysis.bounds[part].high);
    let is_array = |&var: &VarId| {
        let array = &spec.vars[var];
        array.dimensions == 1
            && spec.axes[array.axis].parent == own.axis
            && !spec.is_word(var)
            && spec.is_value(var)
            && !spec.is_distinct(var)
            && !spec.lists_parents(var)
    };
    let array = spec.var_ids().find(is_array);
    let shape = |name: &str, count, purpose, lay, value, style| {
        let mut shape = family(
            &name.replace('*', &own.name),
            count,
            purpose,
            &[array.unwrap_or(part), part],
            lay,
        )
        .aimed(part, value);
        shape.recipe.style = Some(style);
        shape
    };
    let [half, root] = [
        "A value that a size bounds is at half its greatest",
        "A value that a size bounds is at the root of its greatest",
    ];
    let [two, cycle] = [
        "A value that a size bounds is at its root, and an array holds its two least values",
        "An array repeats, with a value that a size bounds as its period",
    ];
    let (keep, built): (Lay, _) = (|_, _, _, _| Some(()), array.iter().len());
    let mut greatest = shape(
        "half-*-greatest",
        analysis.is_size[part].into(),
        half,
        keep,
        most / 2,
        Style::Greatest,
    );
    // In a tree, the greatest vertices are then the leaves of a broom.
    (greatest.recipe.graph, greatest.recipe.labels) =
        is_tree.then_some((GraphStyle::Broom, Labels::InOrder)).unzip();
    vec![
        greatest,
        shape("half-*", 1, half, keep, most / 2, Style::Uniform),
        shape("root-*", 1, root, keep, most.isqrt(), Style::Uniform),
        shape("root-*-two-values", built, two, two_least, most.isqrt(), Style::Uniform),
        shape("long-period-*", built, cycle, in_period, most / 3, Style::Least),
        shape("short-period-*", built, cycle, in_period, most.isqrt().isqrt(), Style::Least),
    ]
}

/// Fills an array with the values at `positions` among those that it may hold, which are so many.
fn arrange(
    draft: &mut Draft,
    var: VarId,
    positions: impl FnOnce(i128, usize) -> Vec<i128>,
) -> Option<()> {
    let target = Target::of(draft, var)?;
    let pool = Pool::whole(draft.spec(), var, target.range);
    let positions = positions(pool.range.size(), target.rows.len()).into_iter().cycle();
    target.fill(draft, positions.map(|at| pool.value(pool.range.low + at)))
}

fn two_least(draft: &mut Draft, [var, ..]: [VarId; 3], _: usize, dice: &mut Dice) -> Option<()> {
    arrange(draft, var, |_, rows| (0..rows).map(|_| dice.between(0, 1)).collect())
}

fn in_period(
    draft: &mut Draft,
    [var, part, _]: [VarId; 3],
    _: usize,
    dice: &mut Dice,
) -> Option<()> {
    let period = *draft.values(part).first()?;
    arrange(draft, var, |choices, _| {
        let mut first = (0..period).map(|at| at % choices).collect_vec();
        dice.shuffle(&mut first);
        first
    })
}

fn cheap(draft: &mut Draft, [var, ..]: [VarId; 3], _: usize, dice: &mut Dice) -> Option<()> {
    arrange(draft, var, |choices, rows| {
        (0..rows * usize::from(rows >= 20))
            .map(|_| dice.between(0, 4 * choices / rows as i128))
            .collect()
    })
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
