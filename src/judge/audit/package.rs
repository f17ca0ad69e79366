//! The checks of `verify` that hold a package to what it says of itself.

use anyhow::Result;

use super::Finding;
use crate::corpus::Case;
use crate::engine::{Engine, Worker};
use crate::format::Invalid;
use crate::interrupt;
use crate::judge::{Results, SolutionResult};
use crate::problem::{Example, Problem};
use crate::store::Data;
use crate::text::escape;
use crate::text::words::count;
use crate::tools::{self, Attempt, Tool};

/// Sets aside the validators that do not build, so that the rest of the audit can go on.
pub fn usable_validators(engine: &Engine, problem: &mut Problem) -> Result<Vec<Finding>> {
    let faults = engine.map(&problem.validators, |worker, program| {
        let fault = Tool::new(problem, program).executable(worker).err();
        interrupt::check().map(|()| fault.map(|error| (program.path.clone(), format!("{error:#}"))))
    })?;
    let (broken, faults): (Vec<_>, Vec<_>) = faults.into_iter().flatten().unzip();
    problem.change_validators(|validators| validators.retain(|one| !broken.contains(&one.path)));
    let idle = problem.idle_validators.iter().map(|path| {
        Finding::skipped(
            &format!("the validator {} was not run", escape::path(path)),
            "hardcase does not have its language",
        )
    });
    Ok(idle
        .chain((!faults.is_empty()).then(|| Finding::new("some validators do not build", faults)))
        .collect())
}

pub fn published_hashes(problem: &Problem, cases: &[Case]) -> Option<Finding> {
    let promising = problem.cases.iter().filter(|plan| plan.published.is_some());
    let both = promising.filter_map(|plan| {
        Some((plan, cases.iter().find(|case| case.name == plan.name)?.listed.as_ref()?))
    });
    let both: Vec<_> = both.collect();
    let changed = both.iter().filter(|(plan, listed)| !listed.is_as_published(plan));
    let claim = format!("{} match the package's hashes", count(both.len(), "case"));
    (!both.is_empty()).then(|| {
        Finding::new(claim, changed.map(|(plan, _)| format!("{}: it differs", plan.name)))
            .or_else("some cases differ from the package's hashes")
    })
}

/// Tries the validators on the inputs and outputs that the package has for that purpose.
pub fn examples(engine: &Engine, problem: &Problem) -> Result<Option<Finding>> {
    let can_tell = |one: &&Example| match one.attempt {
        Some(_) => problem.judges_outputs(),
        None => problem.idle_validators.is_empty(),
    };
    let examples: Vec<_> = problem.examples.iter().filter(can_tell).collect();
    let faults = engine.map(&examples, |worker, example| {
        Ok(match (objection(worker, problem, example)?, example.is_valid) {
            (Some(why), true) => Some(format!("{} is rejected: {why}", example.name)),
            (None, false) => Some(format!("{} is accepted", example.name)),
            _ => None,
        })
    })?;
    let claim = format!(
        "the validators are right on {} of the package's",
        count(examples.len(), "example")
    );
    Ok((!examples.is_empty()).then(|| {
        Finding::new(claim, faults.into_iter().flatten())
            .or_else("the validators are wrong on some of the package's examples")
    }))
}

fn objection(worker: &mut Worker, problem: &Problem, example: &Example) -> Result<Option<String>> {
    let input = &Data::file(&example.input);
    let Some([answer, output]) =
        example.attempt.as_ref().map(|both| both.each_ref().map(Data::file))
    else {
        let invalid =
            Invalid::caught(tools::validate_under(worker, problem, &example.rules, input))?;
        return Ok(invalid.map(|invalid| invalid.message));
    };
    let grader = problem.grader_for(&example.rules);
    let mismatch = tools::grade(
        worker,
        problem,
        grader,
        &Attempt { input, answer: &answer, output: &output },
    )?;
    Ok(mismatch.map(|mismatch| mismatch.message))
}

/// The failures that a folder does not permit, in submissions whose first failure is as declared.
pub fn later_strays(results: &Results) -> Vec<String> {
    let describe = |result: &SolutionResult| {
        let (at, stray) =
            result.stray_failure().filter(|_| !result.is_failed() && result.score.is_none())?;
        let (name, case) = (result.solution.name(), &results.cases[at].name);
        Some(format!(
            "{name} first fails as declared, but later gets {} on {case}, which its folder does not permit",
            stray.verdict
        ))
    };
    results.solutions.iter().filter_map(describe).collect()
}
