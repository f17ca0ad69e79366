//! Fills a test set with the cases least like those that it has, against the mistakes that nobody has made yet.

use std::collections::HashMap;

use anyhow::Result;
use itertools::Itertools;

use super::{Budget, Choice};
use crate::corpus::Case;
use crate::problem::{CasePlan, Problem};
use crate::spec::Tier;

/// What tells a case from others.
#[derive(Default)]
pub struct Candidate {
    /// Of its input and its answer.
    pub bytes: u64,
    /// The subtask that it was made for, and its tier if the spec made it.
    pub(super) stratum: (Option<String>, Option<usize>),
    /// Its family, its answer, and its input's order of magnitude.
    pub(super) traits: [String; 3],
    /// What makes it likelier to expose something: it is built to, or it asks many questions.
    pub(super) edge: f64,
}

pub fn candidates(problem: &Problem, cases: &[Case]) -> Result<Vec<Candidate>> {
    let plans: HashMap<String, &CasePlan> =
        problem.cases.iter().flat_map(|plan| plan.names().map(move |name| (name, plan))).collect();
    let candidate = |case: &Case| {
        let shape = plans
            .get(&case.name)
            .and_then(|plan| plan.derived())
            .map(|(derived, _)| &derived.shape);
        let (answer, family) =
            (case.answer_data(), case.name.trim_end_matches(|c: char| c.is_ascii_digit()));
        let is_aimed = shape.is_some_and(|shape| shape.is_attack() || shape.quest.is_some());
        let is_tiny = shape.is_some_and(|shape| shape.tier != Tier::Max);
        Ok(Candidate {
            bytes: case.input_bytes + answer.size()?,
            stratum: (case.rules.group.clone(), shape.map(|shape| shape.tier as usize)),
            traits: [
                family.into(),
                answer.sha256()?,
                (case.input_bytes.max(1).ilog2() / 2).to_string(),
            ],
            edge: 0.3 * f64::from(is_aimed)
                + 0.1 * f64::from(is_tiny) * (answer.size()? as f64).ln_1p(),
        })
    };
    cases.iter().map(candidate).collect()
}

/// The strata take turns by their shares, and each gives the case that is newest for its size.
pub fn next(candidates: &[Candidate], choice: &Choice, aim: Budget) -> Option<usize> {
    let chosen = || choice.cases.keys().map(|&at| &candidates[at]);
    let taken = chosen().map(|one| &one.stratum).counts();
    let seen = chosen().flat_map(|one| one.traits.iter().enumerate()).counts();
    let fair_bytes = aim.bytes.saturating_sub(choice.bytes) as f64
        / aim.cases.saturating_sub(choice.cases.len()) as f64;
    let worth = |one: &Candidate| {
        // Edge, small and greatest cases, or the setter's generators'.
        let share = one.stratum.1.map_or(4.0, |tier| [1.5, 4.0, 5.0][tier]);
        let turn = share / (1 + taken.get(&one.stratum).unwrap_or(&0)) as f64;
        let novelty: f64 = one
            .traits
            .iter()
            .enumerate()
            .map(|own| 1.0 / (1 + seen.get(&own).unwrap_or(&0)) as f64)
            .sum();
        (turn, (novelty + one.edge) / (1.0 + one.bytes as f64 / (8.0 * fair_bytes + 1.0)))
    };
    let open = candidates
        .iter()
        .enumerate()
        .filter(|(at, one)| !choice.cases.contains_key(at) && choice.has_room(one, aim));
    // Of equals the first is taken, since a spec's families are in order of worth.
    open.map(|(at, one)| (at, worth(one)))
        .min_by(|(_, a), (_, b)| b.0.total_cmp(&a.0).then(b.1.total_cmp(&a.1)))
        .map(|(at, _)| at)
}
