//! Runs a solution on fresh inputs until it fails.

use std::collections::{BTreeMap, HashSet};
use std::ops::{ControlFlow, Range};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result, bail};

use super::counterexample::Counterexample;
use crate::corpus::{Caching, Made, Pipeline, TestData};
use crate::engine::{Engine, Worker};
use crate::error::Interrupted;
use crate::judge::{Contestant, Judge};
use crate::problem::{Family, Scale};
use crate::tools::{self, ReferenceFault};

/// How many more inputs are drawn in the hope of a shorter failure, where none can be shrunk.
const EXTRA_TRIALS: usize = 200;
/// Derived inputs grow only while the reference, which may be a brute force, answers this fast.
const REFERENCE_TIME: Duration = Duration::from_secs(1);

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
    /// How many of those came from each family.
    pub by_family: BTreeMap<String, usize>,
    pub largest_bytes: u64,
    /// In all the inputs, if one holds several.
    pub tests: usize,
    /// The name of each size, the greatest that was tried, and the greatest that is allowed.
    pub sizes: Vec<(String, i128, i128)>,
    pub elapsed: Duration,
    pub failure: Option<Found>,
    /// How many more inputs were drawn in search of a shorter failure.
    pub extra: usize,
    /// How many inputs a validator rejected.
    pub rejected: usize,
    /// Why the reference did not answer some larger inputs.
    pub limits: Vec<Error>,
}

pub struct Found {
    /// Its place among the inputs that were judged, from 1.
    pub place: usize,
    pub family: String,
    pub counterexample: Counterexample,
}

struct Trial<'a> {
    family: &'a str,
    sha256: String,
    bytes: u64,
    tests: usize,
    sizes: Vec<(String, i128, i128)>,
    failure: Option<Counterexample>,
}

/// The scales at which the reference has failed, each with how it did.
type Ceilings = Mutex<Vec<(Scale, Error)>>;

impl Search {
    fn record(&mut self, trial: &Trial) {
        self.tried += 1;
        self.tests += trial.tests;
        *self.by_family.entry(trial.family.to_owned()).or_default() += 1;
        self.largest_bytes = self.largest_bytes.max(trial.bytes);
        for size in &trial.sizes {
            match self.sizes.iter_mut().find(|known| known.0 == size.0) {
                Some(known) => known.1 = known.1.max(size.1),
                None => self.sizes.push(size.clone()),
            }
        }
    }
}

impl Trial<'_> {
    fn found_at(self, place: usize) -> Option<Found> {
        Some(Found { place, family: self.family.to_owned(), counterexample: self.failure? })
    }
}

impl Stress<'_> {
    /// Trials are numbered, and the lowest failing number wins, whatever the number of workers.
    /// Ctrl-C ends the search like a budget does.
    pub fn run(&self) -> Result<Search> {
        let problem = self.judge.problem;
        let generators = self.families.iter().filter_map(|family| family.program());
        let others = problem
            .validators
            .iter()
            .chain(problem.reference_program())
            .chain(problem.grader.programs());
        tools::build_all(self.engine, problem, &generators.chain(others).collect::<Vec<_>>())?;

        let started = Instant::now();
        let end = self.iterations.unwrap_or(usize::MAX / 2);
        let (mut search, mut seen, ceilings) =
            (Search::default(), HashSet::new(), Ceilings::default());
        self.trials(started, 0..end, u64::MAX, &ceilings, |Made { case, rejected }| {
            search.rejected += rejected;
            let Some(trial) = case else { return true };
            seen.insert(trial.sha256[..16].to_owned());
            search.record(&trial);
            (search.distinct, search.failure) = (seen.len(), trial.found_at(search.tried));
            (self.progress)(search.tried);
            search.failure.is_none()
        })?;
        if let Some(best) = &mut search.failure
            && !problem.can_validate()
        {
            let more = search.tried..end.min(search.tried + EXTRA_TRIALS);
            let length = |found: &Found| found.counterexample.input.len();
            let drawn = self.trials(started, more, length(best) as u64, &ceilings, |made| {
                search.extra += 1;
                let found = made.case.and_then(|trial| trial.found_at(search.tried + search.extra));
                if let Some(found) = found.filter(|found| length(found) < length(best)) {
                    *best = found;
                }
                true
            });
            // The failure that was found is worth more than a shorter one.
            if let Err(error) = drawn {
                log::warn!("the search for a shorter failure ended early: {error:#}");
            }
        }
        let limits = ceilings.into_inner().unwrap_or_else(PoisonError::into_inner);
        let limits = limits.into_iter().map(|(_, why)| why).collect();
        Ok(Search { elapsed: started.elapsed(), limits, ..search })
    }

    /// Judges the inputs shorter than `too_long`, while `take` asks for more.
    fn trials(
        &self,
        started: Instant,
        numbers: Range<usize>,
        too_long: u64,
        ceilings: &Ceilings,
        mut take: impl FnMut(Made<Trial>) -> bool + Send,
    ) -> Result<()> {
        let work = |worker: &mut Worker, offset: usize| {
            let number = numbers.start + offset;
            let (family, Made { case, rejected }) = self.draw(worker, number, ceilings)?;
            let case = case.map(|data| self.trial(worker, family, data, too_long)).transpose();
            let about = || {
                format!("cannot judge input {} ({}, --seed {})", number + 1, family.name, self.seed)
            };
            Ok(Made { case: case.with_context(about)?, rejected })
        };
        let ended = self.engine.in_order(numbers.len(), work, |_, made| {
            let goes_on = take(made) && self.duration.is_none_or(|most| started.elapsed() < most);
            if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        ended.or_else(|error| if error.is::<Interrupted>() { Ok(()) } else { Err(error) })
    }

    /// Draws from the family whose turn it is. If the reference cannot answer inputs of its scale,
    /// the nearest one before it stands in.
    fn draw(
        &self,
        worker: &mut Worker,
        number: usize,
        ceilings: &Ceilings,
    ) -> Result<(&Family, Made)> {
        let known = || ceilings.lock().unwrap_or_else(PoisonError::into_inner);
        let count = self.families.len();
        for family in (0..count).map(|back| &self.families[(number + count - back) % count]) {
            let scale =
                family.derived().map(|derived| derived.scale).filter(|scale| !scale.is_tiny());
            if scale.is_some_and(|scale| known().iter().any(|(ceiling, _)| scale.covers(*ceiling)))
            {
                continue;
            }
            let mut pipeline = Pipeline::new(self.judge.problem, self.seed, Caching::Nothing);
            pipeline.reference_time = scale.map(|_| REFERENCE_TIME);
            match (pipeline.draw(worker, family, number), scale) {
                (Err(error), Some(scale)) if error.is::<ReferenceFault>() => {
                    known().push((scale, error))
                }
                (made, _) => return Ok((family, made?)),
            }
        }
        bail!("the reference answers no input of the chosen families: {:#}", known()[0].1)
    }

    fn trial<'f>(
        &self,
        worker: &mut Worker,
        family: &'f Family,
        data: TestData,
        too_long: u64,
    ) -> Result<Trial<'f>> {
        let (sha256, bytes) = (data.input.sha256()?, data.input.size()?);
        let (sizes, tests) = match &self.judge.problem.format {
            Some(format) => (
                format.sizes(&mut data.input.open()?),
                format.test_count(&mut data.input.open()?).unwrap_or(0),
            ),
            None => (Vec::new(), 0),
        };
        let mut trial = Trial { family: &family.name, sha256, bytes, tests, sizes, failure: None };
        if bytes < too_long {
            trial.failure = Counterexample::find(self.judge, worker, self.contestant, data)?;
        }
        Ok(trial)
    }
}
