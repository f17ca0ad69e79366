//! The checks of `verify` that concern the cases themselves.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::{Context, Result, anyhow};

use super::results::{Failure, Results, SolutionResult, Status};
use crate::corpus::{self, Caching, Case, ListedCase, Manifest, Pipeline};
use crate::engine::{Engine, Worker};
use crate::interrupt;
use crate::problem::{DEFAULT_SEED, Invalid, Problem, Reference, Solver};
use crate::store::Data;
use crate::text::decode;
use crate::text::words::count;
use crate::tools::{self, Attempt};

pub struct Finding {
    /// What holds if there are no faults.
    pub claim: String,
    pub faults: Vec<String>,
    /// Why the claim was not checked.
    pub skipped: Option<&'static str>,
}

impl Finding {
    pub fn new(claim: impl Into<String>, faults: impl IntoIterator<Item = String>) -> Self {
        Self { claim: claim.into(), faults: faults.into_iter().collect(), skipped: None }
    }

    pub fn skipped(claim: &str, why: &'static str) -> Self {
        Self { skipped: Some(why), ..Self::new(claim, []) }
    }
}

/// Compares the files with their manifest, and removes the damaged cases from later checks.
pub fn hashes(cases: &mut Vec<Case>) -> Finding {
    let listed = cases.iter().filter(|case| case.listed.is_some()).count();
    if listed == 0 {
        return Finding::skipped("the files match the manifest", "there is no manifest");
    }
    let mut faults = Vec::new();
    cases.retain(|case| {
        let damage = case.damage();
        let is_sound = damage.is_none();
        faults.extend(damage);
        is_sound
    });
    Finding::new(format!("the files of {} match the manifest", count(listed, "case")), faults)
}

/// Validates every input, and answers it afresh. Inputs are normalised on the way.
pub fn answers(engine: &Engine, problem: &Problem, cases: &mut [Case]) -> Result<Finding> {
    let second_method = match &problem.reference {
        Some(Reference::Native(native)) => native.methods.get(1).map(|(_, solver)| solver),
        _ => None,
    };
    let checked = engine.map(cases, |worker, case| {
        let prepared = corpus::prepare(worker, problem, case).and_then(|case| {
            let fault = match second_method {
                Some(solver) => second_opinion(solver, &case)?,
                None => reference_opinion(worker, problem, &case)?,
            };
            Ok((fault.map(|fault| format!("{}: {fault}", case.name)), case))
        });
        match prepared.map_err(anyhow::Error::downcast::<Invalid>) {
            Ok(checked) => Ok(checked),
            Err(Ok(invalid)) => Ok((Some(invalid.in_file(&case.name)), case.clone())),
            Err(Err(error)) => Err(error).context(case.name.clone()),
        }
    })?;
    let mut faults = Vec::new();
    for (case, (fault, prepared)) in cases.iter_mut().zip(checked) {
        faults.extend(fault);
        *case = prepared;
    }
    let claim = match second_method {
        Some(_) => "a second method agrees on every answer",
        None => "every input is valid, and the reference agrees on its answer",
    };
    Ok(Finding::new(claim, faults))
}

fn reference_opinion(
    worker: &mut Worker,
    problem: &Problem,
    case: &Case,
) -> Result<Option<String>> {
    let input = &case.input_data();
    if case.listed.is_some() {
        tools::validate(worker, problem, input)?;
    }
    let output = &tools::solve(worker, problem, input)?;
    let attempt = Attempt { input, answer: &Data::file(&case.answer), output };
    Ok(tools::grade(worker, problem, &problem.grader, &attempt)?.map(|mismatch| mismatch.message))
}

fn second_opinion(solver: &Solver, case: &Case) -> Result<Option<String>> {
    let stored = decode::text(&Data::file(&case.answer).into_bytes()?);
    let second = decode::text(&solver(&mut case.input_data().open()?)?);
    let second = second.trim();
    Ok((stored.trim() != second).then(|| format!("it gives {second}, not the stored answer")))
}

/// Looks for the bounds of the constraints that no case reaches.
pub fn bounds(engine: &Engine, problem: &Problem, cases: &[Case]) -> Result<Finding> {
    const REACHES: &str = "every constraint's minimum and maximum is reached";
    let Some(format) = &problem.format else {
        return Ok(Finding::skipped(REACHES, "only the built-in problem's constraints are known"));
    };
    // An invalid input is reported elsewhere, and reaches nothing.
    let by_case = engine.map(cases, |_, case| {
        Ok(format.bounds(&mut case.input_data().open()?).unwrap_or_default())
    })?;
    let mut reached = BTreeMap::new();
    for (bound, is_reached) in by_case.into_iter().flatten() {
        *reached.entry(bound).or_insert(false) |= is_reached;
    }
    reached.retain(|_, is_reached| !*is_reached);
    Ok(Finding::new(REACHES, reached.keys().map(|bound| format!("no case has {bound}"))))
}

/// What went otherwise than the solutions' folders declare.
pub fn surprises(results: &Results) -> Vec<String> {
    let describe = |result: &SolutionResult| {
        let name = result.solution.name();
        let expected = result.expected?;
        Some(match (&result.status, result.failures().next()) {
            (Status::Error(_), _) => format!("{name} could not be judged"),
            _ if !result.is_failed() => return None,
            (Status::CompileError(message), _) => {
                format!("{name} does not compile\n| {}", message.join("\n| "))
            }
            (_, Some((at, Failure { verdict, message, .. }))) => {
                format!(
                    "{name} gets {verdict}, not {expected}, on {}: {message}",
                    results.cases[at].name
                )
            }
            (_, None) => {
                format!("{name} survives: it should get {expected}, but passes every case")
            }
        })
    };
    results.solutions.iter().filter_map(describe).collect()
}

/// Makes every case afresh, and compares it with the manifest.
pub fn repeatability(
    engine: &Engine,
    problem: &Problem,
    cases: &[Case],
    seed: Option<u64>,
) -> Result<Finding> {
    const REPEATS: &str = "generating again gives the same bytes";
    let Some(seed) = seed else { return Ok(Finding::skipped(REPEATS, "there is no manifest")) };
    let released = problem.released_manifest.filter(|_| seed == DEFAULT_SEED).map(Manifest::parse);
    let released = released.transpose().map_err(|why| anyhow!("the released manifest: {why}"))?;

    let listed = cases.iter().filter_map(|case| case.listed.as_ref());
    let stored: HashMap<&str, &ListedCase> = listed.map(|one| (one.name.as_str(), one)).collect();
    let plans: Vec<_> =
        problem.cases.iter().filter(|plan| stored.contains_key(&*plan.name)).collect();
    let pipeline = Pipeline { problem, seed, caching: Caching::Nothing };
    let faults = engine.map(&plans, |worker, case| {
        let made = pipeline.make(worker, case);
        interrupt::check()?;
        let (fresh, stored) = match made {
            Ok(data) => (ListedCase::new(case, &data.input, &data.answer)?, stored[&*case.name]),
            Err(error) => return Ok(Some(format!("{error:#}"))),
        };
        let fault = if fresh.input_sha256 != stored.input_sha256 {
            "the input differs; the generator has changed, or does not repeat for its seed"
        } else if fresh.answer_sha256 != stored.answer_sha256 {
            "the answer differs; the reference has changed, or is not deterministic"
        } else if released.as_ref().is_some_and(|released| !released.cases.contains(&fresh)) {
            "it differs from the case that was released"
        } else {
            return Ok(None);
        };
        Ok(Some(format!("{} (--seed {seed}): {fault}", case.name)))
    })?;
    Ok(Finding::new(REPEATS, faults.into_iter().flatten()))
}

pub fn completeness(problem: &Problem, manifest: &Manifest) -> Finding {
    let planned: BTreeSet<&str> = problem.cases.iter().map(|case| &*case.name).collect();
    let listed: BTreeSet<&str> = manifest.cases.iter().map(|case| &*case.name).collect();
    let missing = planned
        .difference(&listed)
        .map(|name| format!("{name}: it is missing; run `hardcase generate`"));
    let orphans =
        listed.difference(&planned).map(|name| format!("{name}: the problem no longer makes it"));
    Finding::new("the manifest lists the cases that the problem makes", missing.chain(orphans))
}

/// Gives the grader nonsense on `case`. Returns a warning unless it is rejected.
pub fn try_nonsense(worker: &mut Worker, problem: &Problem, case: &Case) -> Result<Option<String>> {
    let (input, answer) = (&case.input_data(), &Data::file(&case.answer));
    let attempt = Attempt { input, answer, output: &Data::Bytes(b"?! nonsense\n".into()) };
    let graded = tools::grade(worker, problem, &problem.grader, &attempt);
    interrupt::check()?;
    Ok(match graded {
        Ok(Some(_)) => None,
        Ok(None) => Some(format!(
            "the checker accepts nonsense on {}; its exit code is the verdict",
            case.name
        )),
        Err(error) => Some(format!(
            "a contestant who prints nonsense on {} would stop the run: {error:#}",
            case.name
        )),
    })
}
