//! Tries a solution and the reference on the samples and saved counterexamples, before any search.

use anyhow::{Context, Result, bail};

use super::counterexample::Counterexample;
use crate::corpus::TestData;
use crate::engine::{Engine, Worker};
use crate::format::Invalid;
use crate::judge::{Contestant, Judge};
use crate::problem::{CasePlan, CaseSource, Problem};
use crate::remarks::{self, PassedOver};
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

/// The first of `cases` that the solution fails. It is an error if the reference fails any.
pub fn first_failure<'c>(
    engine: &Engine,
    judge: &Judge,
    contestant: &Contestant,
    cases: &[&'c CasePlan],
) -> Result<Option<(&'c CasePlan, Counterexample)>> {
    let failures =
        engine.map(cases, |worker, case| match answered(worker, judge.problem, case)? {
            Some(data) => Counterexample::find(judge, worker, contestant, data)
                .with_context(|| format!("cannot judge the saved case {}", case.name)),
            None => Ok(None),
        })?;
    Ok(cases.iter().zip(failures).find_map(|(case, found)| Some((*case, found?))))
}

/// The case with its saved answer, to which the reference is held, or else with the reference's.
fn answered(worker: &mut Worker, problem: &Problem, case: &CasePlan) -> Result<Option<TestData>> {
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
                log::warn!("{invalid}; so the inputs that are drawn do not cover this case");
                let input = plain(saved)?;
                return Ok(given.map(|answer| TestData { input, answer }));
            }
        };
    if problem.reference.is_none() || !problem.judges_outputs() && given.is_some() {
        return Ok(given.map(|answer| TestData { input, answer }));
    }
    let output = match tools::solve_within(worker, problem, &input, Some(problem.limits.time)) {
        Ok(output) => output,
        Err(error) if super::is_cut_off(&error) => {
            let unanswered = PassedOver::new(name, "the reference is too slow to answer it");
            remarks::pass_over(given.is_none().then_some(unanswered));
            return Ok(given.map(|answer| TestData { input, answer }));
        }
        Err(error) => {
            return Err(error.context(format!("the reference fails the saved case {}", case.name)));
        }
    };
    let Some(answer) = given else { return Ok(Some(TestData { input, answer: output })) };
    let attempt = Attempt { input: &input, answer: &answer, output: &plain(output)? };
    if let Some(rejection) = tools::grade(
        worker,
        problem,
        problem
            .own_grader
            .as_ref()
            .filter(|own| !own.programs().is_empty())
            .unwrap_or(&problem.grader),
        &attempt,
    )? {
        let reference =
            problem.reference_program().map(|one| tools::Tool::new(problem, one).describe(&[]));
        bail!(
            "{} fails the saved case {}: {}\nso it is no guide to the solution; correct it or that answer, or --skip the case",
            reference.unwrap_or("the reference".into()),
            escape::path(name),
            rejection.message
        );
    }
    Ok(Some(TestData { input, answer }))
}
