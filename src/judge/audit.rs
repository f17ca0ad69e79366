//! The checks of `verify` that concern the cases themselves.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::{Context, Result, anyhow};

use super::{Failure, Results, SolutionResult, Status};
use crate::base::cache::Reuse;
use crate::base::words::count;
use crate::base::{decode, files, interrupt, parallel};
use crate::corpus::{Case, Entry, Manifest};
use crate::problem::{Attempt, DEFAULT_SEED, Problem, Structure};
use crate::run::Runner;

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

/// Also removes the damaged cases, since no later check could trust them.
pub fn hashes(cases: &mut Vec<Case>) -> Finding {
    let listed = cases.iter().filter(|case| case.entry.is_some()).count();
    if listed == 0 {
        return Finding::skipped("the files match the manifest", "there is no manifest");
    }
    let mut faults = Vec::new();
    cases.retain(|case| case.damage().map(|damage| faults.push(damage)).is_none());
    Finding::new(format!("the files of {} match the manifest", count(listed, "case")), faults)
}

pub fn contents(
    problem: &dyn Problem,
    cases: &[Case],
    runners: &mut [Runner],
) -> Result<[Finding; 2]> {
    const AGREES: &str = "a second method agrees on every answer";
    const REACHES: &str = "every constraint's minimum and maximum is reached";
    let Some(structure) = problem.structure() else {
        let faults =
            parallel::map(runners, cases, |runner, case| objection(problem, runner, case))?;
        return Ok([
            Finding::new(
                "every input is valid, and the reference agrees on its answer",
                faults.into_iter().flatten(),
            ),
            Finding::skipped(REACHES, "only the built-in problem's constraints are known"),
        ]);
    };
    let inspected = parallel::map(runners, cases, |_, case| Ok(inspect(structure, case)))?;
    let mut disagreements = Vec::new();
    let mut reached = BTreeMap::new();
    for (case, extremes) in cases.iter().zip(inspected) {
        match extremes {
            Ok(extremes) => {
                for (extreme, is_reached) in extremes {
                    *reached.entry(extreme).or_insert(false) |= is_reached;
                }
            }
            Err(fault) => disagreements.push(format!("{}: {fault:#}", case.name)),
        }
    }
    let missed = reached.iter().filter(|(_, is_reached)| !**is_reached);
    let missed = missed.map(|(extreme, _)| format!("no case has {extreme}"));
    Ok([Finding::new(AGREES, disagreements), Finding::new(REACHES, missed)])
}

fn objection(problem: &dyn Problem, runner: &mut Runner, case: &Case) -> Result<Option<String>> {
    let saved = case.read_input()?;
    let fresh = match problem.answer(runner, &saved).context(case.name.clone())? {
        Ok(answer) => answer,
        Err(invalid) => return Ok(Some(invalid.in_file(&case.name))),
    };
    let input = &runner.stage("input", &problem.tidy(&saved)?)?;
    let output = &runner.stage("output", &fresh)?;
    let mismatch = problem
        .grade(runner, &Attempt { input, answer: &case.answer, output, comparison: None })?;
    Ok(mismatch.map(|mismatch| format!("{}: {}", case.name, mismatch.message)))
}

fn inspect(structure: &dyn Structure, case: &Case) -> Result<Vec<(String, bool)>> {
    let input = case.read_input()?;
    let stored = decode::text(&files::read(&case.answer, files::MAX_DATA_BYTES)?);
    let second = decode::text(&structure.second_answer(&input)?);
    if stored.trim() != second.trim() {
        return Err(anyhow!("it gives {}, not the stored answer", second.trim()));
    }
    Ok(structure.extremes(&input)?)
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
    problem: &dyn Problem,
    cases: &[Case],
    seed: Option<u64>,
    runners: &mut [Runner],
) -> Result<Finding> {
    const REPEATS: &str = "generating again gives the same bytes";
    let Some(seed) = seed else { return Ok(Finding::skipped(REPEATS, "there is no manifest")) };
    let released = problem.structure().filter(|_| seed == DEFAULT_SEED);
    let released = released.map(|one| Manifest::parse(one.released_manifest())).transpose();
    let released = released.map_err(|why| anyhow!("the built-in manifest: {why}"))?;

    let entries = cases.iter().filter_map(|case| case.entry.as_ref());
    let stored: HashMap<&str, &Entry> = entries.map(|entry| (entry.name.as_str(), entry)).collect();
    let mut plan = problem.plan();
    plan.retain(|case| stored.contains_key(case.name.as_str()));
    let faults = parallel::map(runners, &plan, |runner, case| {
        let made = problem.make(runner, case, seed, Reuse::Never);
        interrupt::check()?;
        let (fresh, stored) = match made {
            Ok(data) => (Entry::new(case, &data), stored[case.name.as_str()]),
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

pub fn completeness(problem: &dyn Problem, manifest: &Manifest) -> Finding {
    let plan = problem.plan();
    let planned: BTreeSet<&str> = plan.iter().map(|case| &*case.name).collect();
    let listed: BTreeSet<&str> = manifest.cases.iter().map(|case| &*case.name).collect();
    let missing = planned
        .difference(&listed)
        .map(|name| format!("{name}: it is missing; run `hardcase generate`"));
    let orphans =
        listed.difference(&planned).map(|name| format!("{name}: the problem no longer makes it"));
    Finding::new("the manifest lists the cases that the problem makes", missing.chain(orphans))
}

/// What is amiss with the way that nonsense is graded on `case`, if anything.
pub fn leniency(problem: &dyn Problem, runner: &mut Runner, case: &Case) -> Result<Option<String>> {
    let input = &runner.stage("input", &decode::data(&case.read_input()?))?;
    let output = &runner.stage("output", b"?! nonsense\n")?;
    let graded =
        problem.grade(runner, &Attempt { input, answer: &case.answer, output, comparison: None });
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
