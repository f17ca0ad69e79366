//! Outcomes that are kept between runs, for `--reuse`.

use std::collections::HashMap;

use anyhow::Result;

use super::contestant::Contestant;
use super::outcome::Outcome;
use super::results::{Results, SolutionResult};
use super::verdicts::Judge;
use crate::corpus::Case;
use crate::engine::Worker;
use crate::problem::{Grader, Program, Verdict};
use crate::run::Limits;
use crate::store::cache::Cache;
use crate::store::cache::this_build;
use crate::store::hash::Key;
use crate::store::{Data, files};
use crate::tools::Tool;

const FILE_NAME: &str = "outcomes.json";
/// A run that used more of a limit than this could go the other way another time.
const NEAR_TIME: f64 = 0.5;
const NEAR_MEMORY: f64 = 0.8;

/// By [`case_key`].
pub type Known = HashMap<String, Outcome>;

/// Covers all that decides a case's outcome, but for the solution and its limits.
pub fn case_key(worker: &mut Worker, judge: &Judge, case: &Case) -> Result<String> {
    let (problem, rules) = (judge.problem, &case.rules);
    let mut key = match &case.listed {
        Some(listed) => Key::default().with(&listed.input_sha256).with(&listed.answer_sha256),
        None => {
            let input = if judge.overrides.keeps_inputs {
                Data::file(&case.input)
            } else {
                case.input_data()
            };
            Key::default().with(input.sha256()?).with(Data::file(&case.answer).sha256()?)
        }
    };
    match problem.grader_for(rules) {
        Grader::Compare(comparison) => key = key.with(format!("{comparison:?}")),
        Grader::Programs(programs) => {
            for program in programs {
                key = key.with(Tool::new(problem, program).identity(worker)?);
                let Program { role, rejects_by_any_exit, reads_trimmed, .. } = *program;
                key = key.with([role as u8, rejects_by_any_exit.into(), reads_trimmed.into()]);
            }
        }
    }
    for (name, path) in &rules.files {
        key = key.with(name.as_os_str().as_encoded_bytes()).with(Data::file(path).sha256()?);
    }
    Ok(key.with_all(&rules.arguments).name())
}

fn is_clear(outcome: &Outcome, limits: Limits) -> bool {
    !matches!(outcome.verdict(), Verdict::TimeLimit | Verdict::MemoryLimit)
        && outcome.cpu < limits.time.mul_f64(NEAR_TIME)
        && outcome.wall < limits.wall().mul_f64(NEAR_TIME)
        && (outcome.memory as f64) < limits.memory as f64 * NEAR_MEMORY
}

/// The outcomes in `timed` that stand for the solution of `now`, each with its position in `cases`.
pub fn timed_runs<'t>(
    timed: &'t Results,
    now: &SolutionResult,
    cases: &[Case],
) -> Vec<(usize, &'t Outcome)> {
    let identity = |result: &SolutionResult| {
        Some((files::normalised(result.solution.path()?), result.setup.as_ref()?.language.clone()))
    };
    let Some((then, setup)) =
        timed.solutions.iter().find(|then| identity(then) == identity(now)).zip(now.setup.as_ref())
    else {
        return Vec::new();
    };
    let place = |case: &Case| (case.name.clone(), case.input.clone(), case.answer.clone());
    let positions: HashMap<_, _> = cases.iter().map(place).zip(0..).collect();
    let clear = then.outcomes.iter().filter(|(_, outcome)| is_clear(outcome, setup.limits));
    clear
        .filter_map(|(&at, outcome)| Some((*positions.get(&place(&timed.cases[at]))?, outcome)))
        .collect()
}

/// The cache entry for one solution on one problem. A program that sees the user's environment and files has none.
pub struct Memory<'a> {
    cache: &'a Cache,
    name: String,
    limits: Limits,
}

impl<'a> Memory<'a> {
    pub fn of(cache: &'a Cache, judge: &Judge, contestant: &Contestant) -> Option<Self> {
        let (problem, limits) = (judge.problem, contestant.limits);
        let identity = Some(&contestant.executable.identity)
            .filter(|_| !contestant.executable.inherit_environment)?;
        let rules = (
            (this_build(), &problem.name),
            (
                limits,
                judge.overrides.output,
                &problem.named_files,
                problem.passes,
                problem.submissions.messages(),
                problem.credit_rule() as u8,
            ),
        );
        let key = Key::default().with(identity).with(format!("{rules:?}"));
        Some(Self { cache, name: format!("outcomes-{}", key.name()), limits })
    }

    /// What is lost or damaged is simply run again.
    pub fn recall(&self) -> Known {
        let read = || {
            serde_json::from_slice(
                &self.cache.find(&self.name).ok()??.file(FILE_NAME).into_bytes().ok()?,
            )
            .ok()
        };
        read().unwrap_or_default()
    }

    /// Replaces what was kept, leaving out the runs that came near a limit.
    pub fn keep<'o>(&self, outcomes: impl Iterator<Item = (&'o String, &'o Outcome)>) {
        let clear: HashMap<_, _> =
            outcomes.filter(|(_, outcome)| is_clear(outcome, self.limits)).collect();
        let bytes = serde_json::to_vec(&clear).unwrap_or_default();
        if let Err(error) = self.cache.replace(&self.name, FILE_NAME, &bytes) {
            log::debug!("the outcomes were not kept: {error:#}");
        }
    }
}
