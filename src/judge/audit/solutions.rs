//! The checks of `verify` that concern the known solutions' results.

use std::time::Duration;

use super::Finding;
use crate::judge::{Failure, Results, SolutionResult, Status};
use crate::problem::{Expectation, Problem, Verdict};
use crate::text::words::count;
use crate::text::{escape, units};

/// What went otherwise than the solutions' folders declare.
pub fn surprises(results: &Results) -> Vec<String> {
    let describe = |result: &SolutionResult| {
        let name = result.solution.name();
        let expected = result.expected?.verdicts;
        if let Some(departure) = &result.departure {
            return Some(format!("{name} {}", escape::inert(departure)));
        }
        let is_about_points = expected == Expectation::PARTIAL
            || result.verdict() == Some(Verdict::Accepted) && result.is_short();
        if let Some(score) = result.score.as_ref().filter(|_| is_about_points && result.is_failed())
        {
            return Some(format!(
                "{name} scores {}, but is declared {}",
                score.total.fraction(),
                expected.folder
            ));
        }
        Some(match (&result.status, result.stray_failure().or(result.failures().next())) {
            (Status::Error(_), _) => format!("{name} could not be judged"),
            _ if !result.is_failed() => return None,
            (Status::CompileError(message), _) => {
                format!("{name} does not compile\n| {}", message.join("\n| "))
            }
            (_, Some((at, Failure { verdict, message, .. }))) => {
                let (case, all) = (&results.cases[at].name, result.tally());
                format!(
                    "{name} gets {verdict}, not {expected}, on {case}: {message} ({all} in all)"
                )
            }
            (_, None) => {
                format!("{name} survives: it should get {expected}, but passes every case")
            }
        })
    };
    results.solutions.iter().filter_map(describe).collect()
}

/// Names the wrong solutions that would pass if one case were lost.
pub fn narrow_escapes(results: &Results) -> Option<Finding> {
    let describe = |result: &SolutionResult| {
        let is_whole =
            result.outcomes.len() == results.cases.len() && result.expected?.verdicts.is_wrong();
        let [(at, _)] = Vec::from_iter(result.failures().filter(|_| is_whole))[..] else {
            return None;
        };
        Some(format!("{}, by {}", result.solution.name(), results.cases[at].name))
    };
    let notes = Vec::from_iter(results.solutions.iter().filter_map(describe));
    let claim = format!("only one case rejects {}", count(notes.len(), "wrong solution"));
    (!notes.is_empty()).then(|| Finding { notes, ..Finding::new(claim, []) })
}

/// Warns of each accepted solution that meets its limit only through its language's allowance.
pub fn reliance_on_allowances(
    problem: &Problem,
    results: &Results,
    time_limit: Duration,
) -> Vec<String> {
    let warn = |result: &SolutionResult| {
        result
            .expected
            .filter(|expected| expected.verdicts.is_accepted() && problem.gives_allowances)?;
        let (slowest, peak) = (result.slowest()?, result.peak_memory()?);
        let [used, limit] = if slowest > time_limit {
            [slowest, time_limit].map(units::duration)
        } else {
            Some([peak, problem.limits.memory].map(units::size))
                .filter(|_| peak > problem.limits.memory)?
        };
        Some(format!(
            "{} takes {used}, past the limit of {limit}; a contest system gives its language no allowance",
            result.solution.name()
        ))
    };
    results.solutions.iter().filter_map(warn).collect()
}
