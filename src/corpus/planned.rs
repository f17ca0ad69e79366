//! Makes the cases that a problem plans.

use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use anyhow::{Error, Result, bail};
use itertools::{Itertools, chain};

use super::case::{Case, Corpus};
use super::gaps;
use super::manifest::ListedCase;
use super::pipeline::{Caching, Made, Pipeline, TestData};
use super::select::Filter;
use super::wanted::Wanted;
use crate::engine::Engine;
use crate::error::usage;
use crate::interrupt;
use crate::parallel::lock;
use crate::problem::{CasePlan, CaseSource, DEFAULT_SEED, Problem};
use crate::remarks::{self, PassedOver, list_any};
use crate::text::{escape, words};
use crate::tools::{self, ReferenceFault, Tool};

/// So many empty answers show a reference that prints nothing.
const MAX_EMPTY_ANSWERS: usize = 100;

/// A reference that fails on more cases than this is no guide to the others.
const MAX_FAULTS: usize = 20;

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
    let mut wanted = Wanted::new(problem, seed, filter)?;
    let mut corpus = planned_among(engine, problem, seed, &wanted.plans, progress)?;
    // A case on which the reference fails is missing through no fault of the selection.
    wanted.promised.retain(|_| corpus.reference_fault.is_none());
    corpus.left_out =
        wanted.narrow(&mut corpus.cases, |case| case.listed.as_ref().expect("it was made"))?;
    Ok(corpus)
}

pub fn planned_among(
    engine: &Engine,
    problem: &Problem,
    seed: u64,
    plans: &[&CasePlan],
    progress: Progress,
) -> Result<Corpus> {
    let pipeline = Pipeline::new(problem, seed, Caching::Everything);
    let AllMade { cases, shortfall, reference_fault, .. } =
        make_all(engine, &pipeline, plans, progress, |plan, listed, data| {
            let [input, answer] =
                [data.input, data.answer].map(|data| data.path().expect("it is on disk").into());
            let mut case = Case::from_manifest(listed.clone(), input, answer);
            case.adopt(plan);
            Ok(case)
        })?;
    let (left_out, cases) =
        (problem.cases.len() - plans.len(), cases.into_iter().map(|one| one.1).collect());
    Ok(Corpus {
        cases,
        seed: Some(seed),
        left_out,
        shortfall,
        reference_fault,
        ..Corpus::default()
    })
}

pub(super) struct AllMade<T> {
    pub cases: Vec<(ListedCase, T)>,
    pub shortfall: Option<String>,
    /// The first failure of the reference. Such a case is left out.
    pub reference_fault: Option<Error>,
    /// The names of those cases, if all follow from a spec, so that nobody asked for any one of them.
    pub unanswered: Vec<String>,
}

/// Makes each case and hands it to `keep`, while its files last. Leaves out the derived cases that
/// could not be made or that repeat an earlier one.
pub(super) fn make_all<T: Send>(
    engine: &Engine,
    pipeline: &Pipeline,
    plans: &[&CasePlan],
    progress: Progress,
    keep: impl Fn(&CasePlan, &ListedCase, TestData) -> Result<T> + Sync,
) -> Result<AllMade<T>> {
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
    let is_drawn = |plan: &&CasePlan| {
        plan.generator().is_none() && matches!(plan.source, CaseSource::Generated { .. })
    };
    let (has_derived, own) = (plans.iter().any(|plan| plan.is_derived()), Mutex::new(Vec::new()));
    if let Some(promise) = problem
        .promises()
        .first()
        .filter(|_| plans.iter().any(is_drawn) && problem.validators.is_empty())
    {
        return Err(usage!(
            "the spec's cases may break its promise \"{}\"; give a validator that checks it, or say it in rules",
            escape::inert(promise)
        ));
    }
    let (has_answer, faults) = (AtomicBool::new(false), AtomicUsize::new(0));
    let made = engine.map(plans, |worker, plan| {
        let Made { case, record } = match pipeline.make(worker, plan) {
            Err(error)
                if error.is::<ReferenceFault>() && faults.fetch_add(1, Relaxed) < MAX_FAULTS =>
            {
                return Ok(Err(error));
            }
            made => made?,
        };
        let case = case.map(|data| {
            has_answer.fetch_or(!data.answer.is_blank()?, Relaxed);
            let listed = ListedCase::new(plan, record.as_ref(), &data)?;
            // The setter's own cases may be the large ones.
            if let Some(spec) = problem.spec.as_ref().filter(|_| has_derived && record.is_none()) {
                let volume = spec.open(data.input.open()?).map_or(0, |input| input.volume());
                lock(&own).push((*plan, volume));
            }
            keep(plan, &listed, data).map(|kept| (listed, kept))
        });
        progress(plans.len());
        Ok(Ok(Made { case: case.transpose()?, record }))
    })?;
    let (made, mut failed): (Vec<_>, Vec<_>) = plans
        .iter()
        .zip(made)
        .map(|(plan, made)| match made {
            Ok(made) => Ok((*plan, made)),
            Err(error) => Err((plan, error)),
        })
        .partition_result();
    if made.is_empty() && !failed.is_empty() {
        return Err(failed.remove(0).1);
    }
    if !has_answer.into_inner() {
        check_answers(engine, problem)?;
    }
    remarks::pass_over(
        failed.iter().map(|(plan, _)| PassedOver::new(&plan.name, "the reference fails on it")),
    );
    let changed = made.iter().filter(|(plan, made)| {
        made.case.as_ref().is_some_and(|case| !case.0.is_as_published(plan))
    });
    if let Some(names) = list_any(changed.map(|(plan, _)| &plan.name), 5) {
        log::warn!("these cases came out otherwise than their package's hashes say: {names}");
    }
    let records =
        made.iter().filter_map(|(plan, made)| Some((*plan, made.record.as_ref()?))).collect_vec();
    let shortfall = gaps::report(&records, &lock(&own));
    if !records.is_empty() && records.iter().all(|(_, record)| record.filing.is_none()) {
        bail!(
            "no valid input came of the spec; does the validator ask for something else? --verbose shows what it says"
        );
    }
    let mut seen = HashSet::new();
    let distinct = made.into_iter().filter_map(|(plan, made)| {
        made.case
            .filter(|(listed, _)| seen.insert(listed.input_sha256.clone()) || !plan.is_derived())
    });
    let are_derived = failed.iter().all(|(plan, _)| plan.is_derived());
    let unanswered =
        failed.iter().filter(|_| are_derived).map(|(plan, _)| plan.name.clone()).collect();
    let reference_fault = failed.into_iter().next().map(|(_, error)| error);
    Ok(AllMade { cases: distinct.collect(), shortfall, reference_fault, unanswered })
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
