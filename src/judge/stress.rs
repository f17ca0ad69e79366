//! Runs a solution on fresh inputs until it fails.

use std::ops::{ControlFlow, Range};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::shrink::Counterexample;
use super::{Contestant, Judge};
use crate::base::error::Interrupted;
use crate::base::parallel;
use crate::run::Runner;

/// How many more inputs are drawn in the hope of a shorter failure, where none can be shrunk.
const EXTRA_TRIALS: usize = 200;

pub struct Stress<'a> {
    pub judge: &'a Judge<'a>,
    pub contestant: &'a Contestant<'a>,
    /// The families to draw from, in a repeating order.
    pub families: &'a [String],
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
    /// Trials are numbered, and the lowest failing number wins, whatever the number of runners.
    /// Ctrl-C ends the search like a budget does.
    pub fn run(&self, runners: &mut [Runner]) -> Result<Search> {
        let started = Instant::now();
        let end = self.iterations.unwrap_or(usize::MAX / 2);
        let mut search = Search::default();
        self.trials(runners, started, 0..end, usize::MAX, |found| {
            search.tried += 1;
            search.failure = found;
            (self.progress)(search.tried);
            search.failure.is_none()
        })?;
        if let Some(best) = &mut search.failure
            && self.judge.problem.structure().is_none()
        {
            let more = search.tried..end.min(search.tried + EXTRA_TRIALS);
            let length = |example: &Counterexample| example.data.input.len();
            self.trials(runners, started, more, length(best), |found| {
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
        runners: &mut [Runner],
        started: Instant,
        numbers: Range<usize>,
        too_long: usize,
        mut take: impl FnMut(Option<Counterexample>) -> bool + Send,
    ) -> Result<()> {
        let work = |runner: &mut Runner, offset: usize| {
            let number = numbers.start + offset;
            let family = &self.families[number % self.families.len()];
            let data = self.judge.problem.trial(runner, family, self.seed, number)?;
            if data.input.len() >= too_long {
                return Ok(None);
            }
            Counterexample::find(self.judge, runner, self.contestant, data).with_context(|| {
                format!("cannot judge input {} ({family}, --seed {})", number + 1, self.seed)
            })
        };
        let ended = parallel::in_order(runners, numbers.len(), work, |_, found| {
            let goes_on = take(found) && self.duration.is_none_or(|most| started.elapsed() < most);
            if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        ended.or_else(|error| if error.is::<Interrupted>() { Ok(()) } else { Err(error) })
    }
}
