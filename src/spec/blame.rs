//! Finds the rules to name when no input, or no draw, can meet them all.

use itertools::Itertools;

use super::mistake::{Mistake, Span};
use super::model::{AxisId, Kind, Reference, Rule, Spec, VarId};
use super::solver::Solver;

/// The places of the rules and facts, each once, in the spec's order.
fn statements(spec: &Spec) -> Vec<Span> {
    let spans =
        spec.rules.iter().map(|rule| &rule.span).chain(spec.facts.iter().map(|one| &one.span));
    spans.cloned().sorted_by_key(|span| (span.start, span.end)).dedup().collect()
}

/// Those of them that say more than one value's bounds, and so may stand in a draw's way. They
/// name some value that is `wanted`, or a total of it.
pub fn ties(spec: &Spec, wanted: &dyn Fn(VarId) -> bool) -> Vec<Span> {
    let is_tie = |rule: &&Rule| {
        let own =
            rule.holds.all_references().into_iter().filter(|&one| spec.home(one) == rule.axis);
        let is_plain = |one| matches!(one, Reference::Var(var, 0) if spec.is_drawn(var));
        !(rule.holds.as_order().is_some() && own.into_iter().all_equal_value().is_ok_and(is_plain))
    };
    let rules = spec
        .rules
        .iter()
        .filter(|rule| !rule.is_implied)
        .filter(is_tie)
        .map(|rule| (&rule.span, rule.holds.vars()));
    let all = rules.chain(spec.facts.iter().map(|fact| (&fact.span, fact.vars.clone())));
    let tied = all.filter(|one| names(spec, &one.1, wanted)).map(|one| one.0).collect_vec();
    statements(spec).into_iter().filter(|span| tied.contains(&span)).collect()
}

fn names(spec: &Spec, vars: &[VarId], wanted: &dyn Fn(VarId) -> bool) -> bool {
    vars.iter().any(|&var| match &spec.vars[var].kind {
        Kind::Total { operand, .. } => names(spec, &operand.vars(), wanted),
        Kind::SoFar { .. } => true,
        _ => wanted(var),
    })
}

/// A set of statements that `fails` without the others, and from which none can be left out.
fn culprits(spec: &Spec, fails: impl Fn(&Solver) -> bool) -> Vec<Span> {
    let mut blamed = statements(spec);
    for candidate in blamed.clone().iter().take(200) {
        if fails(&Solver::new(spec, &|span| span == candidate || !blamed.contains(span))) {
            blamed.retain(|span| span != candidate);
        }
    }
    blamed
}

/// Why no input can have a row of `axis`. `inputs` says which inputs those are.
pub fn impossible(spec: &Spec, axis: AxisId, inputs: &str) -> Mistake {
    let spans = culprits(spec, |solver| !solver.allows_row(axis, &mut solver.statics.clone()));
    let message = format!("no {inputs} can satisfy these rules together");
    Mistake::among(spans, message, "correct or remove one of them")
}
