//! Runs a solution on fresh inputs until it fails.

use std::collections::HashSet;
use std::ops::{ControlFlow, Range};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::counterexample::Counterexample;
use crate::corpus::{Caching, Pipeline};
use crate::engine::{Engine, Worker};
use crate::error::Interrupted;
use crate::judge::{Contestant, Judge};
use crate::problem::Family;
use crate::tools;

/// How many more inputs are drawn in the hope of a shorter failure, where none can be shrunk.
const EXTRA_TRIALS: usize = 200;

pub struct Stress<'a> {
    pub engine: &'a Engine,
    pub judge: &'a Judge<'a>,
    pub contestant: &'a Contestant,
    /// The families to draw from, in a repeating order.
    pub families: &'a [Arc<Family>],
    pub seed: u64,
    pub iterations: Option<usize>,
    pub duration: Option<Duration>,
    /// Told the number of inputs tried so far.
    pub progress: &'a (dyn Fn(usize) + Sync),
}

#[derive(Default)]
pub struct Search {
    /// Inputs judged, up to and including the first failure.
    pub tried: usize,
    /// How many of those differ.
    pub distinct: usize,
    pub largest_bytes: u64,
    pub elapsed: Duration,
    /// The failure, with the number of its trial.
    pub failure: Option<(usize, Counterexample)>,
    /// How many more inputs were drawn in search of a shorter failure.
    pub extra: usize,
}

struct Trial {
    sha256: String,
    bytes: u64,
    failure: Option<Counterexample>,
}

impl Stress<'_> {
    /// Trials are numbered, and the lowest failing number wins, whatever the number of workers.
    /// Ctrl-C ends the search like a budget does.
    pub fn run(&self) -> Result<Search> {
        let problem = self.judge.problem;
        let generators = self.families.iter().filter_map(|family| family.program());
        let others =
            problem.validators.iter().chain(problem.reference_program()).chain(problem.checker());
        tools::build_all(self.engine, problem, &generators.chain(others).collect::<Vec<_>>())?;

        let started = Instant::now();
        let end = self.iterations.unwrap_or(usize::MAX / 2);
        let (mut search, mut seen) = (Search::default(), HashSet::new());
        self.trials(started, 0..end, u64::MAX, |number, trial| {
            seen.insert(trial.sha256[..16].to_owned());
            (search.tried, search.distinct) = (number + 1, seen.len());
            search.largest_bytes = search.largest_bytes.max(trial.bytes);
            search.failure = trial.failure.map(|found| (number, found));
            (self.progress)(search.tried);
            search.failure.is_none()
        })?;
        if let Some(best) = &mut search.failure
            && problem.format.is_none()
        {
            let more = search.tried..end.min(search.tried + EXTRA_TRIALS);
            let drawn = self.trials(started, more, best.1.input.len() as u64, |number, trial| {
                search.extra += 1;
                if let Some(found) =
                    trial.failure.filter(|found| found.input.len() < best.1.input.len())
                {
                    *best = (number, found);
                }
                true
            });
            // The failure that was found is worth more than a shorter one.
            if let Err(error) = drawn {
                log::warn!("the search for a shorter failure ended early: {error:#}");
            }
        }
        Ok(Search { elapsed: started.elapsed(), ..search })
    }

    /// Judges the inputs shorter than `too_long`, while `take` asks for more.
    fn trials(
        &self,
        started: Instant,
        numbers: Range<usize>,
        too_long: u64,
        mut take: impl FnMut(usize, Trial) -> bool + Send,
    ) -> Result<()> {
        let (problem, seed) = (self.judge.problem, self.seed);
        let pipeline = Pipeline { problem, seed, caching: Caching::Nothing };
        let work = |worker: &mut Worker, offset: usize| {
            let number = numbers.start + offset;
            let family = &self.families[number % self.families.len()];
            let data = pipeline.draw(worker, family, number)?;
            let mut trial =
                Trial { sha256: data.input.sha256()?, bytes: data.input.size()?, failure: None };
            if trial.bytes < too_long {
                trial.failure = Counterexample::find(self.judge, worker, self.contestant, data)
                    .with_context(|| {
                        format!(
                            "cannot judge input {} ({}, --seed {seed})",
                            number + 1,
                            family.name
                        )
                    })?;
            }
            Ok(trial)
        };
        let ended = self.engine.in_order(numbers.len(), work, |offset, trial| {
            let goes_on = take(numbers.start + offset, trial)
                && self.duration.is_none_or(|most| started.elapsed() < most);
            if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        ended.or_else(|error| if error.is::<Interrupted>() { Ok(()) } else { Err(error) })
    }
}
