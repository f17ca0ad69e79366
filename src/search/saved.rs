//! Tries a solution and the reference on the samples and saved counterexamples, before any search.

use anyhow::{Context, Result, bail};

use super::counterexample::Counterexample;
use crate::engine::{Engine, Worker};
use crate::format::Invalid;
use crate::judge::{Contestant, Judge};
use crate::problem::{CasePlan, CaseSource, Problem};
use crate::store::Data;
use crate::text::{decode, escape};
use crate::tools::{self, Attempt};

/// The cases that a person saved, and a package's samples.
pub fn cases(problem: &Problem) -> Vec<&CasePlan> {
    let is_saved = |case: &&CasePlan| match case.source {
        CaseSource::Official { .. } => problem.is_sample(&case.name) && case.rules.grader.is_none(),
        _ => case.saved_files().is_some(),
    };
    problem.cases.iter().filter(is_saved).collect()
}

/// What came of the saved cases.
pub struct Saved<'c> {
    /// The first that the solution fails.
    pub failure: Option<(&'c CasePlan, Counterexample)>,
    /// The inputs that it passes, and any answers.
    pub passed: Vec<(Data, Option<Data>)>,
}

/// It is an error if the reference fails any of `cases`.
pub fn run<'c>(
    engine: &Engine,
    judge: &Judge,
    contestant: &Contestant,
    cases: &[&'c CasePlan],
) -> Result<Saved<'c>> {
    let results = engine.map(cases, |worker, case| {
        let Some(data) = answered(worker, judge.problem, case)? else { return Ok(None) };
        let found = Counterexample::find(judge, worker, contestant, data.0.clone(), data.1.clone())
            .with_context(|| format!("cannot judge the saved case {}", case.name))?;
        Ok(Some((*case, data, found)))
    })?;
    let mut saved = Saved { failure: None, passed: Vec::new() };
    for (case, data, found) in results.into_iter().flatten() {
        match found {
            Some(found) => drop(saved.failure.get_or_insert((case, found))),
            None => saved.passed.push(data),
        }
    }
    Ok(saved)
}

/// The input with its saved answer, to which the reference is held, or else with the reference's, if any.
fn answered(
    worker: &mut Worker,
    problem: &Problem,
    case: &CasePlan,
) -> Result<Option<(Data, Option<Data>)>> {
    let Some((saved, given)) = case.saved_files() else { return Ok(None) };
    let name = case.saved_input().unwrap_or(case.name.as_ref());
    let plain = |data: Data| anyhow::Ok(Data::Bytes(decode::data(&data.into_bytes()?)));
    let given = given.map(plain).transpose()?;
    let checked = tools::normalise(worker, problem, &saved).and_then(plain);
    let input =
        match checked.and_then(|input| tools::validate(worker, problem, &input).map(|()| input)) {
            Ok(input) => input,
            // A spec may be narrower than its problem, for the sake of a brute force.
            Err(error) => {
                let invalid = error.downcast::<Invalid>()?.in_file(&escape::path(name));
                if !problem.is_narrowed {
                    log::warn!("{invalid}; so the inputs that are drawn do not cover this case");
                }
                let input = plain(saved)?;
                return Ok(given.map(|answer| (input, Some(answer))));
            }
        };
    if problem.reference.is_none() || !problem.judges_outputs() && given.is_some() {
        return Ok(Some((input, given.or((!problem.judges_outputs()).then_some(Data::EMPTY)))));
    }
    let output = match tools::solve_within(worker, problem, &input, Some(problem.limits.time)) {
        Ok(output) => plain(output)?,
        Err(error) if tools::is_cut_off(&error) => {
            if given.is_none() {
                log::info!(
                    "the reference is too slow to answer {}, so only a crash or a limit can fail there",
                    escape::path(name)
                );
            }
            return Ok((given.is_some() || problem.judges_outputs()).then_some((input, given)));
        }
        Err(error) => {
            return Err(error.context(format!("the reference fails the saved case {}", case.name)));
        }
    };
    let Some(answer) = given else { return Ok(Some((input, Some(output)))) };
    let attempt = Attempt { input: &input, answer: &answer, output: &output };
    let own = problem.own_grader.as_ref().filter(|own| !own.programs().is_empty());
    let grader = own.unwrap_or(&problem.grader);
    if let Some(rejection) = tools::grade(worker, problem, grader, &attempt)? {
        let reference =
            problem.reference_program().map(|one| tools::Tool::new(problem, one).describe(&[]));
        bail!(
            "{} fails the saved case {}: {}\nso it is no guide to the solution; correct it or that answer, --skip the case, or give a --checker if other answers are right too",
            reference.unwrap_or("the reference".into()),
            escape::path(name),
            rejection.message
        );
    }
    Ok(Some((input, Some(answer))))
}
