//! Rows whose values go together: two that trade off or keep in step, and versions that form a chain.

use itertools::Itertools;

use super::{Lay, Target, family};
use crate::random::Dice;
use crate::spec::analysis::Analysis;
use crate::spec::edit::Draft;
use crate::spec::generate::{Lines, Shape, styles};
use crate::spec::interval::Interval;
use crate::spec::model::{AxisId, Expr, Kind, ROOT, Reference, Spec, VarId};

/// With fewer rows or values, mixed draws come upon these shapes anyway.
const LEAST_SIZE: i128 = 20;
/// A number with no more values than this may tell the kinds of operation apart.
const MAX_KINDS: i128 = 4;

/// For two numbers of each item, such as a weight and a worth.
pub fn pairs(spec: &Spec, analysis: &Analysis) -> Vec<Shape> {
    let is_free = |&var: &VarId| {
        let is_alone = |other: &VarId| *other == var || spec.vars[*other].axis == ROOT;
        let rules = spec.rules.iter().map(|rule| rule.holds.vars());
        analysis.bounds[var].size() >= LEAST_SIZE
            && analysis.is_array(spec, var)
            && spec.vars[var].dimensions < 2
            && spec.listed(var).is_none()
            && spec.sum_of(var).is_none()
            && spec.facts_with(var).all(|fact| fact.form.is_distinct && !fact.form.places_points)
            && rules.filter(|vars| vars.contains(&var)).flatten().all(|other| is_alone(&other))
    };
    let count = |var: VarId| &spec.axes[spec.vars[var].axis].count;
    let mut pairs = analysis.free_columns(spec).into_iter().filter(is_free).tuple_windows();
    let Some((a, b)) = pairs.find(|&(a, b)| count(a) == count(b)) else { return Vec::new() };
    let all: [(_, _, _, Lay); 3] = [
        (
            "pairs-opposed",
            1,
            "One number rises as the other falls, so that no row beats another in both",
            |draft, vars, _, dice| along(draft, vars, dice, |at, last| (last - at, last)),
        ),
        (
            "pairs-in-step",
            1,
            "One number grows in proportion to the other, so that no row is a better buy",
            |draft, vars, _, dice| along(draft, vars, dice, |at, last| (at, last)),
        ),
        (
            "pairs-on-a-parabola",
            2,
            "The rows lie on a parabola, so that as lines or as points very many are on their hull",
            |draft, vars, turn, dice| {
                along(draft, vars, dice, |at, last| {
                    let (height, top) = ((2 * at - last).pow(2), last.pow(2));
                    (if turn == 0 { height } else { top - height }, top)
                })
            },
        ),
    ];
    let shape = |(name, count, purpose, lay)| family(name, count, purpose, &[a, b], lay);
    all.into_iter().map(shape).collect()
}

/// Draws the first number. `curve` gets its place in its range, and gives the second's as a fraction.
fn along(
    draft: &mut Draft,
    [a, b, _]: [VarId; 3],
    dice: &mut Dice,
    curve: impl Fn(i128, i128) -> (i128, i128),
) -> Option<()> {
    let (a, b) = (Target::of(draft, a)?, Target::of(draft, b)?);
    (a.count() >= LEAST_SIZE && a.count() == b.count()).then_some(())?;
    let last = (a.range.size() - 1).min(1 << 62);
    let range = Interval::new(0, last);
    let mut places = Vec::from_iter(a.rows.iter().map(|_| styles::uniform(dice, range)));
    if draft.spec().is_key(a.var) && range.size() >= a.count() {
        styles::make_distinct(dice, &mut places, range);
    }
    let spread = |target: &Target, (part, whole)| {
        target.range.low + styles::share(target.range.size() - 1, part, whole)
    };
    a.fill(draft, places.iter().map(|&at| spread(&a, (at, last))))?;
    b.fill(draft, places.iter().map(|&at| spread(&b, curve(at, last))))
}

/// For operations of several kinds, each on the version that an earlier one left.
pub fn versions(spec: &Spec, analysis: &Analysis) -> Vec<Shape> {
    let shape = |axis: AxisId| {
        let is_kind = |&var: &VarId| {
            spec.vars[var].kind == Kind::Selector
                || spec.vars[var].axis == axis
                    && spec.is_value(var)
                    && (2..=MAX_KINDS).contains(&analysis.bounds[var].size())
        };
        let kind = spec.members(axis).into_iter().find(is_kind)?;
        pointers(spec, axis).next()?;
        let purpose = "The first operations form one chain of versions, and the rest ask for its two ends in turn";
        let mut shape = family("versions-far-apart", 1, purpose, &[kind], far_apart);
        shape.recipe.lines = Some(Lines::InTurn);
        Some(shape)
    };
    (1..spec.axes.len()).find_map(shape).into_iter().collect()
}

/// The numbers of a row that its position bounds, each with its greatest value and what that lacks of it.
fn pointers(spec: &Spec, axis: AxisId) -> impl Iterator<Item = (VarId, &Expr, i128)> {
    let is_position = move |bound: &Expr| matches!(bound.all_references()[..], [Reference::Position(own)] if spec.rows_of(own) == axis);
    spec.rules.iter().filter_map(move |rule| match rule.holds.as_order()? {
        (&Expr::Var(var), bound, gap) if is_position(bound) => Some((var, bound, gap)),
        _ => None,
    })
}

fn far_apart(draft: &mut Draft, [kind, ..]: [VarId; 3], _: usize, _: &mut Dice) -> Option<()> {
    let (spec, kinds) = (draft.spec(), Target::of(draft, kind)?);
    (kinds.count() >= LEAST_SIZE).then_some(())?;
    // Alternative lines have been drawn in turn already.
    if spec.vars[kind].kind != Kind::Selector {
        let ends = [kinds.range.low, kinds.range.high];
        kinds.fill(draft, (0..).map(|at| ends[usize::from(2 * at >= kinds.count())]))?;
    }
    let (axis, document) = (spec.vars[kind].axis, &mut draft.document);
    let chain =
        kinds.rows.iter().position(|&row| document.numbers[kind][row] != kinds.range.low)?;
    for (var, bound, gap) in pointers(spec, axis) {
        for (at, &row) in kinds.rows.iter().enumerate() {
            document.go_to(spec, axis, kinds.rows[at.min(chain)]);
            let latest = document.evaluate(spec, bound)? - gap;
            let value = if at > chain && at % 2 == 0 {
                draft.format.analysis.bounds[var].low
            } else {
                latest
            };
            document.numbers[var].get_mut(row).into_iter().for_each(|own| *own = value);
        }
    }
    Some(())
}
