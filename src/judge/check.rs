//! Judges many solutions on many cases.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::Result;

use super::results::Setup;
use super::{
    CannotRun, Contestant, Judge, Outcome, Prepared, Results, Solution, SolutionResult, Status,
};
use crate::base::error::UsageError;
use crate::base::{interrupt, parallel};
use crate::corpus::Case;
use crate::run::Runner;

/// What a front end may show while it waits.
pub enum Event {
    Building { solutions: usize },
    Built,
    Judging { runs: usize },
    Judged { has_failed: bool },
}

type Listener<'a> = &'a (dyn Fn(Event) + Sync);

pub struct Check<'a> {
    pub judge: &'a Judge<'a>,
    pub cases: &'a [Case],
    /// Stop each solution at its first failing case.
    pub fail_fast: bool,
}

impl<'a> Check<'a> {
    pub fn run(
        &self,
        runners: &mut [Runner],
        solutions: &'a [Solution<'a>],
        on_event: Listener,
    ) -> Result<Results<'a>> {
        on_event(Event::Building { solutions: solutions.len() });
        let mut results: Vec<_> = solutions.iter().map(SolutionResult::unfinished).collect();
        let prepared = parallel::map(runners, solutions, |runner, solution| {
            let prepared = self.judge.prepare(runner, solution);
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
                let contestants = results.iter_mut().zip(prepared);
                let contestants =
                    contestants.filter_map(|(result, prepared)| result.admit(prepared));
                self.judge_cases(runners, contestants.collect(), on_event).err()
            }
        };
        Ok(Results { cases: self.cases, solutions: results, stopped_by })
    }

    fn judge_cases(
        &self,
        runners: &mut [Runner],
        admitted: Vec<(&mut SolutionResult, Contestant)>,
        on_event: Listener,
    ) -> Result<()> {
        let (mut results, contestants): (Vec<_>, Vec<_>) = admitted.into_iter().unzip();
        let names: Vec<_> = results.iter().map(|result| result.solution.name()).collect();
        let count = self.cases.len();
        // For each solution, the case after which there is no need to go on.
        let last: Vec<_> = contestants.iter().map(|_| AtomicUsize::new(count - 1)).collect();
        let runs = contestants.len() * count;
        on_event(Event::Judging { runs });

        let work = |runner: &mut Runner, index: usize| {
            let (solution, case) = (index / count, index % count);
            let outcome = (case <= last[solution].load(Relaxed)).then(|| {
                self.judge.on_case(runner, &contestants[solution], &self.cases[case], case)
            });
            let has_failed = matches!(outcome, Some(Ok(Outcome { failure: Some(_), .. })));
            on_event(Event::Judged { has_failed });
            if (has_failed && self.fail_fast) || matches!(outcome, Some(Err(_))) {
                last[solution].fetch_min(case, Relaxed);
            }
            match outcome {
                Some(Err(error)) if !error.is::<CannotRun>() => {
                    let (solution, case) = (&names[solution], &self.cases[case].name);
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
                    if case == count - 1
                        || (self.fail_fast && case == last && result.verdict().is_some())
                    {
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
        parallel::in_order(runners, runs, work, take)
    }
}

impl<'a> SolutionResult<'a> {
    fn unfinished(solution: &'a Solution<'a>) -> Self {
        let (status, outcomes) = (Status::Unfinished, Vec::new());
        Self { solution, status, setup: None, outcomes, expected: None, change: None }
    }

    fn admit<'c>(&mut self, prepared: Result<Prepared<'c>>) -> Option<(&mut Self, Contestant<'c>)> {
        match prepared {
            Ok(Prepared::Ready(contestant)) => {
                self.setup = Some(Setup {
                    language: contestant.program.language.map(|language| language.name.clone()),
                    limits: contestant.limits,
                    is_confined: contestant.program.is_confined(),
                });
                return Some((self, contestant));
            }
            Ok(Prepared::CompileError(message)) => self.status = Status::CompileError(message),
            Err(error) => self.status = Status::Error(format!("{error:#}")),
        }
        None
    }
}
