//! Recognises what a spec's values stand for: tests, edges, ranges and parents.

use crate::spec::analysis::{Analysis, is_drawn};
use crate::spec::model::{AxisId, Claim, Expr, Kind, ROOT, Reference, Spec, VarId};

/// The arrays and repeats in one row of `axis`, those of its branches too.
pub fn inner_axes(spec: &Spec, axis: AxisId) -> Vec<AxisId> {
    (1..spec.axes.len())
        .filter(|&inner| {
            !spec.axes[inner].is_branch && spec.rows_of(spec.axes[inner].parent) == axis
        })
        .collect()
}

/// The variables that are drawn for each row of `axis`. A word stands there as its length.
pub fn members(spec: &Spec, axis: AxisId) -> Vec<VarId> {
    (0..spec.vars.len())
        .filter(|&var| is_drawn(spec, var) && spec.rows_of(spec.vars[var].axis) == axis)
        .collect()
}

/// The repeat of a multi-test input: all that the input holds, with sizes of its own in each row.
pub fn tests_axis(spec: &Spec, analysis: &Analysis) -> Option<AxisId> {
    let ([count], [axis]) = (&members(spec, ROOT)[..], &inner_axes(spec, ROOT)[..]) else {
        return None;
    };
    let has_sizes = members(spec, *axis).iter().any(|&var| analysis.is_size[var]);
    (spec.axes[*axis].count == Expr::Var(*count) && has_sizes).then_some(*axis)
}

/// The pairs of a row's values that a rule puts in order, each with the least gap between them.
pub fn ordered_pairs(spec: &Spec, axis: AxisId) -> Vec<(VarId, VarId, i128)> {
    let is_here = |var: VarId| spec.rows_of(spec.vars[var].axis) == axis && is_drawn(spec, var);
    let pairs = spec.rules.iter().filter_map(|rule| match rule.holds.as_order()? {
        (Expr::Var(low), Expr::Var(high), gap) if is_here(*low) && is_here(*high) => {
            Some((*low, *high, gap))
        }
        _ => None,
    });
    pairs.collect()
}

/// The sizes that bound `var` from above, so that it probably points to a row or a vertex.
pub fn bounding_size(spec: &Spec, analysis: &Analysis, var: VarId) -> Option<VarId> {
    let uppers = |var: VarId| {
        let orders = spec.rules.iter().filter_map(|rule| rule.holds.as_order());
        orders.filter(move |(low, ..)| **low == Expr::Var(var)).flat_map(|(_, high, _)| high.vars())
    };
    let mut candidates = uppers(var).chain(uppers(var).flat_map(uppers));
    candidates.find(|&size| {
        size != var
            && spec.vars[size].axis != spec.vars[var].axis
            && (analysis.is_size[size] || spec.vars[size].axis == ROOT)
    })
}

/// The ends of the edges that the rows of `axis` are, by a fact or by their looks.
pub fn edge_pair(spec: &Spec, analysis: &Analysis, axis: AxisId) -> Option<(VarId, VarId)> {
    let declared = spec
        .facts
        .iter()
        .find(|fact| matches!(fact.claim, Claim::Graph(_)) && spec.rows_of(fact.axis) == axis);
    let is_index = |var: VarId| spec.vars[var].kind == Kind::Integer && !analysis.is_size[var];
    let ordered = ordered_pairs(spec, axis);
    let looks_like_edge = |pair: &&[VarId]| {
        let [first, second] = [0, 1].map(|at| bounding_size(spec, analysis, pair[at]));
        pair.iter().all(|&var| is_index(var) && spec.vars[var].axis == axis)
            && first.is_some()
            && first == second
            && !ordered.contains(&(pair[0], pair[1], 0))
    };
    declared.map(|fact| (fact.vars[0], fact.vars[1])).or_else(|| {
        members(spec, axis).windows(2).find(looks_like_edge).map(|pair| (pair[0], pair[1]))
    })
}

/// Whether each value is bounded by its own position, as in a list of a tree's parents.
pub fn is_parent_array(spec: &Spec, var: VarId) -> bool {
    let position = Reference::Position(spec.vars[var].axis);
    let mut orders = spec.rules.iter().filter_map(|rule| rule.holds.as_order());
    orders.any(|(low, high, _)| *low == Expr::Var(var) && high.all_references() == [position])
}
