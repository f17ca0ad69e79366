//! What a shipped test set must keep of its corpus.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use itertools::Itertools;

use super::{Need, Rank};
use crate::corpus::Case;
use crate::engine::Engine;
use crate::judge::Group;
use crate::judge::{Results, Scoreboard, SolutionResult};
use crate::problem::{CaseSource, Problem};
use crate::search::harden::{Fate, Subject};

/// Times and sizes within this share of the greatest count as the greatest, since runs are noisy.
const NEAR: f64 = 0.9;

fn near_greatest(values: impl Iterator<Item = (usize, f64)> + Clone) -> Vec<usize> {
    let most = values.clone().map(|one| one.1).fold(0.0, f64::max);
    values.filter(|one| one.1 >= NEAR * most).map(|one| one.0).collect()
}

/// The setter's own cases, those that searches found, and each group's bounds and greatest size.
pub fn of_corpus(
    engine: &Engine,
    problem: &Problem,
    cases: &[Case],
    board: Option<&Scoreboard>,
) -> Result<Vec<Need>> {
    let positions: HashMap<_, _> = cases.iter().map(|case| &case.name).zip(0..).collect();
    let mut needs: BTreeMap<(Rank, String, &str), Vec<usize>> = BTreeMap::new();
    for (plan, &at) in
        problem.cases.iter().filter_map(|plan| Some((plan, positions.get(&plan.name)?)))
    {
        let key = match &plan.source {
            _ if problem.is_sample(&plan.name) => (Rank::Own, "a sample".into(), &*plan.name),
            _ if plan.is_own() => (Rank::Own, "the setter's own".into(), &*plan.name),
            _ if plan.is_found() => (Rank::Found, "a search found it".into(), &*plan.name),
            CaseSource::Generated { family, .. } if !plan.is_derived() => {
                (Rank::Found, format!("of the setter's family {}", family.name), "")
            }
            _ => continue,
        };
        needs.entry(key).or_default().push(at);
    }
    for Group { place, rules, members } in Group::all(board, cases.len()) {
        let largest = near_greatest(members.iter().map(|&at| (at, cases[at].input_bytes as f64)));
        needs.insert((Rank::Extreme, format!("of the greatest size{place}"), ""), largest);
        if board.is_some() {
            needs.insert((Rank::Verdict, format!("a case{place}"), ""), members.clone());
        }
        let Some(format) =
            rules.and_then(|rules| rules.format.as_ref()).or(problem.format.as_ref())
        else {
            continue;
        };
        let bounds = engine
            .map(&members, |_, &at| Ok(format.bounds(&mut cases[at].input_data().open()?)?))?;
        for (&at, bounds) in members.iter().zip(bounds) {
            for (bound, _) in bounds.into_iter().filter(|bound| bound.1).unique() {
                needs
                    .entry((Rank::Extreme, format!("has {bound}{place}"), ""))
                    .or_default()
                    .push(at);
            }
        }
    }

    Ok(needs.into_iter().map(|((rank, why, _), cases)| Need { rank, why, cases }).collect())
}

/// The slowest case of each solution that passes, and two against each other one in every group that it fails.
pub fn of_solutions(results: &Results, board: Option<&Scoreboard>) -> Vec<Need> {
    let (mut needs, groups) = (Vec::new(), Group::all(board, results.cases.len()));
    for result in results.solutions.iter().filter(|result| !result.outcomes.is_empty()) {
        let name = result.solution.name();
        if result.failures().next().is_none() && !result.is_short() {
            let cases =
                near_greatest(result.outcomes.iter().map(|(&at, run)| (at, run.cpu.as_secs_f64())));
            needs.push(Need { rank: Rank::Extreme, why: format!("the slowest for {name}"), cases });
        }
        for Group { place, members, .. } in &groups {
            let cases = rejections(result, members, board);
            let ranks = [(Rank::Verdict, ""), (Rank::SecondRejection, " again")]
                .into_iter()
                .take(cases.len());
            needs.extend(ranks.map(|(rank, again)| Need {
                rank,
                why: format!("rejects {name}{place}{again}"),
                cases: cases.clone(),
            }));
        }
    }
    needs
}

/// The cases on which it loses points. Where some give its declared verdict, only those.
fn rejections(
    result: &SolutionResult,
    members: &[usize],
    board: Option<&Scoreboard>,
) -> Vec<usize> {
    let is_short = |at: &usize| {
        result.outcomes.get(at).is_some_and(|run| {
            run.failure.is_some()
                || run.credit.is_some_and(|credit| credit.is_below(None))
                || board.is_some_and(|board| board.loses_points(*at, run))
        })
    };
    let is_declared = |at: &usize| {
        result
            .expected
            .is_some_and(|one| one.verdicts.required.contains(result.outcomes[at].verdict()))
    };
    let all = members.iter().copied().filter(is_short).collect_vec();
    Some(all.iter().copied().filter(is_declared).collect_vec())
        .filter(|declared| !declared.is_empty())
        .unwrap_or(all)
}

pub fn of_mutants(subjects: &[Subject], cases: &[Case]) -> Vec<Need> {
    let need = |subject: &Subject| {
        let Fate::Rejected { case, .. } = &subject.fate else { return None };
        let at = cases.iter().position(|one| one.name == *case)?;
        Some(Need {
            rank: Rank::Mutant,
            why: format!("rejects {}", subject.title()),
            cases: vec![at],
        })
    };
    subjects.iter().filter_map(need).collect()
}
