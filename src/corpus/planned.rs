//! Makes the cases that a problem plans.

use std::collections::{BTreeMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Result, bail};
use itertools::{Itertools, chain};

use super::case::{Case, Corpus};
use super::manifest::ListedCase;
use super::pipeline::{Caching, Made, Pipeline, TestData};
use super::select::Filter;
use crate::engine::Engine;
use crate::error::usage;
use crate::interrupt;
use crate::problem::{CasePlan, CaseSource, DEFAULT_SEED, Problem};
use crate::remarks::{self, PassedOver, list_any};
use crate::text::words;
use crate::tools::{self, Tool};

/// So many empty answers show a reference that prints nothing.
const MAX_EMPTY_ANSWERS: usize = 100;

/// Told of each case made, with the number of cases in all.
pub type Progress<'a> = &'a (dyn Fn(usize) + Sync);

/// The problem's own cases that `filter` chooses, in the cache. No other case is made.
pub fn planned(
    engine: &Engine,
    problem: &Problem,
    seed: u64,
    filter: &Filter,
    progress: Progress,
) -> Result<Corpus> {
    check_has_cases(problem)?;
    let plans = filter.apply(problem.cases.iter().collect(), |plan| &plan.name)?;
    planned_among(engine, problem, seed, &plans, progress)
}

pub fn planned_among(
    engine: &Engine,
    problem: &Problem,
    seed: u64,
    plans: &[&CasePlan],
    progress: Progress,
) -> Result<Corpus> {
    let pipeline = Pipeline::new(problem, seed, Caching::Everything);
    let made = make_all(engine, &pipeline, plans, progress, |plan, listed, data| {
        let [input, answer] =
            [data.input, data.answer].map(|data| data.path().expect("it is on disk").into());
        let mut case = Case::from_manifest(listed.clone(), input, answer);
        case.adopt(plan);
        Ok(case)
    })?;
    Ok(Corpus {
        left_out: problem.cases.len() - plans.len(),
        cases: made.into_iter().map(|(_, case)| case).collect(),
        seed: Some(seed),
        ..Corpus::default()
    })
}

pub(super) fn check_has_cases(problem: &Problem) -> Result<()> {
    if problem.cases.is_empty() {
        return Err(usage!(
            "the problem has no cases; give --tests, describe its input with --spec, or name a --generator"
        ));
    }
    Ok(())
}

/// Makes each case and hands it to `keep`, while its files last. Leaves out the derived cases that
/// could not be made or that repeat an earlier one.
pub(super) fn make_all<T: Send>(
    engine: &Engine,
    pipeline: &Pipeline,
    plans: &[&CasePlan],
    progress: Progress,
    keep: impl Fn(&CasePlan, &ListedCase, TestData) -> Result<T> + Sync,
) -> Result<Vec<(ListedCase, T)>> {
    // Otherwise the workers would all wait for one compiler.
    let made_afresh = || plans.iter().filter(|plan| !plan.is_official());
    let problem = pipeline.problem;
    if problem.is_package && made_afresh().next().is_some() {
        let generators = made_afresh().filter_map(|plan| plan.generator());
        let others =
            chain!(&problem.validators, problem.reference_program(), problem.grader.programs());
        let programs = generators.chain(others).dedup_by(|a, b| a.path == b.path).collect_vec();
        tools::build_all(engine, problem, &programs)?;
    }
    let has_answer = AtomicBool::new(false);
    let made = engine.map(plans, |worker, plan| {
        let Made { case, rejected } = pipeline.make(worker, plan)?;
        let case = case.map(|data| {
            has_answer.fetch_or(!data.answer.is_blank()?, Relaxed);
            let listed = ListedCase::new(plan, &data.input, &data.answer)?;
            keep(plan, &listed, data).map(|kept| (listed, kept))
        });
        progress(plans.len());
        Ok(Made { case: case.transpose()?, rejected })
    })?;
    if !has_answer.into_inner() {
        check_answers(engine, pipeline.problem)?;
    }
    warn_of_gaps(plans, &made);
    let cases =
        plans.iter().zip(&made).filter_map(|(plan, made)| Some((plan, &made.case.as_ref()?.0)));
    let changed = cases.filter(|(plan, listed)| !listed.is_as_published(plan));
    if let Some(names) = list_any(changed.map(|(plan, _)| &plan.name), 5) {
        log::warn!("these cases came out otherwise than their package's hashes say: {names}");
    }
    let mut derived = plans.iter().zip(&made).filter(|(plan, _)| plan.is_derived()).peekable();
    if derived.peek().is_some() && derived.all(|(_, made)| made.case.is_none()) {
        bail!(
            "no valid input came of the spec; does the validator ask for something else? --verbose shows what it says"
        );
    }
    let mut seen = HashSet::new();
    let distinct = plans.iter().zip(made).filter_map(|(plan, made)| {
        made.case
            .filter(|(listed, _)| seen.insert(listed.input_sha256.clone()) || !plan.is_derived())
    });
    Ok(distinct.collect())
}

/// Names the families that came out weaker than their purpose says, or not at all.
fn warn_of_gaps<T>(plans: &[&CasePlan], made: &[Made<T>]) {
    let mut families: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
    for (plan, made) in plans.iter().zip(made) {
        if let CaseSource::Generated { family, .. } = &plan.source {
            let (accepted, rejected) = families.entry(&family.name).or_default();
            *accepted += usize::from(made.case.is_some());
            *rejected += made.rejected;
        }
    }
    let hard = families.iter().filter(|(_, (accepted, rejected))| *rejected > 2 * accepted);
    if let Some(names) = list_any(hard.map(|(name, _)| name), 6) {
        log::warn!(
            "the validator rejects most inputs of {names}; with its rules in the spec, they would be built to fit"
        );
    }
    let empty = families.iter().filter(|(_, (accepted, _))| *accepted == 0);
    let reason = "no valid input was found for this family";
    remarks::pass_over(empty.map(|(name, _)| PassedOver::new(name, reason)));
}

/// Fails if the reference prints nothing on any of the problem's cases, since every solution
/// that prints nothing would then pass. It stops at the first answer that holds anything.
pub fn check_answers(engine: &Engine, problem: &Problem) -> Result<()> {
    let Some(reference) = problem.reference_program().filter(|_| problem.judges_outputs()) else {
        return Ok(());
    };
    let mut pipeline = Pipeline::new(problem, DEFAULT_SEED, Caching::Programs);
    pipeline.reference_time = Some(problem.limits.time);
    let (worker, mut inputs) = (&mut engine.worker(), HashSet::new());
    for plan in problem.cases.iter().filter(|plan| !plan.is_official()).take(MAX_EMPTY_ANSWERS) {
        let made = pipeline.make(worker, plan);
        interrupt::check()?;
        if let Ok(Made { case: Some(data), .. }) = made {
            if !data.answer.is_blank()? {
                return Ok(());
            }
            inputs.insert(data.input.sha256()?);
        }
    }
    anyhow::ensure!(
        inputs.is_empty(),
        "every answer is empty: {} prints nothing on {}. It must print to standard output; does \
         it write to a file, which --output-file can name, or never call its main function?",
        Tool::new(problem, reference).describe(&[]),
        words::count(inputs.len(), "input")
    );
    Ok(())
}
