//! Runs a solution on fresh inputs until it fails.

use std::collections::{BTreeMap, HashSet};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result, bail};
use itertools::{Itertools, chain};

use super::counterexample::Counterexample;
use crate::corpus::search::{Goal, Proposal, Search, Source};
use crate::corpus::{Caching, Evaluated, Pipeline, TestData};
use crate::deadline::Deadline;
use crate::engine::{Engine, Worker};
use crate::error::Interrupted;
use crate::judge::{Contestant, Judge};
use crate::problem::Family;
use crate::random::Dice;
use crate::spec::Scale;
use crate::tools;

/// How many more inputs are drawn in the hope of a shorter failure, where none can be shrunk.
const EXTRA_TRIALS: usize = 200;
/// Derived inputs grow only while the reference, which may be a brute force, answers this fast.
const REFERENCE_TIME: Duration = Duration::from_secs(1);
/// A reference that fails this often on inputs that it must answer ends the search.
const MAX_FAULTS: usize = 20;
const AHEAD: usize = 64;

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
pub struct Tally {
    /// Inputs judged, up to and including the first failure.
    pub tried: usize,
    /// The hashes of those.
    pub distinct: HashSet<String>,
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
    /// How many draws gave no valid input.
    pub rejected: usize,
    /// The scales at which the reference has failed, each with how it did.
    pub ceilings: Vec<(Scale, Error)>,
    /// Its failures on inputs that it must answer.
    pub faults: Vec<Error>,
}

pub struct Found {
    /// Its place among the inputs that were judged, from 1.
    pub place: usize,
    pub family: String,
    pub counterexample: Counterexample,
}

struct Trial {
    sha256: String,
    bytes: u64,
    sizes: (Vec<(String, i128, i128)>, usize),
    failure: Option<Counterexample>,
}

struct FindFailure<'a> {
    stress: &'a Stress<'a>,
    tally: Tally,
    /// The number of the next draw.
    turn: usize,
}

impl Stress<'_> {
    /// The first failure in the order of the draws wins. Ctrl-C ends the search like a budget does.
    pub fn run(&self) -> Result<Tally> {
        let problem = self.judge.problem;
        let generators = self.families.iter().filter_map(|family| family.program());
        let programs = chain!(
            generators,
            &problem.validators,
            problem.reference_program(),
            problem.grader.programs()
        );
        tools::build_all(self.engine, problem, &programs.collect_vec())?;

        let started = Instant::now();
        let deadline = self.duration.map_or(Deadline::NEVER, |time| Deadline::after(started, time));
        let mut goal = FindFailure { stress: self, tally: Tally::default(), turn: 0 };
        let search = Search { problem, seed: self.seed, deadline, ahead: AHEAD };
        let ended =
            search.run(&mut self.engine.workers(), &mut goal, |worker, (family, turn), data| {
                let about = || {
                    format!(
                        "cannot judge input {} ({}, --seed {})",
                        turn + 1,
                        family.name,
                        self.seed
                    )
                };
                self.trial(worker, data).with_context(about)
            });
        match ended {
            Err(error) if error.is::<Interrupted>() => {}
            // The failure that was found is worth more than a shorter one.
            Err(error) if goal.tally.failure.is_some() => {
                log::warn!("the search for a shorter failure ended early: {error:#}");
            }
            ended => ended?,
        }
        if let (0, Some((_, why))) =
            (goal.tally.tried + goal.tally.faults.len(), goal.tally.ceilings.first())
        {
            bail!("the reference answers no input of the chosen families: {why:#}");
        }
        Ok(Tally { elapsed: started.elapsed(), ..goal.tally })
    }

    fn trial(&self, worker: &mut Worker, data: TestData) -> Result<Trial> {
        let (sha256, bytes) = (data.input.sha256()?, data.input.size()?);
        let mut input = data.input.open()?;
        let sizes =
            self.judge.problem.spec.as_ref().map(|spec| spec.sizes(&mut input)).unwrap_or_default();
        drop(input);
        Ok(Trial {
            sha256,
            bytes,
            sizes,
            failure: Counterexample::find(self.judge, worker, self.contestant, data)?,
        })
    }
}

/// How large a family's inputs are, if a brute force may fail on them.
fn scale_of(family: &Family) -> Option<Scale> {
    family.derived().map(|derived| derived.shape.scale).filter(|scale| !scale.is_tiny())
}

impl<'a> Goal<'a> for FindFailure<'a> {
    type Note = (&'a Family, usize);
    type Finding = Trial;

    /// A family that the reference cannot answer loses its turn.
    fn propose(&mut self, _: &mut Dice) -> Option<(Proposal<'a>, Self::Note)> {
        let Stress { families, judge, seed, .. } = self.stress;
        let turns = (self.turn..).take(families.len());
        let (family, turn) = turns
            .map(|turn| (&*families[turn % families.len()], turn))
            .find(|note| self.is_wanted(note))?;
        self.turn = turn + 1;
        let reference_time = scale_of(family).map(|_| REFERENCE_TIME);
        let pipeline =
            Pipeline { reference_time, ..Pipeline::new(judge.problem, *seed, Caching::Nothing) };
        Some((Proposal { source: Source::Draw(family, turn), pipeline }, (family, turn)))
    }

    fn is_wanted(&self, (family, _): &Self::Note) -> bool {
        scale_of(family)
            .is_none_or(|scale| !self.tally.ceilings.iter().any(|one| scale.covers(one.0)))
    }

    fn observe(
        &mut self,
        (family, _): &Self::Note,
        result: Evaluated<Trial>,
    ) -> Result<ControlFlow<()>> {
        let (Stress { judge, iterations, progress, .. }, tally) = (self.stress, &mut self.tally);
        match (result, scale_of(family)) {
            (Evaluated::Ready(trial), _) => tally.record(&family.name, trial),
            (Evaluated::ReferenceFailed(error), Some(scale)) => tally.ceilings.push((scale, error)),
            (Evaluated::ReferenceFailed(error), None) => tally.faults.push(error),
            (Evaluated::Invalid, _) => tally.rejected += 1,
            (Evaluated::Unjudged, _) => {}
        }
        progress(tally.tried);
        let drawn = tally.tried + tally.extra + tally.rejected + tally.faults.len();
        let is_over = iterations.is_some_and(|most| drawn >= most)
            || tally.failure.is_some()
                && (judge.problem.can_validate() || tally.extra >= EXTRA_TRIALS)
            || tally.faults.len() >= MAX_FAULTS.max(tally.tried)
            || tally.faults.last().is_some_and(super::is_cut_off);
        Ok(if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }
}

impl Tally {
    fn record(
        &mut self,
        family: &str,
        Trial { sha256, bytes, sizes: (sizes, tests), failure }: Trial,
    ) {
        if self.failure.is_some() {
            self.extra += 1;
        } else {
            (self.tried, self.tests) = (self.tried + 1, self.tests + tests);
            self.distinct.insert(sha256[..16].to_owned());
            *self.by_family.entry(family.to_owned()).or_default() += 1;
            self.largest_bytes = self.largest_bytes.max(bytes);
            for size in sizes {
                match self.sizes.iter_mut().find(|known| known.0 == size.0) {
                    Some(known) => known.1 = known.1.max(size.1),
                    None => self.sizes.push(size),
                }
            }
        }
        let least =
            self.failure.as_ref().map_or(usize::MAX, |found| found.counterexample.input.len());
        if let Some(counterexample) = failure.filter(|found| found.input.len() < least) {
            self.failure = Some(Found {
                place: self.tried + self.extra,
                family: family.into(),
                counterexample,
            });
        }
    }
}
