//! Derives the time limit that a package leaves to be found by timing its submissions.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use super::check::{Check, Event};
use super::discover::known_submissions;
use super::memory;
use super::outcome::Outcome;
use super::results::Results;
use super::solution::Solution;
use super::verdicts::{Judge, Overrides, Prepared};
use crate::corpus::{self, Corpus};
use crate::engine::Engine;
use crate::problem::{DEFAULT_SEED, Problem, TimeRule, Verdict, glob_covers};
use crate::store::files;
use crate::store::hash::Key;
use crate::text::{escape, units, words};

/// What a submission is allowed while it is timed.
const PROVISIONAL: Duration = Duration::from_secs(60);
const FILE_NAME: &str = "slowest.json";

#[derive(Default, Serialize, Deserialize)]
pub struct Slowest {
    time: Duration,
    solution: String,
    case: String,
    /// The submissions that had no say, since they fail otherwise than they are declared to.
    failed: Vec<String>,
}

impl Slowest {
    pub fn limit(&self, rule: TimeRule) -> Duration {
        let steps = self.time.mul_f64(rule.multiplier).div_duration_f64(rule.resolution).ceil();
        rule.resolution.mul_f64(steps.max(1.0))
    }

    pub fn derivation(&self, rule: TimeRule) -> String {
        let [limit, time, step] =
            [self.limit(rule), self.time, rule.resolution].map(units::duration);
        let (solution, case) = (&self.solution, escape::inert(&self.case));
        format!(
            "the time limit is derived: {time} ({solution} on {case}) times {}, rounded up to a multiple of {step}, is {limit}",
            rule.multiplier
        )
    }

    fn add(&mut self, problem: &Problem, results: &Results) {
        for result in &results.solutions {
            let declared =
                result.solution.path().and_then(|path| problem.submissions.expectation_of(path));
            let is_stray = |verdict| {
                // A flag may have replaced the grader by which it is right.
                let is_excused = verdict == Verdict::WrongAnswer && problem.own_grader.is_some();
                verdict != Verdict::TimeLimit
                    && !is_excused
                    && declared.is_some_and(|one| !one.permitted.contains(verdict))
            };
            if result.failures().any(|(_, failure)| is_stray(failure.verdict)) {
                self.failed.push(result.solution.name());
                continue;
            }
            for (&at, outcome) in &result.outcomes {
                if outcome.verdict() != Verdict::TimeLimit && outcome.cpu >= self.time {
                    (self.time, self.solution, self.case) =
                        (outcome.cpu, result.solution.name(), results.cases[at].name.clone());
                }
            }
        }
    }
}

/// The slowest run that the limit must allow. It is cached, so the limit stays put between runs.
/// If it was not, this also returns the runs that were made.
pub fn slowest_run(
    engine: &Engine,
    problem: &Problem,
    on_event: &(dyn Fn(Event) + Sync),
) -> Result<(Slowest, Option<Results>)> {
    let mut solutions = known_submissions(&engine.builder, problem, None)?.solutions;
    let globs = |one: &Solution| {
        one.path()
            .and_then(|path| problem.submissions.at(path))
            .map_or(&[][..], |one| &one.timed_on)
    };
    solutions.retain(|one| !globs(one).is_empty());
    let plans: Vec<_> = problem.cases.iter().filter(|plan| plan.is_official()).collect();
    let corpus = &corpus::planned_among(engine, problem, DEFAULT_SEED, &plans, &|_| {})?;
    let judge = &Judge::new(problem, Overrides { time: Some(PROVISIONAL), ..Overrides::default() });
    let built = engine.map(&solutions, |worker, solution| {
        Ok(match judge.prepare(worker, solution) {
            Ok(Prepared::Ready(contestant)) => contestant.executable.identity,
            _ => String::new(),
        })
    })?;
    let unbuilt = solutions.iter().zip(&built).filter(|(_, identity)| identity.is_empty());
    let unbuilt = Vec::from_iter(unbuilt.map(|(solution, _)| solution.name()));
    if !unbuilt.is_empty() {
        log::warn!(
            "the time limit is derived without {}, which cannot run here, so it may be too low",
            words::list(&unbuilt, 3)
        );
    }
    let cases = engine.map(&corpus.cases, |worker, case| {
        Ok(case.name.clone() + &memory::case_key(worker, judge, case)?)
    })?;
    let declared = solutions.iter().map(|one| {
        format!(
            "{} {:?} {:?}",
            one.label,
            globs(one),
            one.path().map(|path| problem.submissions.expectation_of(path))
        )
    });
    let key = Key::default()
        .with_all(&built)
        .with_all(cases)
        .with_all(declared)
        .with(problem.limits.memory.to_string());
    let mut timed = None;
    let entry = engine.builder.cache.find_or_make(&format!("limit-{}", key.name()), |folder| {
        let stops_at = &|_, outcome: &Outcome| outcome.verdict() == Verdict::TimeLimit;
        let mut slowest = Slowest::default();
        // Those that are timed on every case come last, and their runs are kept.
        for globs_now in BTreeSet::from_iter(solutions.iter().map(globs)).into_iter().rev() {
            let cases = corpus.cases.iter().filter(|case| globs_now.iter().any(|glob| glob_covers(glob, &case.name)));
            let corpus = &Corpus { cases: cases.cloned().collect(), ..Corpus::default() };
            let entrants = Vec::from_iter(solutions.iter().filter(|one| globs(one) == globs_now).cloned());
            let (results, stopped_by) = Check { stops_at, ..Check::new(engine, judge, corpus) }.run(&entrants, on_event)?;
            stopped_by.map_or(Ok(()), Err)?;
            slowest.add(problem, &results);
            timed = Some(results);
        }
        if slowest.solution.is_empty() {
            let failed = words::list(&slowest.failed, 3) + if slowest.failed.is_empty() { "" } else { " failed; " };
            bail!(
                "the package states no time limit, and has no accepted submission that passes here; \
                 {failed}give --time-limit, or write the seconds in a file .timelimit"
            );
        }
        files::write(&folder.join(FILE_NAME), &serde_json::to_vec(&slowest)?)
    })?;
    let slowest: Slowest = serde_json::from_slice(&entry.file(FILE_NAME).into_bytes()?)?;
    if !slowest.failed.is_empty() {
        log::warn!(
            "the time limit is derived without {}, whose verdicts are not as declared",
            words::list(&slowest.failed, 5)
        );
    }
    Ok((slowest, timed))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_is_the_least_positive_multiple_that_leaves_the_margin() {
        for (millis, multiplier, step, limit) in [
            (0, 5.0, 1000, 1000),
            (200, 5.0, 1000, 1000),
            (201, 5.0, 1000, 2000),
            (260, 2.0, 250, 750),
        ] {
            let slowest = Slowest { time: Duration::from_millis(millis), ..Slowest::default() };
            let rule = TimeRule { multiplier, resolution: Duration::from_millis(step) };
            assert_eq!(slowest.limit(rule), Duration::from_millis(limit));
        }
    }
}
