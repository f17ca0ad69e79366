//! Runs a solution on fresh inputs until it fails.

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
    pub failure: Option<Counterexample>,
}

impl Stress<'_> {
    /// Trials are numbered, and the lowest failing number wins, whatever the number of workers.
    /// Ctrl-C ends the search like a budget does.
    pub fn run(&self) -> Result<Search> {
        let started = Instant::now();
        let end = self.iterations.unwrap_or(usize::MAX / 2);
        let mut search = Search::default();
        self.trials(started, 0..end, usize::MAX, |found| {
            search.tried += 1;
            search.failure = found;
            (self.progress)(search.tried);
            search.failure.is_none()
        })?;
        if let Some(best) = &mut search.failure
            && self.judge.problem.format.is_none()
        {
            let more = search.tried..end.min(search.tried + EXTRA_TRIALS);
            let length = |example: &Counterexample| example.input.len();
            self.trials(started, more, length(best), |found| {
                if let Some(found) = found.filter(|found| length(found) < length(best)) {
                    *best = found;
                }
                true
            })?;
        }
        Ok(search)
    }

    /// Judges the inputs shorter than `too_long`, while `take` asks for more.
    fn trials(
        &self,
        started: Instant,
        numbers: Range<usize>,
        too_long: usize,
        mut take: impl FnMut(Option<Counterexample>) -> bool + Send,
    ) -> Result<()> {
        let (problem, seed) = (self.judge.problem, self.seed);
        let pipeline = Pipeline { problem, seed, caching: Caching::Nothing };
        let work = |worker: &mut Worker, offset: usize| {
            let number = numbers.start + offset;
            let family = &self.families[number % self.families.len()];
            let data = pipeline.draw(worker, family, number)?;
            if data.input.size()? >= too_long as u64 {
                return Ok(None);
            }
            Counterexample::find(self.judge, worker, self.contestant, data).with_context(|| {
                format!("cannot judge input {} ({}, --seed {seed})", number + 1, family.name)
            })
        };
        let ended = self.engine.in_order(numbers.len(), work, |_, found| {
            let goes_on = take(found) && self.duration.is_none_or(|most| started.elapsed() < most);
            if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        ended.or_else(|error| if error.is::<Interrupted>() { Ok(()) } else { Err(error) })
    }
}
