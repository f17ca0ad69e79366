//! Judges many solutions on many cases.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Error, Result};

use super::contestant::{CannotRun, Contestant};
use super::preview::Preview;
use super::results::{Outcome, Results, Setup, SolutionResult, Status};
use super::solution::Solution;
use super::verdicts::{Judge, Prepared};
use crate::corpus::Corpus;
use crate::engine::{Engine, Worker};
use crate::error::UsageError;
use crate::interrupt;
use crate::problem::Verdict;

/// What a front end may show while it waits.
pub enum Event {
    Building { solutions: usize },
    Built,
    Judging { runs: usize },
    Judged { has_failed: bool },
}

type Listener<'a> = &'a (dyn Fn(Event) + Sync);

pub struct Check<'a> {
    pub engine: &'a Engine,
    pub judge: &'a Judge<'a>,
    pub corpus: &'a Corpus,
    /// Whether the solution at an index stops at a case with this failure.
    pub stops_at: &'a (dyn Fn(usize, Verdict) -> bool + Sync),
    /// Draw the failing inputs large, for an HTML report.
    pub with_images: bool,
}

impl Check<'_> {
    /// Also returns the error that ended the run early, if one did.
    pub fn run(
        &self,
        solutions: &[Solution],
        on_event: Listener,
    ) -> Result<(Results, Option<Error>)> {
        on_event(Event::Building { solutions: solutions.len() });
        let mut results: Vec<_> = solutions.iter().map(SolutionResult::unfinished).collect();
        let prepared = self.engine.map(solutions, |worker, solution| {
            let prepared = self.judge.prepare(worker, solution);
            on_event(Event::Built);
            match prepared {
                // With one solution, a file that cannot be read is a mistake in the call.
                Err(error) if solutions.len() == 1 && error.is::<UsageError>() => Err(error),
                other => interrupt::check().map(|()| other),
            }
        });
        let stopped_by = match prepared {
            Err(error) if error.is::<UsageError>() => return Err(error),
            Err(error) => Some(error),
            Ok(prepared) => {
                let contestants = results.iter_mut().zip(prepared).enumerate();
                let contestants = contestants.filter_map(|(index, (result, prepared))| {
                    result.admit(prepared).map(|(result, contestant)| (index, result, contestant))
                });
                self.judge_cases(contestants.collect(), on_event).err()
            }
        };
        let (problem, cases) = (self.judge.problem, &self.corpus.cases);
        let failures = results.iter().flat_map(SolutionResult::failures);
        let failed: BTreeSet<usize> = failures.map(|(position, _)| position).collect();
        let preview = |at: usize| (at, Preview::of(problem, &cases[at], self.with_images));
        let results = Results {
            problem: problem.name.clone(),
            seed: self.corpus.seed,
            cases: cases.clone(),
            previews: failed.into_iter().map(preview).collect(),
            can_shrink: problem.can_validate(),
            solutions: results,
            left_out: self.corpus.left_out,
            passed_over: self.corpus.passed_over.clone(),
            stopped_by: stopped_by.as_ref().map(|error| format!("{error:#}")),
        };
        Ok((results, stopped_by))
    }

    fn judge_cases(
        &self,
        admitted: Vec<(usize, &mut SolutionResult, Box<Contestant>)>,
        on_event: Listener,
    ) -> Result<()> {
        let (indices, mut results, contestants): (Vec<_>, Vec<_>, Vec<_>) =
            admitted.into_iter().collect();
        let names: Vec<_> = results.iter().map(|result| result.solution.name()).collect();
        let (cases, count) = (&self.corpus.cases, self.corpus.cases.len());
        // For each solution, the case after which there is no need to go on.
        let last: Vec<_> = contestants.iter().map(|_| AtomicUsize::new(count - 1)).collect();
        let runs = contestants.len() * count;
        on_event(Event::Judging { runs });

        let work = |worker: &mut Worker, index: usize| {
            let (solution, case) = (index / count, index % count);
            let outcome = (case <= last[solution].load(Relaxed))
                .then(|| self.judge.on_case(worker, &contestants[solution], &cases[case], case));
            let failure =
                outcome.as_ref().and_then(|outcome| outcome.as_ref().ok()?.failure.as_ref());
            on_event(Event::Judged { has_failed: failure.is_some() });
            if failure.is_some_and(|failure| (self.stops_at)(indices[solution], failure.verdict))
                || matches!(outcome, Some(Err(_)))
            {
                last[solution].fetch_min(case, Relaxed);
            }
            match outcome {
                Some(Err(error)) if !error.is::<CannotRun>() => {
                    let (solution, case) = (&names[solution], &cases[case].name);
                    Err(error.context(format!("cannot judge {solution} on {case}")))
                }
                other => Ok(other),
            }
        };
        let take = |index: usize, outcome: Option<Result<Outcome>>| {
            let (solution, case) = (index / count, index % count);
            let result = &mut *results[solution];
            // Every earlier case is in by now, so `last` is final for this one.
            match (outcome, last[solution].load(Relaxed)) {
                (Some(Ok(outcome)), last) if case <= last => {
                    result.outcomes.push(outcome);
                    if case == last {
                        result.status = Status::Finished;
                    }
                }
                (Some(Err(error)), last) if case == last => {
                    result.status = Status::Error(format!("{error:#}"));
                }
                _ => {}
            }
            ControlFlow::Continue(())
        };
        self.engine.in_order(runs, work, take)
    }
}

impl SolutionResult {
    pub(super) fn unfinished(solution: &Solution) -> Self {
        let (status, outcomes) = (Status::Unfinished, Vec::new());
        Self {
            solution: solution.clone(),
            status,
            setup: None,
            outcomes,
            expected: None,
            change: None,
        }
    }

    fn admit(&mut self, prepared: Result<Prepared>) -> Option<(&mut Self, Box<Contestant>)> {
        match prepared {
            Ok(Prepared::Ready(contestant)) => {
                self.setup = Some(Setup {
                    language: contestant
                        .executable
                        .language
                        .as_ref()
                        .map(|language| language.name.clone()),
                    limits: contestant.limits,
                    is_confined: contestant.executable.is_confined(),
                });
                return Some((self, contestant));
            }
            Ok(Prepared::CompileError(message)) => self.status = Status::CompileError(message),
            Err(error) => self.status = Status::Error(format!("{error:#}")),
        }
        None
    }
}
