//! Judges many solutions on many cases.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard};

use anyhow::{Context, Error, Result};

use super::contestant::{CannotRun, Contestant};
use super::memory::{self, Known, Memory};
use super::outcome::{Outcome, Outcomes};
use super::preview::Preview;
use super::results::{Results, Setup, SolutionResult, Status};
use super::scoreboard::Scoreboard;
use super::solution::Solution;
use super::verdicts::{Judge, Overrides, Prepared};
use crate::corpus::Corpus;
use crate::engine::{Engine, Worker};
use crate::error::UsageError;
use crate::interrupt;
use crate::store::Data;
use crate::store::cache::Reuse;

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
    /// Whether the solution at an index stops at a case that it fails like this.
    pub stops_at: &'a (dyn Fn(usize, &Outcome) -> bool + Sync),
    /// Whether such a failure settles the groups of its case, so that their other cases need not run.
    pub settles: &'a (dyn Fn(usize, &Outcome) -> bool + Sync),
    /// Also run the cases that can no longer change a score.
    pub every_case: bool,
    /// If present, outcomes are kept for a later run. It says whether earlier ones count.
    pub reuse: Option<Reuse>,
    /// The runs from which the time limit has just been derived, which need not be made twice.
    pub timed: Option<&'a Results>,
    /// Draw the failing inputs large, for an HTML report.
    pub with_images: bool,
}

/// A solution that builds.
struct Entrant {
    index: usize,
    contestant: Box<Contestant>,
    progress: Mutex<Progress>,
}

/// It follows the cases in their order, so what is skipped does not depend on `--jobs`.
#[derive(Default)]
struct Progress {
    outcomes: Outcomes,
    /// Set once no further case is to be run.
    status: Option<Status>,
    failed_subtasks: Vec<bool>,
    /// Outcomes that need no run: earlier ones, and those of a case that is in several groups.
    known: Known,
}

impl Entrant {
    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().expect("no worker panics")
    }
}

impl<'a> Check<'a> {
    pub fn new(engine: &'a Engine, judge: &'a Judge<'a>, corpus: &'a Corpus) -> Self {
        Self {
            engine,
            judge,
            corpus,
            stops_at: &|_, _| false,
            settles: &|_, _| true,
            every_case: false,
            reuse: None,
            timed: None,
            with_images: false,
        }
    }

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
                let entrants = prepared.into_iter().enumerate().filter_map(|(index, prepared)| {
                    Some(Entrant {
                        index,
                        contestant: admit(&mut results[index], prepared)?,
                        progress: Mutex::default(),
                    })
                });
                self.judge_all(entrants.collect(), &mut results, on_event).err()
            }
        };
        let (problem, cases) = (self.judge.problem, &self.corpus.cases);
        let failures = results.iter().flat_map(SolutionResult::failures);
        let failed: BTreeSet<usize> = failures.map(|(position, _)| position).collect();
        let preview =
            |at: usize| (at, Preview::of(problem, &Data::file(&cases[at].input), self.with_images));
        let results = Results {
            problem: problem.name.clone(),
            seed: self.corpus.seed,
            cases: cases.clone(),
            previews: failed.into_iter().map(preview).collect(),
            can_shrink: problem.can_validate(),
            is_scored: problem.scoring.is_some(),
            solutions: results,
            left_out: self.corpus.left_out,
            digests: Vec::new(),
            stopped_by: stopped_by.as_ref().map(|error| format!("{error:#}")),
        };
        Ok((results, stopped_by))
    }

    fn judge_all(
        &self,
        entrants: Vec<Entrant>,
        results: &mut [SolutionResult],
        on_event: Listener,
    ) -> Result<()> {
        let Self { engine, judge, corpus, .. } = *self;
        let board = Scoreboard::new(engine, judge.problem, corpus)?;
        let keys = match !entrants.is_empty()
            && (board.is_some() || self.reuse.is_some() || self.timed.is_some())
        {
            true => {
                engine.map(&corpus.cases, |worker, case| memory::case_key(worker, judge, case))?
            }
            false => Vec::new(),
        };
        let memory = |entrant: &Entrant| {
            self.reuse.and_then(|_| Memory::of(&engine.builder.cache, judge, &entrant.contestant))
        };
        for entrant in &entrants {
            let mut progress = entrant.progress();
            progress.failed_subtasks =
                board.as_ref().map(Scoreboard::clean_slate).unwrap_or_default();
            if let Some(memory) = memory(entrant).filter(|_| self.reuse == Some(Reuse::Allowed)) {
                progress.known = memory.recall();
                progress.known.values_mut().for_each(|outcome| outcome.is_reused = true);
            }
            let timed = self.timed.into_iter().filter(|_| judge.overrides == Overrides::default());
            for (at, outcome) in timed
                .flat_map(|timed| memory::timed_runs(timed, &results[entrant.index], &corpus.cases))
            {
                progress.known.insert(keys[at].clone(), outcome.clone());
            }
        }
        let ended = self.judge_cases(&entrants, results, board.as_ref(), &keys, on_event);
        for entrant in &entrants {
            let Progress { outcomes, status, .. } = std::mem::take(&mut *entrant.progress());
            if let Some(memory) =
                memory(entrant).filter(|_| outcomes.values().any(|one| !one.is_reused))
            {
                // A run on some of the cases does not forget the others.
                let mut others = if corpus.left_out > 0 { memory.recall() } else { Known::new() };
                keys.iter().for_each(|key| drop(others.remove(key)));
                memory.keep(
                    others.iter().chain(outcomes.iter().map(|(&at, outcome)| (&keys[at], outcome))),
                );
            }
            let result = &mut results[entrant.index];
            (result.outcomes, result.status) = (outcomes, status.unwrap_or(Status::Unfinished));
        }
        ended?;
        let Some(board) = board else { return Ok(()) };
        let worker = &mut engine.worker();
        for result in results.iter_mut().filter(|result| result.error().is_none()) {
            let score = board.score(worker, result.setup.as_ref().map(|_| &result.outcomes));
            interrupt::check()?;
            match score.context("cannot score it") {
                Ok(score) => result.score = Some(score),
                Err(error) => result.status = Status::Error(format!("{error:#}")),
            }
        }
        Ok(())
    }

    fn judge_cases(
        &self,
        entrants: &[Entrant],
        results: &[SolutionResult],
        board: Option<&Scoreboard>,
        keys: &[String],
        on_event: Listener,
    ) -> Result<()> {
        let (cases, count) = (&self.corpus.cases, self.corpus.cases.len());
        let is_wanted = |progress: &Progress, at: usize| {
            let is_moot = board.is_some_and(|board| board.is_moot(&progress.failed_subtasks, at));
            progress.status.is_none() && (self.every_case || !is_moot)
        };
        on_event(Event::Judging { runs: entrants.len() * count });
        let work = |worker: &mut Worker, index: usize| {
            let (entrant, at) = (&entrants[index / count], index % count);
            let known = Some(entrant.progress())
                .filter(|progress| is_wanted(progress, at))
                .map(|progress| keys.get(at).and_then(|key| progress.known.get(key)).cloned());
            let outcome = known.map(|known| {
                known.map_or_else(
                    || self.judge.on_case(worker, &entrant.contestant, &cases[at], at),
                    Ok,
                )
            });
            on_event(Event::Judged {
                has_failed: matches!(outcome, Some(Ok(Outcome { failure: Some(_), .. }))),
            });
            match outcome {
                Some(Err(error)) if !error.is::<CannotRun>() => {
                    let (solution, case) =
                        (results[entrant.index].solution.name(), &cases[at].name);
                    Err(error.context(format!("cannot judge {solution} on {case}")))
                }
                other => Ok(other),
            }
        };
        let take = |index: usize, outcome: Option<Result<Outcome>>| {
            let (entrant, at) = (&entrants[index / count], index % count);
            let progress = &mut *entrant.progress();
            match outcome.filter(|_| is_wanted(progress, at)) {
                Some(Ok(outcome)) => {
                    if outcome.failure.is_some() {
                        if let Some(board) =
                            board.filter(|_| (self.settles)(entrant.index, &outcome))
                        {
                            board.note_failure(&mut progress.failed_subtasks, at);
                        }
                        progress.status =
                            (self.stops_at)(entrant.index, &outcome).then_some(Status::Finished);
                    }
                    progress.known.extend(board.map(|_| (keys[at].clone(), outcome.clone())));
                    progress.outcomes.insert(at, outcome);
                }
                Some(Err(error)) => progress.status = Some(Status::Error(format!("{error:#}"))),
                None => {}
            }
            if at + 1 == count {
                progress.status.get_or_insert(Status::Finished);
            }
            ControlFlow::Continue(())
        };
        self.engine.in_order(entrants.len() * count, work, take)
    }
}

/// Notes how the solution will run, or why it will not.
fn admit(result: &mut SolutionResult, prepared: Result<Prepared>) -> Option<Box<Contestant>> {
    match prepared {
        Ok(Prepared::Ready(contestant)) => {
            result.setup = Some(Setup {
                language: contestant
                    .executable
                    .language
                    .as_ref()
                    .map(|language| language.name.clone()),
                limits: contestant.limits,
                is_confined: contestant.executable.is_confined(),
            });
            return Some(contestant);
        }
        Ok(Prepared::CompileError(message)) => result.status = Status::CompileError(message),
        Err(error) => result.status = Status::Error(format!("{error:#}")),
    }
    None
}
